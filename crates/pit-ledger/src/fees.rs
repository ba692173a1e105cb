//! What an order costs.

use pit_base::{Error, Result};
use pit_input::lenient::{respell_keys, to_number};
use serde::Serialize;
use serde_json::Value;

use crate::CostModel;

/// The rates of the cost models, which a policy may set under `costs`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
#[schemars(default)]
pub struct CostRates {
    /// Under the cost model `proportional`, an order costs this share of its value. It must be
    /// below 1, and 0.0005 is 5 basis points.
    #[schemars(range(min = 0))]
    pub proportional: f64,
    /// Under the cost model `per_share`, an order costs this much for each share.
    #[schemars(range(min = 0))]
    pub per_share: f64,
    /// Under the cost model `per_share`, an order costs at least this much.
    #[schemars(range(min = 0))]
    pub per_share_minimum: f64,
    /// Under the cost model `per_order`, every order costs this much.
    #[schemars(range(min = 0))]
    pub per_order: f64,
}

impl Default for CostRates {
    fn default() -> Self {
        Self { proportional: 0.0005, per_share: 0.005, per_share_minimum: 1.0, per_order: 4.95 }
    }
}

impl CostRates {
    pub const KEYS: [&str; 4] = ["proportional", "per_share", "per_share_minimum", "per_order"];

    pub fn from_value(value: Value) -> Result<Self> {
        let given = respell_keys(value, &Self::KEYS)?;
        let rate = |key: &str, default| {
            let rate = given.get(key).map_or(Ok(default), to_number);
            rate.map_err(|error| error.about(format!("`costs.{key}`")))
        };
        let default = Self::default();
        Ok(Self {
            proportional: rate("proportional", default.proportional)?,
            per_share: rate("per_share", default.per_share)?,
            per_share_minimum: rate("per_share_minimum", default.per_share_minimum)?,
            per_order: rate("per_order", default.per_order)?,
        })
    }

    pub fn check(&self) -> Result<()> {
        let rates = [self.proportional, self.per_share, self.per_share_minimum, self.per_order];
        for (key, rate) in Self::KEYS.iter().zip(rates) {
            if !rate.is_finite() || rate < 0.0 {
                return Err(Error::new(format!("`costs.{key}` is {rate}")).hint("give 0 or more"));
            }
        }
        if self.proportional >= 1.0 {
            return Err(Error::new(format!("`costs.proportional` is {}", self.proportional))
                .hint("it is a share of an order's value: 5 basis points are 0.0005 or 0.05%"));
        }
        Ok(())
    }
}

/// A cost model with its rates. Each model is a case of one formula: a rate on the order's value
/// and a rate on its shares, with a minimum.
///
/// ```
/// use pit_ledger::{CostModel, CostRates, Fees};
/// let fees = Fees::new(CostModel::PerShare, &CostRates::default());
/// assert_eq!((fees.on(1000.0, 50.0), fees.on(-10.0, 50.0)), (5.0, 1.0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fees {
    of_value: f64,
    per_share: f64,
    minimum: f64,
}

impl Fees {
    pub fn new(model: CostModel, rates: &CostRates) -> Self {
        let free = Self { of_value: 0.0, per_share: 0.0, minimum: 0.0 };
        match model {
            CostModel::None => free,
            CostModel::Proportional => Self { of_value: rates.proportional, ..free },
            CostModel::PerShare => {
                Self { per_share: rates.per_share, minimum: rates.per_share_minimum, ..free }
            }
            CostModel::PerOrder => Self { minimum: rates.per_order, ..free },
        }
    }

    /// The fee on a purchase or a sale.
    #[inline]
    pub fn on(&self, shares: f64, price: f64) -> f64 {
        (shares.abs() * price * self.of_value + shares.abs() * self.per_share).max(self.minimum)
    }

    /// The most shares that `cash` covers, fee included.
    #[inline]
    pub(crate) fn affordable(&self, cash: f64, price: f64) -> f64 {
        let at_rates = cash / (price * (1.0 + self.of_value) + self.per_share);
        at_rates.min((cash - self.minimum) / price).max(0.0)
    }
}
