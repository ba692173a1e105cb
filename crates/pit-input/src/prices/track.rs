//! One security's bars by day of a market's calendar. The ledger trades at a track's prices and the
//! tools show them, so there is one copy of each.

use jiff::civil::Date;

use super::bars::{BarColumns, BarRange, RangeColumns};
use super::series::Split;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Status {
    Absent,
    Halted,
    Trading,
}

#[derive(Debug)]
pub struct Track {
    /// The day of its first bar, and that of its last.
    pub first_day: usize,
    pub last_day: usize,
    /// One for each day. An open of 0 is a missing one.
    pub opens: Vec<f64>,
    /// Each day's last close so far, adjusted for splits since, or 0 before the first.
    pub marks: Vec<f64>,
    pub status: Vec<Status>,
    /// From `first_day` to `last_day`.
    ranges: RangeColumns,
}

impl Track {
    /// Spreads bars, which are in order, over a calendar that has all their dates.
    pub fn new(bars: BarColumns, splits: &[Split], calendar: &[Date]) -> Self {
        let day_of = |date: Date| calendar.partition_point(|day| *day < date);
        let (first_day, last_day) = (day_of(bars.first_date()), day_of(bars.last_date()));
        let BarColumns { dates, mut opens, closes: mut marks, halted, mut ranges } = bars;
        let (mut status, mut day) = (vec![Status::Absent; calendar.len()], first_day);
        for (date, is_halted) in dates.into_iter().zip(halted) {
            while calendar[day] != date {
                day += 1;
            }
            status[day] = if is_halted { Status::Halted } else { Status::Trading };
            day += 1;
        }
        spread(&mut opens, &status, 0.0);
        spread(&mut marks, &status, 0.0);
        for column in ranges.each().into_iter().filter(|column| !column.is_empty()) {
            spread(column, &status[first_day..=last_day], f64::NAN);
        }
        for day in (first_day..calendar.len()).filter(|day| status[*day] == Status::Absent) {
            let later = &splits[splits.partition_point(|it| it.date <= calendar[day - 1])..];
            let of_day = later.iter().take_while(|split| split.date <= calendar[day]);
            marks[day] = of_day.fold(marks[day - 1], |mark, split| mark / split.ratio);
        }
        Self { first_day, last_day, opens, marks, status, ranges }
    }

    #[inline]
    pub fn open(&self, day: usize) -> Option<f64> {
        Some(self.opens[day]).filter(|open| *open > 0.0)
    }

    /// The close, if it has a bar on that day.
    #[inline]
    pub fn close(&self, day: usize) -> Option<f64> {
        (self.status[day] != Status::Absent).then(|| self.marks[day])
    }

    #[inline]
    pub fn range(&self, day: usize) -> BarRange {
        self.ranges.get(day.checked_sub(self.first_day).unwrap_or(usize::MAX))
    }
}

/// Moves each bar's value to its day, and fills the other days.
fn spread(values: &mut Vec<f64>, days: &[Status], fill: f64) {
    let (mut unmoved, length) = (values.len(), days.len());
    values.reserve_exact(length - unmoved);
    values.resize(length, fill);
    values.shrink_to_fit();
    for (day, status) in days.iter().enumerate().rev() {
        if unmoved == day + 1 {
            break;
        }
        values[day] = match status {
            Status::Absent => fill,
            _ => {
                unmoved -= 1;
                values[unmoved]
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::super::bars::Bar;
    use super::*;

    #[test]
    fn a_day_without_a_bar_is_marked_at_the_last_close_on_its_own_shares() {
        let calendar: Vec<Date> = (1..=7).map(|day| date(2024, 1, day)).collect();
        let bar = |(day, close): (usize, f64)| {
            let bar = Bar { date: calendar[day], open: Some(close - 1.0), close, halted: day == 4 };
            (bar, BarRange { high: close + 1.0, low: f64::NAN, volume: f64::NAN })
        };
        let bars = [(1, 40.0), (4, 21.0), (5, 22.0)].map(bar).into_iter().collect();
        let track = Track::new(bars, &[Split { date: calendar[3], ratio: 2.0 }], &calendar);
        assert_eq!(track.marks, [0.0, 40.0, 40.0, 20.0, 21.0, 22.0, 22.0]);
        assert_eq!(track.opens, [0.0, 39.0, 0.0, 0.0, 20.0, 21.0, 0.0]);
        let highs = (0..7).map(|day| Some(track.range(day).high).filter(|high| !high.is_nan()));
        assert!(highs.eq([None, Some(41.0), None, None, Some(22.0), Some(23.0), None]));
        assert_eq!((track.close(3), track.status[4]), (None, Status::Halted));
    }
}
