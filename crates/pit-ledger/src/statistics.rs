//! The figures of `stats.json`.

use jiff::civil::Date;
use pit_stats::curve::{max_drawdown, mean_and_deviation};
use serde::{Deserialize, Serialize};

use crate::Totals;

pub const SESSIONS_A_YEAR: f64 = 252.0;
const DAYS_A_YEAR: f64 = 365.25;

/// The summary of an equity curve. A figure that is undefined is `None`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    pub final_equity: f64,
    /// Final equity over initial capital, less 1.
    pub total_return: f64,
    /// The yearly rate, where a year is 365.25 of the days from the first session to the last.
    pub cagr: Option<f64>,
    /// The sample deviation of daily returns, times √252.
    pub volatility: Option<f64>,
    /// The mean of daily returns over their deviation, times √252.
    pub sharpe: Option<f64>,
    /// The deepest fall from a peak, as a positive share of that peak.
    pub max_drawdown: f64,
    pub trades: u64,
    pub total_costs: f64,
    /// Dividends received, less those paid on short positions.
    pub total_dividends: f64,
}

impl Statistics {
    /// The names of the figures.
    pub const KEYS: [&str; 9] = [
        "final_equity",
        "total_return",
        "cagr",
        "volatility",
        "sharpe",
        "max_drawdown",
        "trades",
        "total_costs",
        "total_dividends",
    ];

    pub fn figures(&self) -> [Option<f64>; 9] {
        [
            Some(self.final_equity),
            Some(self.total_return),
            self.cagr,
            self.volatility,
            self.sharpe,
            Some(self.max_drawdown),
            Some(self.trades as f64),
            Some(self.total_costs),
            Some(self.total_dividends),
        ]
    }

    /// The figures of a curve with one value for each of `dates`. The first return and the first
    /// peak start from `initial_capital`.
    pub fn new(initial_capital: f64, dates: &[Date], equity: &[f64], totals: Totals) -> Self {
        let final_equity = equity.last().copied().unwrap_or(initial_capital);
        let growth = final_equity / initial_capital;
        let days = match dates {
            [first, .., last] => last.duration_since(*first).as_hours() / 24,
            _ => 0,
        };
        let max_drawdown = max_drawdown(initial_capital, equity);
        // Once equity has been zero or less, a return on it means nothing.
        let spread = mean_and_deviation(initial_capital, equity).filter(|_| max_drawdown < 1.0);
        let finite = |figure: f64| figure.is_finite().then_some(figure);
        Self {
            final_equity,
            total_return: growth - 1.0,
            cagr: finite(libm::pow(growth, DAYS_A_YEAR / days as f64) - 1.0)
                .filter(|_| days > 0 && growth >= 0.0),
            volatility: spread
                .and_then(|(_, deviation)| finite(deviation * SESSIONS_A_YEAR.sqrt())),
            sharpe: spread
                .and_then(|(mean, deviation)| finite(mean / deviation * SESSIONS_A_YEAR.sqrt())),
            max_drawdown,
            trades: totals.trades,
            total_costs: totals.total_costs,
            total_dividends: totals.total_dividends,
        }
    }
}
