//! What a portfolio's cell leaves behind, besides its curve.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_ledger::Fill;
use pit_world::OrderOutcome;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PortfolioScore {
    pub orders: BTreeMap<OrderOutcome, u64>,
    /// The first few names that meant no symbol on their day.
    pub unknown_symbols: BTreeSet<String>,
    /// One for each horizon, if the decisions are scores.
    pub rank_ic: Vec<RankIc>,
    /// It is kept only on request, since it can be large.
    pub journal: Option<Journal>,
}

/// The mean over decisions of Spearman's correlation between scores and later returns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RankIc {
    /// The horizon of those returns.
    pub sessions: usize,
    /// How many decisions have a correlation.
    pub decisions: usize,
    pub mean: Option<f64>,
}

/// Every fill, and every position at each close. Each has its day and its security.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Journal {
    pub trades: Vec<(Date, usize, Fill)>,
    /// With its shares, its closing price and the cell's equity.
    pub positions: Vec<(Date, usize, [f64; 3])>,
}
