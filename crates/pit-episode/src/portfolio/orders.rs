//! What becomes of the orders of one rebalance.

use pit_ledger::{Auction, Book, Fill, Order, ShareMode};
use pit_world::OrderOutcome;

use crate::decision::ROUNDING_A_NAME;

/// A security, what became of its order, and as much of it as was filled.
pub(super) type PlacedOrder = (usize, OrderOutcome, Option<Fill>);

/// Trades to the targets, and says what became of each order. One that its position is too near to
/// need is no order at all.
pub(super) fn rebalance(
    book: &mut Book,
    auction: Auction,
    targets: &[(usize, f64)],
    outcomes: &mut Vec<PlacedOrder>,
) {
    let (terms, equity) = (book.terms(), book.equity(auction).max(0.0));
    // A fully invested book always leaves its last purchase short by the fees and the rounding.
    let mut allowance = equity * ROUNDING_A_NAME * targets.len() as f64;
    book.rebalance(
        auction,
        targets,
        &mut Vec::new(),
        |&Order { symbol, weight, gap, price }, fill| {
            let wanted = terms.shares.round(gap / price);
            let missed = (wanted - fill.map_or(0.0, |fill| fill.shares)) * price;
            allowance += terms.fees.on(wanted, price);
            let one_share = if terms.shares == ShareMode::Whole { price } else { 0.0 };
            let is_whole_position = weight == 0.0 || gap == weight * equity;
            let outcome = match (terms.is_placed(wanted, price), fill) {
                (false, None) if is_whole_position => OrderOutcome::TooSmall,
                (true, None) if is_whole_position => OrderOutcome::NoCash,
                (true, _) if missed > allowance + one_share => OrderOutcome::NoCash,
                (_, None) => return,
                (_, Some(_)) => OrderOutcome::Filled,
            };
            outcomes.push((symbol, outcome, fill));
        },
    );
}
