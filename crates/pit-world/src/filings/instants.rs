//! When a filing became known, under each clock.

use jiff::Timestamp;
use pit_calendar::edgar;
use pit_release::{ArmRows, Row};

use crate::Clock;
use crate::clock::{day_begins, day_ends};
use crate::timeline::Source;

impl Source for ArmRows {
    type Record = Row;

    fn count(&self) -> usize {
        self.len()
    }

    fn record(&self, position: usize) -> &Row {
        self.row(position)
    }

    fn known_at(&self, position: usize, clock: Clock) -> Timestamp {
        let times = &self.true_row(position).times;
        match (clock, times.available_at, times.acceptance_at) {
            (Clock::Leaky, ..) => day_begins(times.filed_date),
            (Clock::Dump, ..) | (Clock::Pit, None, None) => day_ends(times.index_date),
            (Clock::Pit, Some(available), _) => available,
            // What EDGAR accepts in the evening goes out when it opens on the next business day.
            (Clock::Pit, None, Some(accepted)) => accepted.max(edgar::opening(times.index_date)),
        }
    }
}
