//! The part of the market's files that a run had. A second reader keeps to it, and so sees what the
//! run saw however the files have grown.
//!
//! It is all that the files held, and not only the run's window. Later rows bear on the window: they
//! decide the level of a price before a split, what a `leaky` clock shows, and whether a series that
//! pauses has ended.

use std::collections::BTreeSet;
use std::fmt;

use jiff::civil::Date;
use pit_input::prices::{DateRange, Extent, Surplus};
use pit_input::table::quote_some;

#[derive(Debug, Clone, PartialEq)]
pub struct DataScope {
    pub prices: Extent,
    pub tickers: Option<MapScope>,
    /// The day after which the universe's changes are left out.
    pub universe_through: Option<Date>,
    pub factors: Option<DateRange>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MapScope {
    /// The day after which the map's changes are left out.
    pub through: Date,
    /// A symbol of each company that had no bars. With `None` there were too many to list, and no
    /// company is left out.
    pub unpriced: Option<BTreeSet<String>>,
}

/// What the files hold outside a scope. It displays as a list.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OutsideScope {
    pub(crate) prices: Surplus,
    pub(crate) ticker_rows: usize,
    pub(crate) universe_rows: usize,
    pub(crate) factor_days: usize,
}

impl DataScope {
    /// Takes in the days of a run, so that nothing which is added on one of them is passed over.
    pub(crate) fn covering(mut self, days: DateRange) -> Self {
        self.prices.cover(days);
        let of_map = self.tickers.as_mut().map(|map| &mut map.through);
        for through in of_map.into_iter().chain(&mut self.universe_through) {
            *through = days.last.max(*through);
        }
        self
    }
}

impl OutsideScope {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for OutsideScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Surplus { symbols, earlier_bars, later_bars, actions, unreadable_files } = &self.prices;
        let named = format!(" ({})", quote_some(symbols));
        let counts = [
            (symbols.len(), "symbol", named.as_str()),
            (*earlier_bars, "earlier bar", ""),
            (*later_bars, "later bar", ""),
            (*actions, "row", " of dividends or splits"),
            (*unreadable_files, "file", " that cannot be read"),
            (self.ticker_rows, "row", " of the ticker map"),
            (self.universe_rows, "change", " of the universe"),
            (self.factor_days, "day", " of factors"),
        ];
        let words = |(count, noun, rest)| {
            format!("{count} {noun}{}{rest}", if count == 1 { "" } else { "s" })
        };
        f.write_str(&Vec::from_iter(counts.into_iter().filter(|it| it.0 > 0).map(words)).join(", "))
    }
}
