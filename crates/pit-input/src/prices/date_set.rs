//! A set of dates that is small, and quick enough to be given the date of every bar of a market.

use jiff::civil::{Date, date};

#[derive(Default)]
pub(super) struct DateSet {
    /// Counted from January of year 0.
    first_month: i32,
    /// A bit for each day of each month.
    months: Vec<u32>,
}

impl DateSet {
    #[inline]
    fn add(&mut self, month: i32, days: u32) {
        if self.months.is_empty() {
            self.first_month = month;
        } else if month < self.first_month {
            self.months.splice(..0, (month..self.first_month).map(|_| 0));
            self.first_month = month;
        }
        let place = (month - self.first_month) as usize;
        if place >= self.months.len() {
            self.months.resize(place + 1, 0);
        }
        self.months[place] |= days;
    }

    pub(super) fn join(&mut self, other: &Self) {
        (other.first_month..).zip(&other.months).for_each(|(month, days)| self.add(month, *days));
    }

    pub(super) fn len(&self) -> usize {
        self.months.iter().map(|days| days.count_ones() as usize).sum()
    }

    /// In order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Date> {
        (self.first_month..).zip(&self.months).flat_map(|(month, days)| {
            let (year, month) = (month.div_euclid(12) as i16, month.rem_euclid(12) as i8 + 1);
            (1..=31).filter(move |day| days >> day & 1 == 1).map(move |day| date(year, month, day))
        })
    }
}

impl FromIterator<Date> for DateSet {
    fn from_iter<I: IntoIterator<Item = Date>>(dates: I) -> Self {
        let mut set = Self::default();
        dates.into_iter().for_each(|date| {
            set.add(i32::from(date.year()) * 12 + i32::from(date.month()) - 1, 1 << date.day());
        });
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_come_out_once_each_and_in_order() {
        let sorted = [date(1999, 12, 31), date(2000, 1, 1), date(2024, 2, 29), date(2024, 3, 31)];
        let mut set = DateSet::from_iter([sorted[2], sorted[1], sorted[2]]);
        set.join(&DateSet::from_iter([sorted[3], sorted[0]]));
        assert_eq!((set.len(), Vec::from_iter(set.iter())), (4, sorted.to_vec()));
    }
}
