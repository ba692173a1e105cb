//! What some price files hold, once they are read.

use jiff::civil::Date;
use pit_base::{Result, all_or_first_error};
use rayon::prelude::*;

use super::bad_row::BadRow;
use super::date_set::DateSet;
use super::doubt::PriceDoubt;
use super::extent::Extent;
use super::limits::{MOST_SYMBOL_DAYS, too_many_symbol_days};
use super::series::Series;

#[derive(Debug, Default)]
pub struct PriceData {
    pub series: Vec<Series>,
    /// The NYSE sessions that have a row in the files, even one with no price for these symbols.
    pub sessions: Vec<Date>,
    /// The dividends and splits that were left out, or applied on trust.
    pub doubts: Vec<PriceDoubt>,
    /// The rows that no job may use, each with its symbol.
    pub bad_rows: Vec<(String, BadRow)>,
    pub extent: Extent,
}

impl PriceData {
    /// Tidies the series, puts them in order of symbol, and gives their calendar.
    pub fn tidy(&mut self) -> Result<Vec<Date>> {
        all_or_first_error(self.series.par_iter_mut().map(Series::tidy))?;
        self.series.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        let calendar = self.calendar();
        if calendar.len() * self.series.len() > MOST_SYMBOL_DAYS {
            return Err(too_many_symbol_days());
        }
        Ok(calendar)
    }

    /// The sessions, and every day on which a series has a bar.
    pub(super) fn calendar(&self) -> Vec<Date> {
        // Most series have the very days of the one before.
        let mut all = Vec::from_iter(self.series.iter().map(|series| &series.bars.dates));
        all.dedup();
        DateSet::from_iter(all.into_iter().flatten().chain(&self.sessions).copied())
            .iter()
            .collect()
    }
}
