//! A filing as each arm shows it.

use std::cell::LazyCell;

use pit_base::{Error, Result};
use pit_release::{Arm, Filer, Filing, Row, Salt};

use crate::Arms;
use crate::dates::Shifter;
use crate::party::{Party, pseudonym};
use crate::redact::redact;

/// What a builder knows of a filing beyond its row.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// Its text; empty when there is none.
    pub text: String,
    /// Whom to mask in the text, in any order; a CIK may occur more than once. The row's own names,
    /// CIKs and accession are masked without being repeated here.
    pub parties: Vec<Party>,
}

/// One filing in every arm, in the order of [`Arms::all`].
pub(crate) fn views(row: &Row, source: Source, arms: &Arms, salt: &Salt) -> Result<Vec<Filing>> {
    let Some(accession) = &row.accession else {
        return Err(Error::new(format!("the row {} has no accession", row.row_key)));
    };
    let shifter = Shifter { shift: salt.date_shift(), today: row.times.filed_date };
    let redacted = LazyCell::new(|| redact(&source.text, row, &source.parties, salt));
    let mut views = Vec::new();
    for arm in &arms.built_in[1..] {
        let mut row = masked_row(row, accession, arm, salt);
        let text = if arm.hides_identity { &*redacted } else { &source.text };
        let text = if arm.shifts_dates {
            shift_row(&mut row, shifter);
            shifter.text(text)
        } else {
            text.clone()
        };
        views.push(Filing { row, text });
    }
    for own in &arms.rewritten {
        let masked = masked_row(row, accession, &own.arm, salt);
        views.push(own.apply(masked, accession, !source.text.is_empty())?);
    }
    views.insert(0, Filing { row: row.clone(), text: source.text });
    Ok(views)
}

fn masked_row(row: &Row, accession: &str, arm: &Arm, salt: &Salt) -> Row {
    let mut masked = Row { row_key: salt.row_key(&arm.name, accession), ..row.clone() };
    if arm.hides_identity {
        (masked.accession, masked.cik) = (None, None);
        masked.company = pseudonym(salt, row.cik, &row.company);
        for filer in &mut masked.co_filers {
            *filer = Filer { cik: None, company: pseudonym(salt, filer.cik, &filer.company) };
        }
        // The true order is by CIK, which tells the older party from the younger.
        masked.co_filers.sort();
    }
    masked
}

fn shift_row(row: &mut Row, shifter: Shifter) {
    row.times = shifter.shift.times(row.times);
    row.accession = row.accession.as_deref().map(|accession| shifter.text(accession));
    for name in row.co_filers.iter_mut().map(|filer| &mut filer.company).chain([&mut row.company]) {
        *name = shifter.name(name);
    }
}
