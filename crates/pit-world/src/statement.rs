//! A cell's book as `pit_portfolio` shows it. The episode, which owns the book, fills it in.

use jiff::civil::Date;
use pit_base::digits::{decimals_for, significant, to_decimals};
use serde::{Deserialize, Serialize};

/// Enough for any use, and too few for the last bits of a sum to show.
const DIGITS: i32 = 10;

#[derive(Debug, Clone, Serialize)]
pub struct Statement {
    /// The day of the closes at which it is valued; `None` before the first.
    pub valued_on: Option<Date>,
    pub equity: f64,
    pub cash: f64,
    pub positions: Vec<Position>,
    /// Those of the last decision.
    pub orders: Vec<OrderReport>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Position {
    pub symbol: String,
    pub shares: f64,
    pub value: f64,
    /// `None` once equity is gone.
    pub weight: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct OrderReport {
    pub symbol: String,
    pub outcome: OrderOutcome,
    /// The shares that were bought, or negative for those sold.
    pub shares: f64,
    pub price: Option<f64>,
    pub fee: f64,
}

/// What became of an order.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum OrderOutcome {
    Filled,
    /// The cash covered only a part of it, or none.
    NoCash,
    /// It came to no whole share, or to no more than its fee.
    TooSmall,
    Halted,
    /// Its symbol had no price at that auction.
    NoBar,
    /// It would have opened a position outside the universe.
    NotInUniverse,
    /// The agent could not have known of any such symbol that day.
    UnknownSymbol,
}

/// Equity as an agent is told it.
pub fn shown_equity(equity: f64) -> f64 {
    significant(equity, DIGITS)
}

impl Statement {
    /// Every amount to the last decimal of the equity.
    #[must_use]
    pub fn rounded(mut self) -> Self {
        let decimals = decimals_for(self.equity.abs().max(1.0), DIGITS);
        for position in &mut self.positions {
            position.shares = significant(position.shares, DIGITS - 1);
            position.value = to_decimals(position.value, decimals);
            position.weight = position.weight.map(|weight| to_decimals(weight, 8));
        }
        for order in &mut self.orders {
            // An order is the difference of two positions, and so has fewer sound digits than they.
            let one_unit = order.price.map_or(1.0, |price| self.equity.abs().max(1.0) / price);
            order.shares = to_decimals(order.shares, decimals_for(one_unit, DIGITS - 1));
            order.price = order.price.map(|price| significant(price, 7));
            order.fee = to_decimals(order.fee, decimals);
        }
        Self { equity: shown_equity(self.equity), cash: to_decimals(self.cash, decimals), ..self }
    }
}
