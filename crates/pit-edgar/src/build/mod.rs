//! From EDGAR's files and users' tables to a release.

mod account;
mod claims;
mod content;
mod directory;
mod doubt;
#[cfg(test)]
mod fuzz;
mod inputs;
mod merge;
mod selection;
mod times;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::civil::Date;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use pit_arms::Arms;
use pit_base::spool::Spool;
use pit_base::{Error, Result, did_you_mean};
use pit_calendar::edgar::is_business_day;
use pit_input::table::quote;
use pit_release::{Plan, Row, Salt, Scope, Window};

pub use account::Account;
use account::{MergeCounts, Omission};
use claims::Claims;
use doubt::Doubts;
use inputs::Sources;
use selection::Selection;

use crate::claim::{BadRow, Claim};
use crate::{Progress, fields};

/// A release to build.
#[derive(Debug, Default)]
pub struct Build {
    pub inputs: Vec<PathBuf>,
    /// The release's folder. An earlier release there is replaced once the new one is whole.
    pub out: PathBuf,
    /// The first index day to keep; by default, the first that the inputs cover.
    pub start: Option<Date>,
    /// The last index day to keep; by default, the last that the inputs cover.
    pub end: Option<Date>,
    /// The forms to keep; all when empty.
    pub forms: Vec<String>,
    pub arms: Arms,
    /// The source of keys, pseudonyms and the date shift.
    pub salt: Salt,
    /// The IANA zone of those instants in users' tables that name none.
    pub timezone: Option<String>,
}

impl Build {
    pub fn run(&self, progress: &dyn Progress) -> Result<Account> {
        fields::check_window(self.start, self.end)?;
        let zone = self.timezone.as_deref().map(time_zone).transpose()?;
        pit_release::check_replaceable(&self.out)?;
        let files = inputs::list(&self.inputs, &self.out)?;
        let spool = Spool::beside(&self.out)?;

        if self.salt.0.trim().is_empty() {
            progress.warn("--salt is blank, so anyone can work out the keys, pseudonyms and shift");
        }
        let selection = Selection::new(self.start, self.end, fields::forms(&self.forms, progress));
        let mut sources = inputs::read(&files, zone.as_ref(), &spool, progress)?;
        sources.warnings.iter().for_each(|warning| progress.warn(warning));
        let (rows, counts) = self.merge(&mut sources, &selection, progress)?;
        check_forms(&selection.forms, &sources.claims)?;
        let plan = self.plan(&sources, &rows, selection).ok_or_else(|| nothing_left(&counts))?;

        progress.begin("writing rows", rows.len());
        let with_text = AtomicUsize::new(0);
        let release = pit_arms::write_release(&self.out, plan, &self.arms, rows, |row| {
            let claims = claims_of(row, &sources.claims)?;
            let source = content::load(row, claims, &sources.directory, &spool)?;
            with_text.fetch_add(usize::from(!source.text.is_empty()), Ordering::Relaxed);
            progress.advance();
            Ok(source)
        })?;
        let Window { start, end } = release.window();
        let business_days_without_index = pit_calendar::days(start, end)
            .filter(|day| is_business_day(*day) && !sources.index_days.contains_key(day))
            .collect();
        let (with_text, files_by_kind) = (with_text.into_inner(), sources.files_by_kind);
        Ok(Account { files_by_kind, counts, with_text, business_days_without_index, release })
    }

    fn merge(
        &self,
        sources: &mut Sources,
        selection: &Selection,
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
                _ => claims.merge(&self.salt),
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

    /// `None` when there are no rows.
    fn plan(&self, sources: &Sources, rows: &[Row], selection: Selection) -> Option<Plan> {
        let mut index_days = sources.index_days.clone();
        index_days.retain(|day, _| selection.keeps_day(*day));
        let forms = selection.forms;
        let days = rows.iter().map(|row| row.times.index_date);
        let known =
            [days.clone().min()?, days.max()?].into_iter().chain(index_days.keys().copied());
        let window =
            Window { start: self.start.or(known.clone().min())?, end: self.end.or(known.max())? };
        let scope = Scope {
            forms: (!forms.is_empty()).then(|| forms.into_iter().collect()),
            xbrl_only: index_days.keys().any(|day| !sources.fully_indexed.contains(day)),
        };
        Some(Plan { window, scope, salt: self.salt.clone(), synthetic: false, index_days })
    }
}

fn claims_of<'a>(row: &Row, claims: &'a [Claim]) -> Result<Claims<'a>> {
    Ok(Claims::about(row.accession.as_deref().unwrap_or("").parse()?, claims))
}

fn time_zone(name: &str) -> Result<TimeZone> {
    TimeZoneDatabase::bundled().get(name).map_err(|_| {
        Error::new(format!("there is no time zone {}", quote(name)))
            .hint("give an IANA name, such as America/New_York or UTC")
    })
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
    Err(Error::new(cause).hint(did_you_mean(form, present)))
}

fn nothing_left(counts: &MergeCounts) -> Error {
    let reasons: Vec<_> =
        counts.left_out.iter().map(|(why, count)| format!("{count} {why}")).collect();
    if reasons.is_empty() {
        return Error::new("the inputs list no filing").hint("add an index, JSON file or filing");
    }
    Error::new(format!("every filing was left out: {}", reasons.join("; ")))
        .hint("widen --start, --end or --forms, or add the daily indexes that list these filings")
}
