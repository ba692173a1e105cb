//! What a portfolio's cell leaves behind, besides its curve.

use std::collections::{BTreeMap, BTreeSet};

use pit_world::OrderOutcome;

use super::rank_ic::Correlations;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PortfolioScore {
    pub orders: BTreeMap<OrderOutcome, u64>,
    /// The first few names that meant no symbol on their day.
    pub unknown_symbols: BTreeSet<String>,
    pub(crate) correlations: Correlations,
}
