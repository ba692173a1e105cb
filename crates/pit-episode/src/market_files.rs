//! Reads the files of a market, whole or within the scope of an earlier run.

use std::path::Path;

use jiff::civil::Date;
use pit_base::Result;
use pit_input::delisting_returns::DelistingReturns;
use pit_input::factors::Factors;
use pit_input::prices::{self, PriceData, PriceFiles, Series, Surplus};
use pit_input::tickers::Tickers;
use pit_input::universe::Universe;
use pit_ledger::Inspection;
use rayon::prelude::*;

use crate::data_scope::{DataScope, MapScope, OutsideScope};
use crate::{Config, DataDigests};

/// SEC's list has ten thousand companies, most with no bars, and a receipt is for people to read.
const MOST_UNPRICED: usize = 1000;

/// The bars, with their dividends and splits.
pub(crate) struct FiledPrices {
    /// Its series are tidy, and in the order of the inspection's symbols.
    pub(crate) data: PriceData,
    pub(crate) inspection: Inspection,
    surplus: Surplus,
}

/// The small tables that go with the bars.
pub(crate) struct MarketTables {
    pub(crate) tickers: Option<Tickers>,
    pub(crate) universe: Option<Universe>,
    pub(crate) returns: Option<DelistingReturns>,
    outside: OutsideScope,
}

/// What was read of a market's files, and what was passed over.
#[derive(Clone)]
pub struct Reading {
    pub digests: DataDigests,
    pub(crate) scope: DataScope,
    pub outside: OutsideScope,
}

impl FiledPrices {
    pub(crate) fn read(config: &Config, files: &PriceFiles) -> Result<Self> {
        let mut surplus = Surplus::default();
        let mut data = match config.data_scope.as_deref() {
            None => prices::read(files, None)?,
            Some(scope) => prices::read_within(files, &scope.prices, &mut surplus)?,
        };
        let inspection = Inspection::of(&mut data).map_err(|error| error.in_file(&files.prices))?;
        Ok(Self { data, inspection, surplus })
    }

    /// A copy of all that a scorer reads.
    pub(crate) fn without_ranges(&self) -> Self {
        let series = self.data.series.par_iter().map(Series::without_ranges).collect();
        let data = PriceData { series, extent: self.data.extent.clone(), ..PriceData::default() };
        Self { data, inspection: self.inspection.clone(), surplus: self.surplus.clone() }
    }
}

impl MarketTables {
    pub(crate) fn read(config: &Config, read_map: fn(&Path) -> Result<Tickers>) -> Result<Self> {
        let mut tickers = config.tickers_path.as_deref().map(read_map).transpose()?;
        let mut universe = config.universe_path.as_deref().map(Universe::read).transpose()?;
        let returns =
            config.delisting_returns_path.as_deref().map(DelistingReturns::read).transpose()?;
        let mut outside = OutsideScope::default();
        if let Some(scope) = config.data_scope.as_deref() {
            if let Some((map, MapScope { through, unpriced })) =
                tickers.as_mut().zip(scope.tickers.as_ref())
            {
                let had = unpriced.as_ref().map(|it| it.iter().chain(scope.prices.symbols.keys()));
                outside.ticker_rows = had.map_or(0, |names| map.keep_companies(names));
                outside.ticker_rows += map.cut_after(*through);
            }
            if let Some((universe, through)) = universe.as_mut().zip(scope.universe_through) {
                outside.universe_rows = universe.cut_after(through);
            }
        }
        Ok(Self { tickers, universe, returns, outside })
    }

    /// Keeps to the delisting returns that these prices can use, and says what was read. The digest
    /// of the bars is left to the caller, which knows how much of them it uses.
    pub(crate) fn reading_beside(&mut self, filed: &FiledPrices) -> Reading {
        let (Self { tickers, universe, returns, outside }, prices) = (self, &filed.data);
        if let Some(returns) = returns {
            returns.keep_only(ended(prices, tickers.as_ref()));
        }
        let scope = DataScope {
            prices: prices.extent.clone(),
            tickers: tickers.as_ref().map(|map| MapScope {
                through: map.last_change().unwrap_or(Date::MIN),
                unpriced: Some(map.unpriced(prices.extent.symbols.keys()))
                    .filter(|symbols| symbols.len() <= MOST_UNPRICED),
            }),
            universe_through: universe.as_ref().map(|it| it.last_change().unwrap_or(Date::MIN)),
            factors: None,
        };
        let digests = DataDigests {
            tickers: tickers.as_ref().map(Tickers::digest),
            universe: universe.as_ref().map(Universe::digest),
            delisting_returns: returns.as_ref().map(DelistingReturns::digest),
            ..DataDigests::default()
        };
        let outside = OutsideScope { prices: filed.surplus.clone(), ..outside.clone() };
        Reading { digests, scope, outside }
    }
}

impl Reading {
    /// Adds the config's factors, if it has any.
    pub(crate) fn read_factors(&mut self, config: &Config) -> Result<Option<Factors>> {
        let Some(path) = &config.factors_path else { return Ok(None) };
        let mut factors = Factors::read(path)?;
        if let Some(days) = config.data_scope.as_ref().and_then(|scope| scope.factors) {
            self.outside.factor_days = factors.cut_to(days);
        }
        (self.digests.factors, self.scope.factors) = (Some(factors.digest()), factors.days());
        Ok(Some(factors))
    }
}

/// Every name of each security that ends within the data. No other has a use for a delisting return,
/// so a table of them may grow.
fn ended(prices: &PriceData, tickers: Option<&Tickers>) -> Vec<String> {
    let PriceData { series, extent, .. } = prices;
    let last_day =
        extent.days().map(|days| days.last).max(extent.days_without_bars.last().copied());
    let has_ended = |place: &usize| Some(series[*place].bars.last_date()) < last_day;
    let name = |place: usize| series[place].symbol.clone();
    let mut names: Vec<_> = (0..series.len()).filter(has_ended).map(name).collect();
    for security in tickers.map(|map| map.locate(series)).unwrap_or_default() {
        let spells = security.spells.iter().map(|(spell, _)| spell);
        if spells.clone().any(|it| it.end.is_some()) || security.named.iter().any(has_ended) {
            names.extend(spells.map(|spell| spell.ticker.clone()));
            names.extend(security.named.iter().copied().map(name));
        }
    }
    names
}
