//! The source of SEC filings: their timeline, and the indexes that the tools build on first use.

mod companies;
mod instants;
pub(crate) mod words;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use pit_release::{ArmRows, Times};

use self::companies::Companies;
use self::words::WordIndex;
use crate::Clock;
use crate::timeline::{Rank, Timeline};

/// One arm's filings under one clock. Every list of ranks here ascends.
pub(crate) struct Filings {
    pub(crate) timeline: Timeline<ArmRows>,
    pub(crate) words: Arc<WordIndex>,
    forms: OnceLock<BTreeMap<String, Vec<Rank>>>,
    companies: OnceLock<Companies>,
    stamps: OnceLock<[(&'static str, Vec<Rank>); 3]>,
}

impl Filings {
    pub(crate) fn new(rows: Arc<ArmRows>, clock: Clock, words: Arc<WordIndex>) -> Self {
        let (forms, companies, stamps) = Default::default();
        Self { timeline: Timeline::new(rows, clock), words, forms, companies, stamps }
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
