//! What a portfolio's cell leaves behind, besides its curve.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_ledger::Fill;
use pit_world::OrderOutcome;

use super::rank_ic::Correlations;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PortfolioScore {
    pub orders: BTreeMap<OrderOutcome, u64>,
    /// The first few names that meant no symbol on their day.
    pub unknown_symbols: BTreeSet<String>,
    pub(crate) correlations: Correlations,
    /// It is kept only on request, since it can be large.
    pub journal: Option<Journal>,
}

/// Every fill, and every position at each close. Each has its day and its security.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Journal {
    pub trades: Vec<(Date, usize, Fill)>,
    /// With its shares, its closing price and the cell's equity.
    pub positions: Vec<(Date, usize, [f64; 3])>,
}
