//! When a document became known, under each policy.

use jiff::Timestamp;
use pit_release::ArmRows;

use crate::Policy;
use crate::clock::{day_begins, day_ends};
use crate::timeline::Source;

impl Source for ArmRows {
    fn count(&self) -> usize {
        self.len()
    }

    fn known_at(&self, position: usize, policy: Policy) -> Timestamp {
        let times = self.true_row(position).times();
        match policy {
            Policy::Leaky => day_begins(times.filed_date),
            Policy::Dump => day_ends(times.index_date),
            Policy::Pit => times.public_at().unwrap_or_else(|| day_ends(times.index_date)),
        }
    }
}
