//! A security's bars, held as columns. A market has millions of bars, so each column is allocated
//! once, by the reader, and is then changed in place and handed on.

use jiff::civil::Date;

/// Prices outside this range are errors, and inside it no product of ours overflows.
pub(super) const PRICES: std::ops::RangeInclusive<f64> = 1e-12..=1e15;

/// One session's prices.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bar {
    pub date: Date,
    /// The opening price, if the source has one.
    pub open: Option<f64>,
    pub close: f64,
    /// Whether trading was halted, so that nothing can fill.
    pub halted: bool,
}

/// The rest of a bar, which an agent may see and no ledger reads. NaN is a missing value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BarRange {
    pub high: f64,
    pub low: f64,
    pub volume: f64,
}

impl BarRange {
    pub(super) fn new(high: Option<f64>, low: Option<f64>, volume: Option<f64>) -> Self {
        let price = |it: Option<f64>| it.filter(|price| PRICES.contains(price)).unwrap_or(f64::NAN);
        let volume = volume.filter(|volume| (0.0..=*PRICES.end()).contains(volume));
        Self { high: price(high), low: price(low), volume: volume.unwrap_or(f64::NAN) }
    }
}

/// Each column has a value for every bar.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BarColumns {
    pub dates: Vec<Date>,
    /// An open of 0 is a missing one.
    pub opens: Vec<f64>,
    pub closes: Vec<f64>,
    pub halted: Vec<bool>,
    pub(crate) ranges: RangeColumns,
}

/// Each column has a value for every bar, or is empty if all its values are missing.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct RangeColumns {
    pub(crate) highs: Vec<f64>,
    pub(crate) lows: Vec<f64>,
    pub(crate) volumes: Vec<f64>,
}

impl RangeColumns {
    #[inline]
    pub(super) fn get(&self, place: usize) -> BarRange {
        let of = |column: &[f64]| column.get(place).copied().unwrap_or(f64::NAN);
        BarRange { high: of(&self.highs), low: of(&self.lows), volume: of(&self.volumes) }
    }

    pub(super) fn each(&mut self) -> [&mut Vec<f64>; 3] {
        [&mut self.highs, &mut self.lows, &mut self.volumes]
    }
}

impl BarColumns {
    pub fn len(&self) -> usize {
        self.dates.len()
    }

    pub fn is_empty(&self) -> bool {
        self.dates.is_empty()
    }

    #[inline]
    pub fn bar(&self, place: usize) -> Bar {
        Bar {
            date: self.dates[place],
            open: Some(self.opens[place]).filter(|open| *open != 0.0),
            close: self.closes[place],
            halted: self.halted[place],
        }
    }

    #[inline]
    pub fn range(&self, place: usize) -> BarRange {
        self.ranges.get(place)
    }

    pub fn iter(&self) -> impl Iterator<Item = Bar> {
        (0..self.len()).map(|place| self.bar(place))
    }

    /// The date of the first bar, of which there must be one.
    pub fn first_date(&self) -> Date {
        self.dates[0]
    }

    /// The date of the last bar, of which there must be one.
    pub fn last_date(&self) -> Date {
        self.dates[self.len() - 1]
    }

    /// The place of the first bar from `date` on.
    pub fn place_of(&self, date: Date) -> usize {
        self.dates.partition_point(|day| *day < date)
    }

    /// All places in order of date. Those of one date keep their order.
    pub(super) fn places_by_date(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.len());
        places.sort_by_key(|place| self.dates[*place]);
        places
    }

    pub(super) fn without_ranges(&self) -> Self {
        let (dates, opens) = (self.dates.clone(), self.opens.clone());
        let (closes, halted) = (self.closes.clone(), self.halted.clone());
        Self { dates, opens, closes, halted, ranges: RangeColumns::default() }
    }

    pub fn drop_ranges(&mut self) {
        self.ranges = RangeColumns::default();
    }

    /// Adds a bar to columns that all have ranges.
    #[inline]
    pub(crate) fn push(&mut self, bar: Bar, range: BarRange) {
        self.dates.push(bar.date);
        self.opens.push(bar.open.unwrap_or(0.0));
        self.closes.push(bar.close);
        self.halted.push(bar.halted);
        self.ranges.highs.push(range.high);
        self.ranges.lows.push(range.low);
        self.ranges.volumes.push(range.volume);
    }

    /// Makes room for exactly so many more bars with their ranges.
    pub(super) fn reserve(&mut self, more: usize) {
        self.dates.reserve_exact(more);
        self.halted.reserve_exact(more);
        let prices = [&mut self.opens, &mut self.closes].into_iter().chain(self.ranges.each());
        prices.for_each(|column| column.reserve_exact(more));
    }

    /// Keeps the bars at these places, in this order.
    pub(crate) fn select(&mut self, places: &[usize]) {
        select(&mut self.dates, places);
        select(&mut self.halted, places);
        let prices = [&mut self.opens, &mut self.closes].into_iter().chain(self.ranges.each());
        prices.for_each(|column| select(column, places));
    }
}

/// Keeps the values at these places, in the column's own memory. An empty column stays so.
pub(super) fn select<T: Copy>(column: &mut Vec<T>, places: &[usize]) {
    if !column.is_empty() {
        let selected: Vec<T> = places.iter().map(|place| column[*place]).collect();
        column.clear();
        column.extend(selected);
    }
}

impl FromIterator<(Bar, BarRange)> for BarColumns {
    fn from_iter<I: IntoIterator<Item = (Bar, BarRange)>>(bars: I) -> Self {
        let (mut columns, bars) = (Self::default(), bars.into_iter());
        columns.reserve(bars.size_hint().0);
        bars.for_each(|(bar, range)| columns.push(bar, range));
        for column in columns.ranges.each() {
            if column.iter().all(|value| value.is_nan()) {
                *column = Vec::new();
            }
        }
        columns
    }
}

impl FromIterator<Bar> for BarColumns {
    fn from_iter<I: IntoIterator<Item = Bar>>(bars: I) -> Self {
        bars.into_iter().map(|bar| (bar, BarRange::new(None, None, None))).collect()
    }
}
