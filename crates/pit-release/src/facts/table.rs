//! Facts in memory, by series. One takes 40 bytes, so that a whole market's fit.

use std::cmp::Ordering;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_calendar::in_new_york;
use serde::{Deserialize, Serialize};

use crate::Accession;

/// Whom a series is about. A series of the whole economy has neither.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Subject {
    pub cik: Option<u64>,
    pub symbol: Option<Arc<str>>,
}

/// One concept of one subject in one unit. They sort in that order, whatever the concept's case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Series {
    pub subject: Subject,
    pub concept: Arc<str>,
    pub unit: Arc<str>,
}

impl Series {
    /// A concept without the taxonomy that XBRL puts before it, as in `us-gaap:Assets`.
    pub fn tag_of(concept: &str) -> &str {
        let prefixes = ["us-gaap:", "ifrs-full:", "dei:", "srt:"];
        prefixes.iter().find_map(|prefix| concept.strip_prefix(prefix)).unwrap_or(concept)
    }

    pub fn cmp_concept(&self, concept: &str) -> Ordering {
        fn lower(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().map(|byte| byte.to_ascii_lowercase())
        }
        lower(&self.concept).cmp(lower(concept))
    }
}

impl Ord for Series {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.subject.cmp(&other.subject))
            .then_with(|| self.cmp_concept(&other.concept))
            .then_with(|| (&self.concept, &self.unit).cmp(&(&other.concept, &other.unit)))
    }
}

impl PartialOrd for Series {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One statement of one period's value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// The first day of its period; `None` for a value at one instant, such as a balance.
    pub start: Option<Date>,
    pub end: Date,
    pub value: f64,
    /// The day on which it was stated.
    pub filed_date: Date,
    /// When the public had it, if that is known.
    pub available_at: Option<Stamp>,
    pub accession: Option<Accession>,
}

impl Fact {
    /// The day of its stamp in New York, or else its date.
    pub fn stated_on(&self) -> Date {
        self.available_at.map_or(self.filed_date, |stamp| in_new_york(stamp.instant()).date())
    }

    /// The order within a series: by period, and then by when it was stated.
    pub fn order(&self) -> impl Ord + use<> {
        let stamp = self.available_at.map_or(u32::MAX, |stamp| stamp.0.get());
        (self.end, self.start, self.filed_date, stamp, self.accession)
    }
}

/// An instant from 1970 to 2105, in whole seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp(NonZeroU32);

impl Stamp {
    pub fn new(instant: Timestamp) -> Option<Self> {
        NonZeroU32::new(instant.as_second().try_into().ok()?).map(Self)
    }

    pub fn instant(self) -> Timestamp {
        Timestamp::from_second(self.0.get().into()).expect("32 bits of seconds are in range")
    }
}

/// All of a release's facts. Series ascend, and each one's facts are in [`Fact::order`].
#[derive(Debug, Default)]
pub struct Facts {
    series: Vec<Series>,
    /// Where each series' facts start.
    starts: Vec<usize>,
    facts: Vec<Fact>,
}

impl Facts {
    /// Adds a fact, and says whether it keeps to the order.
    #[must_use]
    pub fn push(&mut self, series: &Series, fact: Fact) -> bool {
        let order = self.series.last().map_or(Ordering::Less, |last| last.cmp(series));
        let is_next = match order {
            Ordering::Equal => self.facts.last().is_some_and(|last| last.order() <= fact.order()),
            other => other.is_lt(),
        };
        if order.is_lt() {
            self.series.push(series.clone());
            self.starts.push(self.facts.len());
        }
        self.facts.push(fact);
        is_next
    }

    pub fn len(&self) -> usize {
        self.facts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// The facts of the series at this place.
    pub fn of(&self, series: usize) -> &[Fact] {
        &self.facts[self.span(series)]
    }

    pub fn with_stamp(&self) -> usize {
        self.facts.iter().filter(|fact| fact.available_at.is_some()).count()
    }

    fn span(&self, series: usize) -> Range<usize> {
        self.starts[series]..self.starts.get(series + 1).copied().unwrap_or(self.facts.len())
    }
}
