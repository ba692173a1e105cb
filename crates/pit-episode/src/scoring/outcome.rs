//! What scoring gives back: a cell's figures, and what became of each pick.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_ledger::{DayEnd, Statistics};
use serde::{Deserialize, Serialize};

use super::{Artefact, Fate};
use crate::decision::Choice;
use crate::portfolio::PortfolioScore;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    /// The ledger's statistics, the total return among them.
    pub statistics: Option<Statistics>,
    pub no_return: Option<NoReturn>,
    pub trades: u64,
    /// The benchmark's return over the same days, with no costs.
    pub benchmark_return: Option<f64>,
    /// Equity at each close until the last holding has ended; empty when there is no return.
    pub equity: Vec<(Date, f64)>,
    /// The book at each of those closes.
    pub(crate) days: Vec<DayEnd>,
    pub artefacts: Vec<Artefact>,
    pub picks: Vec<Outcome>,
    /// For `weights` and `scores`.
    pub portfolio: Option<PortfolioScore>,
}

impl Score {
    pub(crate) fn none(reason: NoReturn) -> Self {
        Self { no_return: Some(reason), ..Self::default() }
    }

    /// The curve and the figures of a book that has these closes, the first of them on `dates[0]`.
    pub(crate) fn of(
        capital: f64,
        dates: &[Date],
        days: Vec<DayEnd>,
        no_return: Option<NoReturn>,
    ) -> Self {
        let totals = days.last().map(|day| day.totals).unwrap_or_default();
        if no_return.is_some() {
            return Self { no_return, trades: totals.trades, ..Self::default() };
        }
        let equity: Vec<f64> = days.iter().map(|day| day.equity).collect();
        Self {
            statistics: Some(Statistics::new(capital, &dates[..days.len()], &equity, totals)),
            equity: dates.iter().copied().zip(equity).collect(),
            trades: totals.trades,
            days,
            ..Self::default()
        }
    }

    /// Final equity over initial capital, less 1.
    pub fn total_return(&self) -> Option<f64> {
        self.statistics.map(|statistics| statistics.total_return)
    }

    pub fn excess_return(&self) -> Option<f64> {
        Some(self.total_return()? - self.benchmark_return?)
    }

    pub fn fates(&self) -> BTreeMap<Fate, u64> {
        let mut counts = BTreeMap::new();
        self.picks.iter().for_each(|pick| *counts.entry(pick.fate).or_default() += 1);
        counts
    }
}

/// Why a cell has no return. The words for each are in pit-run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum NoReturn {
    NoBars,
    Aborted,
    UnpricedDelisting { symbol: String, last_day: Date },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    /// The session at which it was made, and entered if it was traded.
    pub session: Date,
    pub choice: Choice,
    pub symbol: Option<String>,
    /// How it ended, or why it never began.
    pub fate: Fate,
    pub trade: Option<Trade>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trade {
    /// The series that it traded, as a [`Contribution`](super::Contribution) names it.
    pub security: usize,
    /// Shares bought or sold short at entry.
    pub shares: f64,
    pub entry_price: f64,
    /// The day on which it left, or was last valued.
    pub exit_date: Date,
    /// The price at which it did; `None` for a delisting with no declared return.
    pub exit_price: Option<f64>,
    /// Its return for its side, with splits and dividends and before costs.
    pub gain: Option<f64>,
}
