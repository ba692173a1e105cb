//! A run's prices in the forms that it needs, from one reading of their files.

use std::sync::Arc;

use pit_base::Result;
use pit_input::tickers::Tickers;
use pit_release::{Arm, Release, Salt};

use crate::Config;
use crate::market_files::{FiledPrices, MarketTables, Reading};
use crate::portfolio::MarketData;
use crate::scoring::Scorer;

/// They take long to load and much room, so a clone shares them, and any study of the same config
/// can be made with them.
#[derive(Clone, Default)]
pub struct Markets {
    /// For picks.
    pub(crate) scorer: Option<Arc<Scorer>>,
    /// For a portfolio, and for the tools that show prices.
    pub(crate) data: Option<Arc<MarketData>>,
}

impl Markets {
    /// `release` is the config's. A run that has one takes the secret of its decoy from it.
    pub fn load(config: &Config, release: Option<&Release>) -> Result<Self> {
        let Some(files) = config.price_files() else { return Ok(Self::default()) };
        let tables = |is_needed: bool, read_map| {
            is_needed.then(|| MarketTables::read(config, read_map)).transpose()
        };
        let of_picks = tables(!config.decision.is_portfolio(), Tickers::read)?;
        let of_tools = tables(config.shows_prices(), Tickers::read_for_series)?;
        let prices = FiledPrices::read(config, &files)?;
        let scorer = |prices| {
            let scorer = of_picks.map(|tables| Scorer::new(config, prices, tables).map(Arc::new));
            scorer.transpose().map_err(|error| error.in_file(&files.prices))
        };
        let Some(tables) = of_tools else {
            return Ok(Self { scorer: scorer(prices)?, data: None });
        };
        let scorer = match config.decision.is_portfolio() {
            true => None,
            false => scorer(prices.without_ranges())?,
        };
        let has_decoy = config.arms.iter().any(|arm| arm == Arm::DECOY);
        let decoy_salt = has_decoy.then(|| salt_of(config, release));
        let data = MarketData::new(config, prices, tables, decoy_salt.as_ref());
        Ok(Self { scorer, data: Some(Arc::new(data.map_err(|it| it.in_file(&files.prices))?)) })
    }

    /// What was read of the config's market, its factors included, if it has one.
    pub fn reading(&self, config: &Config) -> Result<Option<Reading>> {
        let mut reading = self.reading_of_prices().cloned();
        reading.as_mut().map(|it| it.read_factors(config)).transpose()?;
        Ok(reading)
    }

    pub(crate) fn reading_of_prices(&self) -> Option<&Reading> {
        self.data.as_ref().map(|it| &it.reading).or(self.scorer.as_ref().map(|it| &it.reading))
    }
}

/// The secret behind a run's arms.
pub(crate) fn salt_of(config: &Config, release: Option<&Release>) -> Salt {
    release.map(|it| it.salt().clone()).or(config.salt.clone().map(Salt)).unwrap_or_default()
}
