//! The facts of all inputs, as they were read. They wait on disk, sorted by series.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use pit_base::sort::{Sorted, Sorter};
use pit_base::{Error, Result};
use pit_edgar::Intake;
use pit_release::{Fact, Series, Subject};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// A run holds its facts in memory, and more would fill a large machine.
const MOST_FACTS: usize = 500_000_000;
/// So many facts are gathered by series before they go to disk, so that few names are repeated there.
const MOST_HELD: usize = 1 << 16;

/// Where a fact was read. Of two that state the same, the first kind is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Origin {
    /// The file's place among those of facts, and the line.
    Table {
        file: u32,
        line: u32,
    },
    CompanyFacts,
    StatementSet,
}

impl Origin {
    pub(super) fn table(file: usize, line: u64) -> Self {
        Self::Table { file: file as u32, line: line as u32 }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) fact: Fact,
    pub(super) origin: Origin,
}

/// A series may occur more than once, each time with some of its entries.
pub(super) type Batches = Sorted<Series, Vec<Entry>>;

pub(super) struct Gathered {
    batches: Sorter<Series, Vec<Entry>>,
    held: Vec<(Series, Vec<Entry>)>,
    held_facts: usize,
    places: FxHashMap<Series, usize>,
    texts: FxHashSet<Arc<str>>,
    added: usize,
    ciks: BTreeSet<u64>,
    intake: Intake,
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
    /// The facts wait on the disk of the release `out`.
    pub(super) fn new(out: &Path) -> Result<Self> {
        let (held, held_facts, places, texts, added, ciks, intake) = Default::default();
        Ok(Self {
            batches: Sorter::beside(out)?,
            held,
            held_facts,
            places,
            texts,
            added,
            ciks,
            intake,
        })
    }

    pub(super) fn leave_out(&mut self, reason: &'static str) {
        self.intake.read += 1;
        self.intake.leave_out(reason);
    }

    pub(super) fn add(&mut self, spelled: Spelled, mut fact: Fact, origin: Origin) -> Result<()> {
        let Spelled { cik, symbol, concept, unit } = spelled;
        let subject = Subject { cik, symbol: symbol.map(|it| self.shared(it)) };
        let series = Series { subject, concept: self.shared(concept), unit: self.shared(unit) };
        let place = *self.places.entry(series).or_insert_with_key(|series| {
            self.ciks.extend(cik);
            self.held.push((series.clone(), Vec::new()));
            self.held.len() - 1
        });
        // `dump` waits for the end of this day, so it must not be before the stamp's.
        fact.filed_date = fact.filed_date.max(fact.stated_on());
        self.held[place].1.push(Entry { fact, origin });
        self.intake.read += 1;
        self.held_facts += 1;
        if self.held_facts < MOST_HELD { Ok(()) } else { self.put_aside() }
    }

    pub(super) fn has_one_cik(&self) -> bool {
        self.ciks.len() == 1
    }

    pub(super) fn finish(mut self) -> Result<(Batches, Intake)> {
        self.put_aside()?;
        Ok((self.batches.finish()?, self.intake))
    }

    fn put_aside(&mut self) -> Result<()> {
        self.added += std::mem::take(&mut self.held_facts);
        if self.added > MOST_FACTS {
            return Err(Error::new("a release may hold at most 500 million facts"));
        }
        self.places.clear();
        self.texts.clear();
        self.held.drain(..).try_for_each(|(series, entries)| self.batches.push(series, &entries))
    }

    fn shared(&mut self, text: &str) -> Arc<str> {
        self.texts.get(text).cloned().unwrap_or_else(|| {
            let text = Arc::<str>::from(text);
            self.texts.insert(Arc::clone(&text));
            text
        })
    }
}
