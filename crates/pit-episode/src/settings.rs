//! The keys of a run's config that govern scoring.

use std::path::PathBuf;

use pit_base::{Error, Result};
use pit_ledger::{CostModel, CostRates, DividendTreatment, Fees, ShareMode, Terms};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const LONGEST_HOLD: usize = 10_000;
const MOST_CAPITAL: f64 = 1e15;

/// How picks become returns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Daily bars: a folder or a table. Without them a run has no returns.
    pub bars_path: Option<PathBuf>,
    /// The map from companies to symbols.
    pub tickers_path: Option<PathBuf>,
    /// The trading days for which each pick is held.
    pub hold_sessions: usize,
    /// The cash with which each cell starts.
    pub initial_capital: f64,
    /// A symbol in the bars, against which the excess return is taken.
    pub benchmark_symbol: Option<String>,
    /// The return on the last close of a position whose series ends. It has no default.
    pub delisting_return: Option<f64>,
    /// The choices from the backtest menu.
    pub assumptions: Assumptions,
}

/// The part of the backtest menu that applies to picks, which always fill at the open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Assumptions {
    /// When dividends arrive, and what becomes of them.
    pub dividend_treatment: DividendTreatment,
    /// What an order costs.
    pub cost_model: CostModel,
    /// Whether a part of a share can be held.
    pub share_mode: ShareMode,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            bars_path: None,
            tickers_path: None,
            hold_sessions: 1,
            initial_capital: 1_000_000.0,
            benchmark_symbol: None,
            delisting_return: None,
            assumptions: Assumptions::default(),
        }
    }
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

impl Settings {
    /// The config's keys that belong here.
    pub const KEYS: [&str; 7] = [
        "bars_path",
        "tickers_path",
        "hold_sessions",
        "initial_capital",
        "benchmark_symbol",
        "delisting_return",
        "assumptions",
    ];

    /// The receipt's `P6_execution_assumptions`: every choice behind a return, defaults included.
    pub fn execution_assumptions(&self) -> Value {
        json!({
            "execution_timing": "open_of_the_deciding_session",
            "hold_sessions": self.hold_sessions,
            "initial_capital": self.initial_capital,
            "benchmark_symbol": self.benchmark_symbol,
            "delisting_return": self.delisting_return,
            "dividend_treatment": self.assumptions.dividend_treatment,
            "cost_model": self.assumptions.cost_model,
            "cost_rates": CostRates::default(),
            "share_mode": self.assumptions.share_mode,
        })
    }

    pub(crate) fn terms(&self) -> Terms {
        let Assumptions { dividend_treatment, cost_model, share_mode } = self.assumptions;
        let fees = Fees::new(cost_model, &CostRates::default());
        Terms { dividends: dividend_treatment, shares: share_mode, fees }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |cause: String, hint: &str| Err(Error::new(cause).hint(hint));
        let Self { hold_sessions, initial_capital, .. } = self;
        if !(1..=LONGEST_HOLD).contains(hold_sessions) {
            return refuse(format!("`hold_sessions` is {hold_sessions}"), "give 1 to 10000");
        }
        if !(1.0..=MOST_CAPITAL).contains(initial_capital) {
            return refuse(format!("`initial_capital` is {initial_capital}"), "give 1 to 1e15");
        }
        if let Some(wrong) = self.delisting_return.filter(|it| !(-1.0..=10.0).contains(it)) {
            let hint = "give a share of the last close from -1 to 10: a loss of 30% is -0.3";
            return refuse(format!("`delisting_return` is {wrong}"), hint);
        }
        let needs_bars =
            |key| refuse(format!("`{key}` needs `bars_path`"), "add bars, or remove it");
        match (&self.bars_path, &self.tickers_path, &self.benchmark_symbol) {
            (Some(_), None, _) => refuse(
                "`bars_path` needs `tickers_path`".to_owned(),
                "give a table of cik,symbol or SEC's company_tickers.json",
            ),
            (None, Some(_), _) => needs_bars("tickers_path"),
            (None, _, Some(_)) => needs_bars("benchmark_symbol"),
            _ => Ok(()),
        }
    }
}
