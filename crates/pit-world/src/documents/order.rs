//! A release's documents under one policy, as far as every arm agrees: clocks work on the true rows.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use pit_release::{ArmRows, RowView, Times};

use crate::Policy;
use crate::timeline::{Rank, Timeline};

const RANKS_PER_TALLY: Rank = 256;

/// How many rows have an `acceptance_at`, an `available_at` and an `event_at`.
pub(crate) type StampCounts = [u32; 3];

pub(crate) struct Order {
    pub(crate) timeline: Timeline,
    /// Those of any one arm.
    rows: Arc<ArmRows>,
    forms: OnceLock<BTreeMap<String, Vec<Rank>>>,
    /// The counts below every multiple of [`RANKS_PER_TALLY`].
    stamps: OnceLock<Vec<StampCounts>>,
}

impl Order {
    pub(crate) fn new(rows: Arc<ArmRows>, policy: Policy) -> Self {
        let (forms, stamps) = Default::default();
        Self { timeline: Timeline::new(&*rows, policy), rows, forms, stamps }
    }

    pub(crate) fn true_row(&self, rank: Rank) -> RowView<'_> {
        self.rows.true_row(self.timeline.position(rank))
    }

    /// The ascending ranks of each form.
    pub(crate) fn by_form(&self) -> &BTreeMap<String, Vec<Rank>> {
        self.forms.get_or_init(|| {
            let mut forms = BTreeMap::<&str, Vec<Rank>>::new();
            for rank in 0..self.timeline.len() {
                forms.entry(self.true_row(rank).form()).or_default().push(rank);
            }
            forms.values_mut().for_each(Vec::shrink_to_fit);
            forms.into_iter().map(|(form, ranks)| (form.to_owned(), ranks)).collect()
        })
    }

    pub(crate) fn stamps_below(&self, end: Rank) -> StampCounts {
        let tallies = self.stamps.get_or_init(|| {
            let mut tallies = vec![StampCounts::default()];
            for tally in 0..self.timeline.len() / RANKS_PER_TALLY {
                let ranks = tally * RANKS_PER_TALLY..(tally + 1) * RANKS_PER_TALLY;
                tallies.push(self.add_stamps(tallies[tally as usize], ranks));
            }
            tallies
        });
        let tally = end / RANKS_PER_TALLY;
        self.add_stamps(tallies[tally as usize], tally * RANKS_PER_TALLY..end)
    }

    fn add_stamps(&self, counts: StampCounts, ranks: impl Iterator<Item = Rank>) -> StampCounts {
        ranks.fold(counts, |counts, rank| {
            let Times { acceptance_at, available_at, event_at, .. } = self.true_row(rank).times();
            let stamps = [acceptance_at, available_at, event_at];
            std::array::from_fn(|stamp| counts[stamp] + u32::from(stamps[stamp].is_some()))
        })
    }
}
