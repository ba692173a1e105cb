//! The choices from the backtest menu that a run makes.

use pit_ledger::{CostModel, CostRates, DividendTreatment, Fees, ShareMode, Terms};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The part of the backtest menu that a run declares. `decide_at` gives its timing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Assumptions {
    /// This says when a dividend arrives, and what becomes of it.
    pub dividend_treatment: DividendTreatment,
    /// This says what an order costs. The keys of `costs` change the rates.
    pub cost_model: CostModel,
    /// This says whether a part of a share can be held.
    pub share_mode: ShareMode,
}

impl Default for Assumptions {
    fn default() -> Self {
        Self {
            dividend_treatment: DividendTreatment::CashOnExDate,
            cost_model: CostModel::Proportional,
            share_mode: ShareMode::Fractional,
        }
    }
}

impl Assumptions {
    /// The choice, if any, that depends on how many real shares an amount buys.
    pub(crate) fn counts_real_shares(self) -> Option<&'static str> {
        match (self.share_mode, self.cost_model) {
            (ShareMode::Whole, _) => Some("whole"),
            (_, CostModel::PerShare) => Some("per_share"),
            _ => None,
        }
    }

    pub(crate) fn terms(self, rates: &CostRates) -> Terms {
        let fees = Fees::new(self.cost_model, rates);
        Terms { dividends: self.dividend_treatment, shares: self.share_mode, fees }
    }
}
