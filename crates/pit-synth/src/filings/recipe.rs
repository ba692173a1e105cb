//! The settings of an invented release.

use jiff::civil::{Date, date};

/// What to invent. The default is the demo's.
#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    /// Decides everything else.
    pub seed: u64,
    /// The first index day.
    pub start: Date,
    /// The last index day. Bars go on a little longer, so that holdings can end.
    pub end: Date,
    /// How many companies there are, from 1 to 10,000.
    pub companies: usize,
    /// The mean number of filings on a business day.
    pub filings_per_day: usize,
}

impl Default for Recipe {
    fn default() -> Self {
        let (start, end) = (date(2023, 1, 3), date(2023, 3, 31));
        Self { seed: 1, start, end, companies: 40, filings_per_day: 5 }
    }
}
