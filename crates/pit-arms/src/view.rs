//! A document as each arm shows it.

use std::cell::LazyCell;

use pit_base::{Error, Result};
use pit_release::{Arm, Filer, Filing, Row, Salt, Story};

use crate::Arms;
use crate::dates::Shifter;
use crate::party::Party;
use crate::redact::{StoryMask, redact};

/// What a builder knows of a document beyond its row.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// Its text; empty when there is none.
    pub text: String,
    /// Whom to mask in the text, in any order; a CIK may occur more than once. The row's own names,
    /// CIKs and accession are masked without being repeated here.
    pub parties: Vec<Party>,
}

/// One document in every arm, in the order of [`Arms::all`].
pub(crate) fn views(
    row: Row,
    source: Source,
    arms: &Arms,
    salt: &Salt,
    story_mask: &StoryMask,
) -> Result<Vec<Filing>> {
    let identity = match (&row.accession, &row.story) {
        (Some(accession), _) => accession.clone(),
        (None, Some(_)) => row.row_key.to_string(),
        _ => return Err(Error::new(format!("the row {} has no accession", row.row_key))),
    };
    let shifter = Shifter { shift: salt.date_shift(), today: row.times.filed_date };
    let redacted = LazyCell::new(|| match &row.story {
        None => (None, redact(&source.text, &row, &source.parties, salt)),
        Some(story) => {
            let (story, text) = story_mask.apply(story, &source.text, row.times.filed_date);
            (Some(Box::new(story)), text)
        }
    });
    let mut views = Vec::new();
    for arm in &arms.built_in[1..] {
        let mut view = Filing { row: masked_row(&row, &identity, arm, salt), text: String::new() };
        let mut text = &source.text;
        if arm.hides_identity {
            (view.row.story, text) = (redacted.0.clone(), &redacted.1);
        }
        view.text = if arm.shifts_dates {
            shift_row(&mut view.row, shifter);
            shifter.text(text)
        } else {
            text.clone()
        };
        views.push(view);
    }
    for own in &arms.rewritten {
        let masked = masked_row(&row, &identity, &own.arm, salt);
        views.push(own.apply(masked, &identity, !source.text.is_empty())?);
    }
    drop(redacted);
    views.insert(0, Filing { row, text: source.text });
    Ok(views)
}

fn masked_row(row: &Row, identity: &str, arm: &Arm, salt: &Salt) -> Row {
    let mut masked = Row { row_key: salt.row_key(&arm.name, identity), ..row.clone() };
    if arm.hides_identity && row.story.is_none() {
        (masked.accession, masked.cik) = (None, None);
        masked.company = salt.pseudonym(row.cik, &row.company);
        for filer in &mut masked.co_filers {
            *filer = Filer { cik: None, company: salt.pseudonym(filer.cik, &filer.company) };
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
    if let Some(Story { title, story_id, .. }) = row.story.as_deref_mut() {
        (*title, *story_id) = (shifter.text(title), None);
    }
}
