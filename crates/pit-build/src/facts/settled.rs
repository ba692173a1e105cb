//! The facts that a build keeps: in order, and each statement once.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_edgar::{Intake, Lines};
use pit_input::table::quote;
use pit_release::{Fact, Series, TickerMap};

use super::gathered::{Batches, Entry, Origin};
use crate::account;

pub(crate) struct SettledFacts {
    pub(crate) filed_dates: BTreeSet<Date>,
    batches: Batches,
    intake: Intake,
    stamped: usize,
    /// The companies that have facts under a CIK alone.
    unnamed: BTreeSet<u64>,
}

impl SettledFacts {
    /// Refuses a table that gives one statement two values. `files` are those that origins name.
    pub(super) fn new(batches: Batches, mut intake: Intake, files: &[&Path]) -> Result<Self> {
        let (mut filed_dates, mut stamped, mut unnamed) = (BTreeSet::new(), 0, BTreeSet::new());
        for series in batches.groups() {
            let (series, batches) = series?;
            let entries = in_order(batches);
            check_no_contradiction(&series, &entries, files)?;
            let leave_out = || intake.leave_out("that one filing states twice, with another value");
            let facts = each_once(entries, leave_out);
            intake.kept += facts.len();
            stamped += facts.iter().filter(|fact| fact.available_at.is_some()).count();
            filed_dates.extend(facts.iter().map(|fact| fact.filed_date));
            unnamed.extend(series.subject.cik.filter(|_| series.subject.symbol.is_none()));
        }
        Ok(Self { filed_dates, batches, intake, stamped, unnamed })
    }

    pub(super) fn intake(&self) -> &Intake {
        &self.intake
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<(Series, Vec<Fact>)>> {
        let settle = |(series, batches)| (series, each_once(in_order(batches), || ()));
        self.batches.groups().map(move |series| series.map(settle))
    }

    pub(crate) fn account(&self, tickers: &TickerMap) -> Lines {
        let mut lines = account::lines(&self.intake, "facts", self.stamped);
        let mapped: BTreeSet<u64> = tickers.issuers().iter().filter_map(|it| it.cik).collect();
        if let count @ 1.. = self.unnamed.difference(&mapped).count() {
            let what = "companies with a CIK alone; --tickers, or a run's `tickers_path`, gives their symbols";
            lines.push((count, what.to_owned()));
        }
        lines
    }
}

fn in_order(batches: Vec<Vec<Entry>>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = batches.into_iter().flatten().collect();
    let place = |it: &Entry| (it.fact.order(), it.origin);
    entries.sort_unstable_by(|a, b| {
        place(a).cmp(&place(b)).then(a.fact.value.total_cmp(&b.fact.value))
    });
    entries
}

/// The facts of one series. `on_other_value` is told of each repeat that differs from what is kept.
fn each_once(mut entries: Vec<Entry>, mut on_other_value: impl FnMut()) -> Vec<Fact> {
    drop_rounded_copies(&mut entries);
    entries.dedup_by(|later, kept| {
        let is_repeat = later.fact.order() == kept.fact.order();
        if is_repeat && later.fact.value != kept.fact.value {
            on_other_value();
        }
        is_repeat
    });
    entries.into_iter().map(|entry| entry.fact).collect()
}

/// The statement sets round each period, so their copy of an exact fact would pass for another.
fn drop_rounded_copies(entries: &mut Vec<Entry>) {
    let is_rounded = |it: &Entry| it.origin == Origin::StatementSet;
    if entries.iter().any(is_rounded) {
        let exact = entries.iter().filter(|it| !is_rounded(it));
        let exact: BTreeSet<_> = exact.map(|it| it.fact.accession).collect();
        entries.retain(|it| !(is_rounded(it) && exact.contains(&it.fact.accession)));
    }
}

fn check_no_contradiction(series: &Series, entries: &[Entry], files: &[&Path]) -> Result<()> {
    let place = |entry: &Entry| match entry.origin {
        Origin::Table { file, line } => Some((files[file as usize], line)),
        Origin::CompanyFacts | Origin::StatementSet => None,
    };
    let mut differing = entries
        .array_windows()
        .filter(|[a, b]| a.fact.order() == b.fact.order() && a.fact.value != b.fact.value);
    let in_tables = differing.find_map(|[a, b]| Some((a.fact, place(a)?, b.fact, place(b)?)));
    let Some((first, (other_file, other_line), second, (file, line))) = in_tables else {
        return Ok(());
    };
    let Series { subject, concept, .. } = series;
    let name = subject.symbol.as_deref().map(quote).or(subject.cik.map(|it| format!("CIK {it}")));
    let elsewhere =
        if other_file == file { String::new() } else { format!(" of {}", other_file.display()) };
    Err(Error::new(format!(
        "{}{} for the period to {}, as stated on {}, is {} here and {} on line {other_line}{elsewhere}",
        quote(concept),
        name.map(|name| format!(" of {name}")).unwrap_or_default(),
        first.end,
        first.filed_date,
        second.value,
        first.value
    ))
    .in_file(file)
    .line(line.into())
    .hint("keep one; a restatement needs its own date of filing, and a quarter and a year their `period_start`"))
}
