//! The source of filings and stories: their timeline, and the indexes that the tools build on first use.

mod companies;
mod instants;
pub(crate) mod words;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use pit_input::symbol::caseless;
use pit_release::{ArmRows, Times};

use self::companies::Companies;
use self::words::WordIndex;
use crate::Policy;
use crate::timeline::{Rank, Timeline};

/// One arm's documents under one policy. Every list of ranks here ascends.
pub(crate) struct Documents {
    pub(crate) timeline: Timeline<ArmRows>,
    pub(crate) words: Arc<WordIndex>,
    forms: OnceLock<BTreeMap<String, Vec<Rank>>>,
    companies: OnceLock<Companies>,
    symbols: OnceLock<BTreeMap<String, Vec<Rank>>>,
    latest_dates: OnceLock<Vec<Date>>,
    stamps: OnceLock<[(&'static str, Vec<Rank>); 3]>,
}

impl Documents {
    pub(crate) fn new(rows: Arc<ArmRows>, policy: Policy, words: Arc<WordIndex>) -> Self {
        let (forms, companies, symbols, latest_dates, stamps) = Default::default();
        Self {
            timeline: Timeline::new(rows, policy),
            words,
            forms,
            companies,
            symbols,
            latest_dates,
            stamps,
        }
    }

    pub(crate) fn rows(&self) -> &Arc<ArmRows> {
        self.timeline.source()
    }

    pub(crate) fn by_form(&self) -> &BTreeMap<String, Vec<Rank>> {
        self.forms.get_or_init(|| {
            let mut forms = BTreeMap::<&str, Vec<Rank>>::new();
            for (rank, row) in self.timeline.ranked() {
                forms.entry(&row.form).or_default().push(rank);
            }
            forms.into_iter().map(|(form, ranks)| (form.to_owned(), ranks)).collect()
        })
    }

    pub(crate) fn by_company(&self) -> &Companies {
        self.companies.get_or_init(|| Companies::new(&self.timeline))
    }

    /// The stories that show a symbol, in any spelling.
    pub(crate) fn with_symbol(&self, symbol: &str) -> &[Rank] {
        let index = self.symbols.get_or_init(|| {
            let mut index = BTreeMap::<String, Vec<Rank>>::new();
            for (rank, row) in self.timeline.ranked() {
                row.symbols()
                    .iter()
                    .for_each(|it| index.entry(caseless(it)).or_default().push(rank));
            }
            index.values_mut().for_each(Vec::dedup);
            index
        });
        index.get(&caseless(symbol)).map_or(&[], Vec::as_slice)
    }

    /// A rank before which every row shows an earlier date than `day`.
    pub(crate) fn first_dated(&self, day: Date) -> Rank {
        let latest_dates = self.latest_dates.get_or_init(|| {
            let dates = self.timeline.ranked().map(|(_, row)| row.times.filed_date);
            let keep_latest = |latest: &mut Date, date: Date| {
                *latest = date.max(*latest);
                Some(*latest)
            };
            dates.scan(Date::MIN, keep_latest).collect()
        });
        latest_dates.partition_point(|latest| *latest < day) as Rank
    }

    pub(crate) fn by_stamp(&self) -> &[(&'static str, Vec<Rank>)] {
        let carrying = |has_stamp: fn(&Times) -> bool| {
            let stamped = self.timeline.ranked().filter(|(_, row)| has_stamp(&row.times));
            stamped.map(|(rank, _)| rank).collect()
        };
        self.stamps.get_or_init(|| {
            [
                ("acceptance_at", carrying(|times| times.acceptance_at.is_some())),
                ("available_at", carrying(|times| times.available_at.is_some())),
                ("event_at", carrying(|times| times.event_at.is_some())),
            ]
        })
    }
}
