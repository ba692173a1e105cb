//! A row that cannot be right stops a job that would use it, and is a warning to any other.

use std::ops::{Range, RangeInclusive};

use jiff::civil::Date;
use pit_base::Result;

use crate::{Auction, Market};

impl Market {
    /// Refuses the first bad row that a job would use, if it trades at an auction of `days` the
    /// symbols that it may hold. The range may run past the last day.
    pub fn check_rows(
        &self,
        auction: Auction,
        days: Range<usize>,
        may_hold: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let Some(&first) = self.dates().get(days.start) else { return Ok(()) };
        let last = self.dates().get(days.end).and_then(|next| next.yesterday().ok());
        self.check_rows_at(auction, first..=last.unwrap_or(Date::MAX), may_hold)
    }

    pub(crate) fn check_rows_at(
        &self,
        auction: Auction,
        dates: RangeInclusive<Date>,
        is_held: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let used = self.bad_rows.iter().find(|(symbol, row)| {
            dates.contains(&row.date)
                && is_held(*symbol)
                && (auction == Auction::Open || !row.is_only_open)
        });
        used.map_or(Ok(()), |(_, row)| Err(row.error.clone()))
    }
}
