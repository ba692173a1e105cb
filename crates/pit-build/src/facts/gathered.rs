//! The facts of all inputs, put in order and each kept once.

use std::path::Path;
use std::sync::Arc;

use pit_base::{Error, Result};
use pit_input::table::quote;
use pit_release::{Fact, Series, Subject};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::account::Intake;

/// More would fill a large machine.
const MOST_FACTS: usize = 500_000_000;

/// Where a fact was read. Of two that state the same, the first kind is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// With its line, counted through all the tables.
    Table(u32),
    CompanyFacts,
    StatementSet,
}

struct Entry {
    fact: Fact,
    series: u32,
    origin: Origin,
}

#[derive(Default)]
pub(crate) struct Gathered {
    entries: Vec<Entry>,
    series: Vec<Series>,
    places: FxHashMap<Series, u32>,
    texts: FxHashSet<Arc<str>>,
    /// Each table, with the count of lines before its own.
    tables: Vec<(u32, Arc<Path>)>,
    lines: u32,
    pub(super) intake: Intake,
}

/// A [`Series`] as a file spells it.
#[derive(Clone, Copy)]
pub(super) struct Spelled<'a> {
    pub(super) cik: Option<u64>,
    pub(super) symbol: Option<&'a str>,
    pub(super) concept: &'a str,
    pub(super) unit: &'a str,
}

impl Gathered {
    pub(super) fn begin_table(&mut self, path: &Arc<Path>) {
        self.tables.push((self.lines, Arc::clone(path)));
    }

    /// A line of the table that was begun last.
    pub(super) fn line(&mut self, line: u64) -> Origin {
        let before = self.tables.last().map_or(0, |table| table.0);
        let counted = before.saturating_add(line as u32);
        self.lines = self.lines.max(counted);
        Origin::Table(counted)
    }

    pub(super) fn leave_out(&mut self, reason: &'static str) {
        self.intake.read += 1;
        self.intake.leave_out(reason);
    }

    pub(super) fn add(&mut self, spelled: Spelled, mut fact: Fact, origin: Origin) {
        let Spelled { cik, symbol, concept, unit } = spelled;
        let subject = Subject { cik, symbol: symbol.map(|it| self.shared(it)) };
        let series = Series { subject, concept: self.shared(concept), unit: self.shared(unit) };
        let series = *self.places.entry(series).or_insert_with_key(|series| {
            self.series.push(series.clone());
            self.series.len() as u32 - 1
        });
        // `dump` waits for the end of this day, so it must not be before the stamp's.
        fact.filed_date = fact.filed_date.max(fact.stated_on());
        self.intake.read += 1;
        self.entries.push(Entry { fact, series, origin });
    }

    pub(super) fn check_size(&self) -> Result<()> {
        match self.entries.len() <= MOST_FACTS {
            true => Ok(()),
            false => Err(Error::new("a release may hold at most 500 million facts")),
        }
    }

    fn shared(&mut self, text: &str) -> Arc<str> {
        self.texts.get(text).cloned().unwrap_or_else(|| {
            let text = Arc::<str>::from(text);
            self.texts.insert(Arc::clone(&text));
            text
        })
    }

    pub(super) fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.series.iter().map(|series| &series.subject)
    }

    pub(super) fn subjects_mut(&mut self) -> impl Iterator<Item = &mut Subject> {
        self.series.iter_mut().map(|series| &mut series.subject)
    }

    /// Ends the reading. It refuses a table that gives one statement two values.
    pub(super) fn sort(&mut self) -> Result<()> {
        self.places = FxHashMap::default();
        let mut order: Vec<_> = std::mem::take(&mut self.series).into_iter().zip(0..).collect();
        order.par_sort_unstable();
        let mut places = vec![0; order.len()];
        for (series, earlier_place) in order {
            if self.series.last() != Some(&series) {
                self.series.push(series);
            }
            places[earlier_place as usize] = self.series.len() as u32 - 1;
        }
        self.entries.iter_mut().for_each(|it| it.series = places[it.series as usize]);
        let statement = |it: &Entry| (it.series, it.fact.order());
        self.entries.par_sort_unstable_by(|a, b| {
            (statement(a), a.origin)
                .cmp(&(statement(b), b.origin))
                .then(a.fact.value.total_cmp(&b.fact.value))
        });

        let is_of_table = |it: &Entry| matches!(it.origin, Origin::Table(_));
        let mut repeats =
            self.entries.array_windows().filter(|[a, b]| statement(a) == statement(b));
        if let Some([a, b]) = repeats.find(|[a, b]| is_of_table(b) && a.fact.value != b.fact.value)
        {
            return Err(self.contradiction(a, b));
        }
        self.drop_rounded_copies();
        self.entries.dedup_by(|later, kept| {
            let is_repeat = statement(later) == statement(kept);
            if is_repeat && later.fact.value != kept.fact.value {
                self.intake.leave_out("that one filing states twice, with another value");
            }
            is_repeat
        });
        Ok(())
    }

    /// The statement sets round each period, so their copy of an exact fact would pass for another.
    fn drop_rounded_copies(&mut self) {
        let mut is_copy = Vec::with_capacity(self.entries.len());
        for series in self.entries.chunk_by(|a, b| a.series == b.series) {
            let is_rounded = |it: &&Entry| it.origin == Origin::StatementSet;
            let mut exact = Vec::new();
            if series.iter().any(|it| is_rounded(&it)) {
                exact
                    .extend(series.iter().filter(|it| !is_rounded(it)).map(|it| it.fact.accession));
                exact.sort_unstable();
            }
            is_copy.extend(
                series
                    .iter()
                    .map(|it| is_rounded(&it) && exact.binary_search(&it.fact.accession).is_ok()),
            );
        }
        let mut is_copy = is_copy.into_iter();
        self.entries.retain(|_| is_copy.next() == Some(false));
    }

    fn contradiction(&self, first: &Entry, second: &Entry) -> Error {
        let [(other_file, other_line), (file, line)] = [first, second].map(|entry| {
            let Origin::Table(line) = entry.origin else { unreachable!("tables sort first") };
            let (before, path) = &self.tables[self.tables.partition_point(|it| it.0 < line) - 1];
            (path, line - before)
        });
        let Series { subject, concept, .. } = &self.series[first.series as usize];
        let name =
            subject.symbol.as_deref().map(quote).or(subject.cik.map(|it| format!("CIK {it}")));
        let elsewhere = if other_file == file {
            String::new()
        } else {
            format!(" of {}", other_file.display())
        };
        Error::new(format!(
            "{}{} for the period to {}, as stated on {}, is {} here and {} on line {other_line}{elsewhere}",
            quote(concept),
            name.map(|name| format!(" of {name}")).unwrap_or_default(),
            first.fact.end,
            first.fact.filed_date,
            second.fact.value,
            first.fact.value
        ))
        .in_file(file)
        .line(line.into())
        .hint("keep one; a restatement needs its own date of filing, and a quarter and a year their `period_start`")
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (&Series, Fact)> + Clone {
        self.entries.iter().map(|it| (&self.series[it.series as usize], it.fact))
    }
}
