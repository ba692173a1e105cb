//! Records in the order in which one clock makes them knowable.

use jiff::Timestamp;

use crate::Policy;

/// Records of one kind, by position, that can say when each became known. A record is one document,
/// or one day's bars.
pub trait Source {
    fn count(&self) -> usize;

    /// The true instant at which a record became known under a policy, in whole seconds.
    fn known_at(&self, position: usize, policy: Policy) -> Timestamp;

    /// The first of `instants`, which ascend, at which a record is knowable.
    fn first_knowable(
        &self,
        position: usize,
        policy: Policy,
        instants: &[Timestamp],
    ) -> Option<u32> {
        let known_at = self.known_at(position, policy).as_second();
        let first = instants.partition_point(|instant| !is_knowable(known_at, *instant));
        (first < instants.len()).then_some(first as u32)
    }
}

/// A record is knowable only strictly after the second at which it became known.
fn is_knowable(known_at: i64, instant: Timestamp) -> bool {
    (known_at, 0) < (instant.as_second(), instant.subsec_nanosecond())
}

/// A record's place on a [`Timeline`], from the oldest. The records that are knowable at an instant
/// are the ranks below some count.
pub(crate) type Rank = u32;

/// A source under one clock. It holds the order alone, so the records can stay where they are.
pub(crate) struct Timeline {
    /// Each record's position, by rank.
    positions: Vec<u32>,
    ranks: Vec<Rank>,
    /// Each second since 1970 at which records became known, and the first rank of each.
    seconds: Vec<i64>,
    first_ranks: Vec<Rank>,
}

impl Timeline {
    /// Orders a source. Records of the same instant keep the order of their positions.
    pub(crate) fn new(source: &impl Source, policy: Policy) -> Self {
        let known_at: Vec<i64> =
            (0..source.count()).map(|it| source.known_at(it, policy).as_second()).collect();
        let mut positions: Vec<u32> = (0..source.count() as u32).collect();
        positions.sort_by_key(|position| known_at[*position as usize]);
        let (mut ranks, mut seconds, mut first_ranks) = (vec![0; positions.len()], vec![], vec![]);
        for (rank, &position) in (0..).zip(&positions) {
            ranks[position as usize] = rank;
            if seconds.last() != Some(&known_at[position as usize]) {
                seconds.push(known_at[position as usize]);
                first_ranks.push(rank);
            }
        }
        Self { positions, ranks, seconds, first_ranks }
    }

    pub(crate) fn len(&self) -> Rank {
        self.positions.len() as Rank
    }

    /// How many records are knowable at `instant`.
    pub(crate) fn knowable_at(&self, instant: Timestamp) -> Rank {
        let passed = self.seconds.partition_point(|second| is_knowable(*second, instant));
        self.first_ranks.get(passed).copied().unwrap_or(self.len())
    }

    /// Each record's rank, by position.
    pub(crate) fn ranks(&self) -> &[Rank] {
        &self.ranks
    }

    pub(crate) fn position(&self, rank: Rank) -> usize {
        self.positions[rank as usize] as usize
    }
}
