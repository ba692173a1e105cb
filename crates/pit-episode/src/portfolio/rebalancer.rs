//! A book that is traded to target weights, day by day. A cell has one, and so does each baseline.

use jiff::civil::Date;
use pit_ledger::{Auction, Book, DayEnd};
use pit_world::{OrderOutcome, SESSIONS_UNTIL_DELISTED};

use super::orders::{PlacedOrder, rebalance};
use crate::Config;
use crate::scoring::prices::Prices;
use crate::scoring::{Fate, Journal, Position};

/// Each security's target, in order. `None` keeps its shares, and one that is left out is sold.
pub(crate) type Weights = [(usize, Option<f64>)];

#[derive(Clone)]
pub(crate) struct Rebalancer<'a> {
    prices: &'a Prices,
    /// Each security's last day, if a ticker map ends it. It may be empty.
    ends: &'a [Option<Date>],
    config: &'a Config,
    first_day: usize,
    pub(super) book: Book<'a>,
    /// The close of each day from `first_day` that has been run.
    pub(crate) days: Vec<DayEnd>,
    pub(crate) delistings: Vec<Delisting>,
    /// It takes the place of every declared delisting return.
    pub(super) delisting_return: Option<f64>,
    pub(super) journal: Option<Journal>,
}

#[derive(Clone, Copy)]
pub(crate) struct Delisting {
    pub(super) security: usize,
    /// The day of its last bar.
    pub(super) last_day: Date,
    /// If not, it was sold at its last close.
    pub(crate) is_declared: bool,
}

impl<'a> Rebalancer<'a> {
    pub(crate) fn new(
        prices: &'a Prices,
        ends: &'a [Option<Date>],
        config: &'a Config,
        first_day: usize,
    ) -> Self {
        let book =
            Book::starting_on(first_day, &prices.market, config.initial_capital, config.terms());
        let (days, delistings, delisting_return, journal) = Default::default();
        Self { prices, ends, config, first_day, book, days, delistings, delisting_return, journal }
    }

    /// Runs every day before `date`, and books the delistings that are known by then.
    pub(crate) fn run_until(&mut self, date: Date) {
        self.run_while(|day| day < date);
        self.settle_ended_before(date);
    }

    pub(crate) fn run_through(&mut self, date: Date) {
        self.run_while(|day| day <= date);
    }

    /// Trades at the auction of `date`, and says what became of each order.
    pub(crate) fn trade(&mut self, date: Date, weights: &Weights) -> Vec<PlacedOrder> {
        self.run_until(date);
        let is_left_out =
            |security: &usize| weights.binary_search_by_key(security, |it| it.0).is_err();
        let sold = self.book.positions().map(|it| it.0).filter(is_left_out).map(|it| (it, 0.0));
        let named = weights.iter().filter_map(|&(security, weight)| Some((security, weight?)));
        let mut targets: Vec<_> =
            named.filter(|it| it.1 != 0.0 || self.book.shares(it.0) != 0.0).chain(sold).collect();
        targets.sort_by_key(|target| target.0);

        let mut orders = Vec::new();
        targets.retain(|&(security, _)| {
            let Err(fate) = self.prices.entry(security, date) else { return true };
            orders.push((
                security,
                if fate == Fate::Halted { OrderOutcome::Halted } else { OrderOutcome::NoBar },
                None,
            ));
            false
        });
        if !targets.is_empty() {
            self.run_day(&targets, &mut orders);
        }
        orders
    }

    /// The dates of its closes, and of those still to come.
    pub(crate) fn dates(&self) -> &'a [Date] {
        &self.prices.market.dates()[self.first_day..]
    }

    /// The market's last day before those that are still to be run.
    pub(super) fn last_day(&self) -> Option<usize> {
        (self.first_day + self.days.len()).checked_sub(1)
    }

    fn run_while(&mut self, is_due: impl Fn(Date) -> bool) {
        while self.dates().get(self.days.len()).is_some_and(|date| is_due(*date)) {
            self.run_day(&[], &mut Vec::new());
        }
    }

    fn run_day(&mut self, targets: &[(usize, f64)], orders: &mut Vec<PlacedOrder>) {
        let (prices, day) = (self.prices, self.first_day + self.days.len());
        let date = prices.market.dates()[day];
        self.settle_ended_before(date);
        self.book.pay_for_borrowing(self.config.costs.borrow_rate, day);
        self.book.run_session(day, |book, auction| {
            if auction == prices.auction && !targets.is_empty() {
                rebalance(book, auction, targets, orders);
            }
        });
        let recent = (day + 1).saturating_sub(SESSIONS_UNTIL_DELISTED)..=day;
        self.settle(day, |security| {
            recent.clone().rev().all(|day| prices.market.bar(security, day).is_none())
        });

        let close = self.book.day_end();
        self.days.push(close);
        if let Some(journal) = &mut self.journal {
            let position = |(security, shares)| Position {
                security,
                shares,
                price: prices.market.mark(security, day),
            };
            let entry = journal.add_close(date, close.equity, &self.book);
            entry.trades = orders.iter().filter_map(|it| Some((it.0, it.2?))).collect();
            entry.positions = self.book.positions().map(position).collect();
        }
    }

    fn settle_ended_before(&mut self, date: Date) {
        let (ends, day) = (self.ends, self.last_day().unwrap_or_default());
        self.settle(day, |security| {
            ends.get(security).copied().flatten().is_some_and(|end| end < date)
        });
    }

    /// Books the delisting of each position that `has_ended` by `day`, from its last close.
    fn settle(&mut self, day: usize, has_ended: impl Fn(usize) -> bool) {
        let market = &self.prices.market;
        let ended: Vec<usize> =
            self.book.positions().map(|it| it.0).filter(|it| has_ended(*it)).collect();
        for security in ended {
            // A security's own return is that of its last bar, so it would tell the future at a pause.
            let declared = match market.last_day(security) <= day {
                true => self.prices.delisting_return(security),
                false => self.config.delisting_return,
            };
            let last_bar = (0..=day).rev().find_map(|day| market.bar(security, day));
            let last_day = last_bar.map_or(market.dates()[day], |bar| bar.date);
            self.delistings.push(Delisting { security, last_day, is_declared: declared.is_some() });
            let growth = 1.0 + self.delisting_return.or(declared).unwrap_or(0.0);
            self.book.close_out(security, self.book.price(security, Auction::Close) * growth);
        }
    }
}
