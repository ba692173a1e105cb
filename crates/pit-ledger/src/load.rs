//! The ways to make a market. Each lays out its series, and then looks for what may be wrong.

use std::mem::take;

use pit_base::{Error, Result};
use pit_input::prices::{self, PriceData, PriceFiles, Series};
use pit_input::table::quote;

use crate::{Market, doubts};

impl Market {
    /// Puts series on one calendar. They may start and end on different days, and have gaps.
    pub fn new(series: Vec<Series>) -> Result<Self> {
        Self::of(&mut PriceData { series, ..PriceData::default() })
    }

    /// Reads every symbol. A job must [`check_rows`](Self::check_rows) for the days that it uses.
    pub fn load(files: &PriceFiles) -> Result<Self> {
        Self::of(&mut prices::read(files, None)?).map_err(|error| error.in_file(&files.prices))
    }

    /// Reads these symbols, each of which must be there. Faults in the others do not matter.
    pub fn load_symbols(files: &PriceFiles, symbols: &[&str]) -> Result<Self> {
        Self::of(&mut prices::read(files, Some(symbols))?)
            .map_err(|error| error.in_file(&files.prices))
    }

    /// Takes all but the series out of `data`, and leaves those in the order of its symbols.
    pub fn of(data: &mut PriceData) -> Result<Self> {
        let mut market = Self::lay_out(&mut data.series, take(&mut data.sessions))?;
        let mut symbols = market.symbols().iter().enumerate();
        if let Some((_, twice)) = symbols.find(|(place, it)| market.symbol(it) != Some(*place)) {
            return Err(Error::new(format!("{} has two series of prices", quote(twice))));
        }
        let bad_rows = take(&mut data.bad_rows).into_iter();
        market.bad_rows =
            bad_rows.filter_map(|(name, row)| Some((market.symbol(&name)?, row))).collect();
        market.bad_rows.sort_by_key(|(symbol, row)| (row.date, *symbol));
        market.doubts = doubts::find(&market, take(&mut data.doubts));
        Ok(market)
    }
}
