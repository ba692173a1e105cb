//! When a filing became known, under each clock.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use pit_calendar::edgar;
use pit_release::{ArmRows, Row};

use crate::Clock;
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
            (Clock::Leaky, ..) => in_utc(times.filed_date.at(0, 0, 0, 0)),
            (Clock::Dump, ..) | (Clock::Pit, None, None) => {
                in_utc(times.index_date.at(23, 59, 59, 0))
            }
            (Clock::Pit, Some(available), _) => available,
            // What EDGAR accepts in the evening goes out when it opens on the next business day.
            (Clock::Pit, None, Some(accepted)) => accepted.max(edgar::opening(times.index_date)),
        }
    }
}

fn in_utc(time: DateTime) -> Timestamp {
    Offset::UTC.to_timestamp(time).unwrap_or(Timestamp::MAX)
}
