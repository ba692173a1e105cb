//! From EDGAR's files and users' tables to the rows of filings.

mod claims;
mod content;
mod counts;
mod directory;
mod doubt;
#[cfg(test)]
mod fuzz;
mod inputs;
mod merge;
mod selection;
mod times;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use pit_arms::Source;
use pit_base::spool::Spool;
use pit_base::{Error, Result, did_you_mean};
use pit_calendar::edgar::is_business_day;
use pit_input::table::quote;
use pit_release::{Accession, IndexDay, Row, Salt, Scope, Window};

use claims::Claims;
use counts::{MergeCounts, Omission};
use doubt::Doubts;
use inputs::Sources;
pub use selection::Selection;

use crate::Progress;
use crate::claim::{BadRow, Claim};

/// All that some files say of filings, merged into the rows that a build keeps.
pub struct Filings<'a> {
    pub rows: Vec<Row>,
    /// The selected days for which an index was read.
    pub index_days: BTreeMap<Date, IndexDay>,
    pub scope: Scope,
    sources: Sources,
    counts: MergeCounts,
    with_text: AtomicUsize,
    spool: &'a Spool,
}

impl<'a> Filings<'a> {
    /// `zone` is that of those instants in users' tables that name none.
    pub fn read(
        files: &[Arc<Path>],
        selection: &Selection,
        zone: Option<&TimeZone>,
        salt: &Salt,
        spool: &'a Spool,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut sources = inputs::read(files, zone, spool, progress)?;
        sources.warnings.iter().for_each(|warning| progress.warn(warning));
        let (rows, counts) = merge(&mut sources, selection, salt, progress)?;
        check_forms(&selection.forms, &sources.claims)?;
        let mut index_days = std::mem::take(&mut sources.index_days);
        index_days.retain(|day, _| selection.keeps_day(*day));
        let scope = Scope {
            forms: Some(Vec::from_iter(selection.forms.clone())).filter(|it| !it.is_empty()),
            xbrl_only: index_days.keys().any(|day| !sources.fully_indexed.contains(day)),
        };
        Ok(Self { rows, index_days, scope, sources, counts, with_text: 0.into(), spool })
    }

    /// A row's text, and whom to mask in it.
    pub fn source(&self, row: &Row) -> Result<Source> {
        let claims = claims_of(row, &self.sources.claims)?;
        let source = content::load(row, claims, &self.sources.directory, self.spool)?;
        self.with_text.fetch_add(usize::from(!source.text.is_empty()), Ordering::Relaxed);
        Ok(source)
    }

    /// When the public had a filing of that date, if any input stamps it, be it a row or not.
    pub fn public_at(&self, accession: Accession, filed_date: Date) -> Option<Timestamp> {
        let claims = Claims::about(accession, &self.sources.claims);
        let filed_date = claims.best(|claim| claim.filed_date).map_or(filed_date, |it| it.1);
        claims.times(filed_date).filter(|times| claims.check(*times).is_ok())?.public_at()
    }

    pub fn files_by_kind(&self) -> &BTreeMap<&'static str, usize> {
        &self.sources.files_by_kind
    }

    /// What became of their entries, once every row's source has been read.
    pub fn account(&self, Window { start, end }: Window) -> Vec<(usize, String)> {
        let mut lines = self.counts.lines();
        lines.push((self.with_text.load(Ordering::Relaxed), "  with text".to_owned()));
        if self.counts.disputed > 0 {
            lines.push((self.counts.disputed, "  whose sources disagree on acceptance_at".into()));
        }
        let mut unread = pit_calendar::days(start, end)
            .filter(|day| is_business_day(*day) && !self.index_days.contains_key(day));
        if let Some(first) = unread.next().filter(|_| !self.rows.is_empty()) {
            let what = format!("business days without an index, the first on {first}");
            lines.push((1 + unread.count(), what));
        }
        lines
    }

    /// Why there is no row.
    pub fn nothing_left(&self) -> Error {
        let left_out = self.counts.left_out.iter();
        let reasons: Vec<_> = left_out.map(|(why, count)| format!("{count} {why}")).collect();
        if reasons.is_empty() {
            return Error::new("the inputs list no filing")
                .hint("add an index, JSON file or filing");
        }
        Error::new(format!("every filing was left out: {}", reasons.join("; "))).hint(
            "widen --start, --end or --forms, or add the daily indexes that list these filings",
        )
    }
}

fn merge(
    sources: &mut Sources,
    selection: &Selection,
    salt: &Salt,
    progress: &dyn Progress,
) -> Result<(Vec<Row>, MergeCounts)> {
    let Sources { claims: all, bad_rows, .. } = sources;
    let entries = all.len() + bad_rows.len();
    let mut counts = MergeCounts { entries, ..MergeCounts::default() };
    counts.left_out.extend((!bad_rows.is_empty()).then_some((Omission::Bad, bad_rows.len())));
    let (mut rows, mut doubts) = (Vec::new(), Doubts::default());
    for claims in all.chunk_by(|a, b| a.accession == b.accession).map(Claims) {
        counts.merged += claims.0.len() - 1;
        let outcome = match claims.form() {
            Some(form) if !selection.keeps_form(form) => Err(Omission::OtherForm),
            _ => claims.merge(salt),
        };
        if let Ok(row) = &outcome
            && let Err(error) = claims.check(row.times)
        {
            let accession = Some(claims.0[0].accession);
            bad_rows.push(BadRow { error, accession, form: None, day: None });
        }
        match outcome {
            Ok(row) if selection.keeps_day(row.times.index_date) => {
                counts.kept += 1;
                counts.with_acceptance += usize::from(row.times.acceptance_at.is_some());
                counts.with_availability += usize::from(row.times.available_at.is_some());
                counts.disputed += usize::from(claims.disagree_on_acceptance(&row));
                doubts.examine(&row, claims);
                rows.push(row);
            }
            Ok(_) => *counts.left_out.entry(Omission::OutsideWindow).or_default() += 1,
            Err(omission) => *counts.left_out.entry(omission).or_default() += 1,
        }
    }
    let skipped = selection.excuse(bad_rows, all)?;
    skipped.into_iter().chain(doubts.warnings()).for_each(|warning| progress.warn(&warning));
    Ok((rows, counts))
}

fn claims_of<'a>(row: &Row, claims: &'a [Claim]) -> Result<Claims<'a>> {
    Ok(Claims::about(row.accession.as_deref().unwrap_or("").parse()?, claims))
}

/// Without this, a mistyped form would silently be missing from the release.
fn check_forms(forms: &BTreeSet<String>, claims: &[Claim]) -> Result<()> {
    if forms.is_empty() {
        return Ok(());
    }
    let present: BTreeSet<&str> = claims.iter().filter_map(|claim| claim.form.as_deref()).collect();
    let Some(form) = forms.iter().find(|form| !present.contains(form.as_str())) else {
        return Ok(());
    };
    let cause = format!("no filing in the inputs has the form {}", quote(form));
    let hint = if present.is_empty() {
        "--forms is for filings alone".to_owned()
    } else {
        did_you_mean(form, present)
    };
    Err(Error::new(cause).hint(hint))
}
