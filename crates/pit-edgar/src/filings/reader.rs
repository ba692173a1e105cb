//! From EDGAR's files and users' tables to the filings that a build keeps.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use pit_base::sort::{Sorted, Sorter};
use pit_base::{Error, Result, did_you_mean};
use pit_input::table::quote;
use pit_release::{RowKey, Salt, Scope};

use super::bad_rows::Skipped;
use super::claims::{AllClaims, Claims};
use super::counts::{Counts, Omission};
use super::doubt::Doubts;
use super::inputs::{Entries, Sources};
use super::kept::{Filings, Unwritten};
use super::parsed::Holds;
use super::selection::Selection;
use crate::Progress;
use crate::claim::BadRow;

/// What a build needs to know to take in filings.
#[derive(Clone, Copy)]
pub struct FilingsReader<'a> {
    pub selection: &'a Selection,
    /// That of those instants in users' tables that name none.
    pub zone: Option<&'a TimeZone>,
    pub salt: &'a Salt,
    /// The release, on whose disk all that is read waits.
    pub out: &'a Path,
    pub progress: &'a dyn Progress,
}

/// What the merge has found so far.
struct Merged {
    rows: Sorter<(Date, RowKey), Unwritten>,
    days: BTreeSet<Date>,
    counts: Counts,
    doubts: Doubts,
    skipped: Skipped,
    /// Those of every claim, if `--forms` names any.
    forms: BTreeSet<Box<str>>,
}

impl<'a> FilingsReader<'a> {
    /// A file that may hold something else is shown to `is_of_filings`, and read only on its word.
    pub fn read(
        self,
        files: &'a [Arc<Path>],
        is_of_filings: impl FnMut(&Arc<Path>, Holds) -> Result<bool>,
    ) -> Result<Filings<'a>> {
        let Self { selection, zone, salt, out, progress } = self;
        let Sources { entries, mut index_days, fully_indexed, content, files_by_kind, warnings } =
            Sources::read(files, out, zone, progress, is_of_filings)?;
        warnings.iter().for_each(|warning| progress.warn(warning));
        let Entries { claims, bad_rows } = entries;
        let claims = AllClaims(claims.finish()?);

        let (days, counts, doubts, skipped, forms) = Default::default();
        let mut merged =
            Merged { rows: Sorter::beside(out)?, days, counts, doubts, skipped, forms };
        self.skip_bad_rows(&bad_rows.finish()?, &claims, &mut merged)?;
        for claims in claims.by_accession() {
            self.merge(Unwritten(claims?), files, &mut merged)?;
        }
        let Merged { rows, days, counts, doubts, skipped, forms } = merged;
        skipped.warning().into_iter().chain(doubts.warnings()).for_each(|it| progress.warn(&it));
        check_forms(&selection.forms, &forms)?;

        index_days.retain(|day, _| selection.keeps_day(*day));
        let scope = Scope {
            forms: Some(Vec::from_iter(selection.forms.clone())).filter(|it| !it.is_empty()),
            xbrl_only: index_days.keys().any(|day| !fully_indexed.contains(day)),
        };
        let (rows, with_text) = (rows.finish()?, 0.into());
        Ok(Filings {
            days,
            index_days,
            scope,
            files_by_kind,
            rows,
            claims,
            content,
            counts,
            with_text,
            salt,
        })
    }

    fn skip_bad_rows(
        self,
        rows: &Sorted<(), BadRow>,
        claims: &AllClaims,
        merged: &mut Merged,
    ) -> Result<()> {
        for row in rows.iter() {
            let ((), row) = row?;
            let others = row.accession.map_or(Ok(Vec::new()), |it| claims.about(it))?;
            merged.skipped.add(row, Claims(&others), self.selection)?;
            merged.counts.intake.read += 1;
            merged.counts.intake.leave_out(Omission::Bad);
        }
        Ok(())
    }

    fn merge(self, filing: Unwritten, files: &[Arc<Path>], merged: &mut Merged) -> Result<()> {
        let (claims, selection) = (Claims(&filing.0), self.selection);
        merged.counts.intake.read += claims.0.len();
        if !selection.forms.is_empty() {
            merged.forms.extend(claims.0.iter().filter_map(|claim| claim.form.clone()));
        }
        let outcome = match claims.form() {
            Some(form) if !selection.keeps_form(form) => Err(Omission::OtherForm),
            _ => claims.merge(self.salt),
        };
        if let Ok(row) = &outcome
            && let Err(mut error) = claims.check(row.times)
        {
            if let Some((file, line)) = claims.place_of(row.times.available_at) {
                error = error.in_file(&files[file]).line(line);
            }
            let row = BadRow { error, accession: Some(claims.accession()), form: None, day: None };
            merged.skipped.add(row, claims, selection)?;
        }
        match outcome {
            Ok(row) if selection.keeps_day(row.times.index_date) => {
                merged.counts.keep(row.times, claims.disagree_on_acceptance(&row));
                merged.doubts.examine(&row, claims);
                merged.days.insert(row.times.index_date);
                merged.rows.push((row.times.index_date, row.row_key), &filing)?;
            }
            Ok(_) => merged.counts.intake.leave_out(Omission::OutsideWindow),
            Err(omission) => merged.counts.intake.leave_out(omission),
        }
        Ok(())
    }
}

/// Without this, a mistyped form would silently be missing from the release.
fn check_forms(wanted: &BTreeSet<String>, present: &BTreeSet<Box<str>>) -> Result<()> {
    let Some(form) = wanted.iter().find(|form| !present.contains(form.as_str())) else {
        return Ok(());
    };
    let cause = format!("no filing in the inputs has the form {}", quote(form));
    let hint = if present.is_empty() {
        "--forms is for filings alone".to_owned()
    } else {
        did_you_mean(form, present.iter().map(|it| &**it))
    };
    Err(Error::new(cause).hint(hint))
}
