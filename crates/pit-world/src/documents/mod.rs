//! The source of filings and stories: their timeline, and the indexes that the tools build on first use.

mod companies;
mod instants;
mod order;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use pit_input::symbol::caseless;
use pit_release::{ArmRows, RowView};
use strum::EnumCount;

use self::companies::Companies;
use self::order::Order;
use crate::Policy;
use crate::search::WordIndex;
use crate::timeline::{Rank, Timeline};

type ByPolicy<T> = [T; Policy::COUNT];

/// One arm's documents under one policy. Every list of ranks here ascends.
pub(crate) struct Documents {
    arm: Arc<ArmIndexes>,
    policy: Policy,
}

/// What all clocks of one arm share.
struct ArmIndexes {
    rows: Arc<ArmRows>,
    /// These the release's other arms share too.
    orders: Arc<ByPolicy<OnceLock<Order>>>,
    lookups: ByPolicy<Lookups>,
    words: WordIndex,
}

/// Ranks by what an arm shows.
#[derive(Default)]
struct Lookups {
    companies: OnceLock<Companies>,
    symbols: OnceLock<BTreeMap<String, Vec<Rank>>>,
    /// Each rank whose date is later than any before it.
    latest_dates: OnceLock<Vec<(Date, Rank)>>,
}

impl Documents {
    /// It shares its timelines with `other`, if that is another arm of the same rows.
    pub(crate) fn new(rows: Arc<ArmRows>, policy: Policy, other: Option<&Self>) -> Self {
        let sibling = other.filter(|other| other.rows().is_sibling_of(&rows));
        let orders = sibling.map(|sibling| sibling.arm.orders.clone()).unwrap_or_default();
        let (words, lookups) = (WordIndex::new(rows.clone()), Default::default());
        Self { arm: Arc::new(ArmIndexes { rows, orders, lookups, words }), policy }
    }

    pub(crate) fn under(&self, policy: Policy) -> Self {
        Self { arm: self.arm.clone(), policy }
    }

    pub(crate) fn rows(&self) -> &Arc<ArmRows> {
        &self.arm.rows
    }

    pub(crate) fn words(&self) -> &WordIndex {
        &self.arm.words
    }

    pub(crate) fn order(&self) -> &Order {
        let new = || Order::new(self.rows().clone(), self.policy);
        self.arm.orders[self.policy as usize].get_or_init(new)
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.order().timeline
    }

    /// The row of this rank, as the arm shows it.
    pub(crate) fn row(&self, rank: Rank) -> RowView<'_> {
        self.rows().row(self.timeline().position(rank))
    }

    pub(crate) fn by_company(&self) -> &Companies {
        let new = || Companies::new(self.order().by_form().values(), |rank| self.row(rank));
        self.lookups().companies.get_or_init(new)
    }

    /// The stories that show a symbol, in any spelling.
    pub(crate) fn with_symbol(&self, symbol: &str) -> &[Rank] {
        let index = self.lookups().symbols.get_or_init(|| {
            let mut index = BTreeMap::<String, Vec<Rank>>::new();
            for (rank, row) in self.ranked() {
                row.symbols().for_each(|it| index.entry(caseless(it)).or_default().push(rank));
            }
            for ranks in index.values_mut() {
                ranks.dedup();
                ranks.shrink_to_fit();
            }
            index
        });
        index.get(&caseless(symbol)).map_or(&[], Vec::as_slice)
    }

    /// A rank before which every row shows an earlier date than `day`.
    pub(crate) fn first_dated(&self, day: Date) -> Rank {
        let latest_dates = self.lookups().latest_dates.get_or_init(|| {
            let mut latest: Vec<(Date, Rank)> = Vec::new();
            for (rank, row) in self.ranked() {
                if latest.last().is_none_or(|(date, _)| *date < row.filed_date()) {
                    latest.push((row.filed_date(), rank));
                }
            }
            latest
        });
        let first = latest_dates.get(latest_dates.partition_point(|(date, _)| *date < day));
        first.map_or(self.timeline().len(), |(_, rank)| *rank)
    }

    fn lookups(&self) -> &Lookups {
        &self.arm.lookups[self.policy as usize]
    }

    /// Every row with its rank, the future too. This is for building indexes of ranks.
    fn ranked(&self) -> impl Iterator<Item = (Rank, RowView<'_>)> {
        (0..self.timeline().len()).map(|rank| (rank, self.row(rank)))
    }
}
