//! Records in the order in which one clock makes them knowable.

use std::sync::Arc;

use jiff::Timestamp;

use crate::Policy;

/// Records of one kind, by position, that can say when each became known.
pub trait Source {
    /// One document, or one day's bars.
    type Record;

    fn count(&self) -> usize;

    /// The record at a position, as an agent may see it.
    fn record(&self, position: usize) -> &Self::Record;

    /// The true instant at which it became known under a policy, in whole seconds.
    fn known_at(&self, position: usize, policy: Policy) -> Timestamp;
}

/// A record's place on a [`Timeline`], from the oldest. The records that are knowable at an instant
/// are the ranks below some count.
pub(crate) type Rank = u32;

/// A source under one clock. It holds the order alone, so the records can stay where they are.
pub struct Timeline<T> {
    source: Arc<T>,
    /// Each record's instant, in seconds since 1970, and its position, by rank.
    order: Vec<(i64, u32)>,
    ranks: Vec<Rank>,
}

impl<T: Source> Timeline<T> {
    /// Orders a source. Records of the same instant keep the order of their positions.
    pub fn new(source: Arc<T>, policy: Policy) -> Self {
        let mut order: Vec<(i64, u32)> = (0..source.count())
            .map(|position| (source.known_at(position, policy).as_second(), position as u32))
            .collect();
        order.sort_unstable();
        let mut ranks = vec![0; order.len()];
        for (rank, (_, position)) in (0..).zip(&order) {
            ranks[*position as usize] = rank;
        }
        Self { source, order, ranks }
    }

    /// How many records are knowable at `instant`: those that became known strictly before it.
    pub(crate) fn knowable_at(&self, instant: Timestamp) -> Rank {
        let instant = (instant.as_second(), instant.subsec_nanosecond());
        self.order.partition_point(|(second, _)| (*second, 0) < instant) as Rank
    }

    /// For each position, the first of `instants`, which ascend, at which its record is knowable.
    pub fn first_knowable(&self, instants: &[Timestamp]) -> Vec<Option<u32>> {
        let (mut firsts, mut known) = (vec![None; self.order.len()], 0);
        for (index, instant) in (0..).zip(instants) {
            let earlier = std::mem::replace(&mut known, self.knowable_at(*instant));
            (earlier..known).for_each(|rank| firsts[self.position(rank)] = Some(index));
        }
        firsts
    }

    pub(crate) fn source(&self) -> &Arc<T> {
        &self.source
    }

    /// Each record's rank, by position.
    pub(crate) fn ranks(&self) -> &[Rank] {
        &self.ranks
    }

    pub(crate) fn position(&self, rank: Rank) -> usize {
        self.order[rank as usize].1 as usize
    }

    pub(crate) fn record(&self, rank: Rank) -> &T::Record {
        self.source.record(self.position(rank))
    }

    /// Every record with its rank, the future too. This is for building indexes of ranks.
    pub(crate) fn ranked(&self) -> impl Iterator<Item = (Rank, &T::Record)> {
        (0..self.order.len() as Rank).map(|rank| (rank, self.record(rank)))
    }
}
