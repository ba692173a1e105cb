//! The ways to make a market. Each looks for what may be wrong in its series, and lays them out.

use std::mem::take;

use pit_base::Result;
use pit_input::prices::{self, PriceData, PriceFiles, Series};

use crate::{Inspection, Market, doubts};

impl Market {
    /// Puts series on one calendar. They may start and end on different days, and have gaps.
    pub fn new(series: Vec<Series>) -> Result<Self> {
        Self::of(PriceData { series, ..PriceData::default() })
    }

    /// Reads every symbol. A job must [`check_rows`](Inspection::check_rows) for the days that it uses.
    pub fn load(files: &PriceFiles) -> Result<Self> {
        Self::of(prices::read(files, None)?).map_err(|error| error.in_file(&files.prices))
    }

    /// Reads these symbols, each of which must be there. Faults in the others do not matter.
    pub fn load_symbols(files: &PriceFiles, symbols: &[&str]) -> Result<Self> {
        Self::of(prices::read(files, Some(symbols))?).map_err(|error| error.in_file(&files.prices))
    }

    fn of(mut data: PriceData) -> Result<Self> {
        let inspection = Inspection::of(&mut data)?;
        Ok(Self::lay_out(data.series, inspection))
    }

    /// Lays out the very series that were inspected.
    pub fn lay_out(mut series: Vec<Series>, inspection: Inspection) -> Self {
        let mut market = Self::on_calendar(inspection.dates().to_vec());
        series.iter_mut().for_each(|series| series.bars.drop_ranges());
        market.extend(&mut series);
        market.inspection = inspection;
        market
    }
}

impl Inspection {
    /// Takes the doubts and the bad rows out of `data`, and leaves its series tidy and in order.
    pub fn of(data: &mut PriceData) -> Result<Self> {
        let calendar = data.tidy()?;
        let doubts = doubts::find(&data.series, &calendar).chain(take(&mut data.doubts));
        let symbols = data.series.iter().map(|series| series.symbol.clone()).collect();
        Self::new(calendar, symbols, take(&mut data.bad_rows), doubts)
    }
}
