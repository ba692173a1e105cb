//! The orders that bring a book to its target weights. Backtests and portfolio runs share them.

use crate::{Auction, Book, Fill};

/// What it takes to bring one position to its target.
#[derive(Debug, Clone, Copy, Default)]
pub struct Order {
    pub symbol: usize,
    pub weight: f64,
    /// The value to buy, or negative to sell.
    pub gap: f64,
    pub price: f64,
}

impl Book<'_> {
    /// Trades each of `targets` to its share of equity, which is negative for a short position.
    /// Sales come first, and then purchases from the smallest, each cut to the cash there is. The
    /// value of the short positions is set aside from that cash, so a short sale funds nothing.
    ///
    /// `orders` is room to work in. `on_order` hears of each order, filled or not.
    #[inline]
    pub fn rebalance(
        &mut self,
        auction: Auction,
        targets: &[(usize, f64)],
        orders: &mut Vec<Order>,
        mut on_order: impl FnMut(&Order, Option<Fill>),
    ) {
        let equity = self.equity(auction).max(0.0);
        orders.clear();
        orders.extend(targets.iter().map(|&(symbol, weight)| {
            let price = self.price(symbol, auction);
            Order { symbol, weight, gap: weight * equity - self.shares(symbol) * price, price }
        }));
        // The sort is stable, so ties stay in the order of the targets.
        orders.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let mut reserve = self.short_value(auction);
        for order @ &Order { symbol, weight, gap, price } in &*orders {
            let held = self.shares(symbol);
            reserve += held.min(0.0) * price;
            let fill = match weight * equity {
                0.0 => self.fill(symbol, -held, price),
                ..0.0 => self.fill(symbol, gap / price, price),
                _ if gap < 0.0 => self.fill(symbol, (gap / price).max(-held), price),
                _ => self.buy_with_cash(symbol, gap / price, price, reserve),
            };
            reserve -= self.shares(symbol).min(0.0) * price;
            on_order(order, fill);
        }
    }
}
