//! The ledger: cash and positions, with one entry point for each economic event.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::market::{CorporateAction, within};
use crate::{Auction, DividendTreatment, Fees, Market, ShareMode, valuation};

/// The assumptions that govern a [`Book`]. Its caller decides when to trade.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Terms {
    /// When dividends arrive, and what becomes of them.
    pub dividends: DividendTreatment,
    /// Whether a part of a share can be held.
    pub shares: ShareMode,
    pub fees: Fees,
}

impl Terms {
    /// Whether an order is worth placing: at least $0.01, and more than its fee.
    #[inline(always)]
    pub fn is_placed(&self, shares: f64, price: f64) -> bool {
        let value = shares.abs() * price;
        value >= 0.01 && value > self.fees.on(shares, price)
    }
}

/// An order as it was filled.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Fill {
    /// Shares bought, or negative for shares sold.
    pub shares: f64,
    pub price: f64,
    pub fee: f64,
}

/// What a [`Book`] has done so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// Orders filled. A reinvested dividend is not one.
    pub trades: u64,
    pub total_costs: f64,
    /// Dividends received, less those paid on short positions.
    pub total_dividends: f64,
}

/// A [`Book`] at a close.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DayEnd {
    pub equity: f64,
    /// The value of the long positions, and that of the short ones, which is positive too.
    pub long: f64,
    pub short: f64,
    /// The value of all orders so far, and the part of the costs so far that borrowing took.
    pub traded: f64,
    pub borrowing: f64,
    pub totals: Totals,
}

/// Cash and positions in one [`Market`]. Backtests and the scoring of runs both drive it.
///
/// ```
/// use pit_input::prices::{Bar, Series};
/// use pit_ledger::*;
/// let bar = |day, open, close| {
///     Bar { date: jiff::civil::date(2024, 1, day), open: Some(open), close, halted: false }
/// };
/// let bars = [bar(2, 10.0, 11.0), bar(3, 11.0, 8.0)].into_iter().collect();
/// let market = Market::new(vec![Series { symbol: "A".into(), bars, ..Series::default() }])?;
/// let fees = Fees::new(CostModel::None, &CostRates::default());
/// let terms = Terms { dividends: DividendTreatment::Ignore, shares: ShareMode::Whole, fees };
///
/// let mut book = Book::new(&market, 100.0, terms);
/// book.run_session(0, |book, auction| {
///     if auction == Auction::Open {
///         book.fill(0, -5.0, 10.0);
///     }
/// });
/// book.run_session(1, |_, _| {});
/// assert_eq!(book.equity(Auction::Close), 110.0);
/// # Ok::<(), pit_base::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Book<'a> {
    market: &'a Market,
    terms: Terms,
    day: usize,
    cash: f64,
    shares: Vec<f64>,
    totals: Totals,
    traded: f64,
    borrowing: f64,
    /// The cash due from each of the market's dividends. It is in no total until it is paid.
    earned: Vec<f64>,
    /// The cash that each symbol has brought in, less what it took. Empty unless it was asked for.
    cash_flows: Vec<f64>,
    // The events still to come. A pair is a day and an index into the market's dividends.
    splits: &'a [CorporateAction],
    ex_dates: &'a [(usize, usize)],
    payments: &'a [(usize, usize)],
}

impl<'a> Book<'a> {
    /// A book that holds only `cash`. See [`Market::check_dividends`] before choosing `terms`.
    pub fn new(market: &'a Market, cash: f64, terms: Terms) -> Self {
        let (ex_dates, payments): (&[_], &[_]) = match terms.dividends {
            DividendTreatment::Ignore => (&[], &[]),
            rule if rule.waits_for_pay_date() => {
                (&market.paid_on_ex_date, &market.paid_on_pay_date)
            }
            _ => (&market.paid_on_ex_date, &market.paid_on_ex_date),
        };
        Self {
            market,
            terms,
            day: 0,
            cash,
            shares: vec![0.0; market.symbols().len()],
            totals: Totals::default(),
            traded: 0.0,
            borrowing: 0.0,
            earned: vec![0.0; ex_dates.len()],
            cash_flows: Vec::new(),
            splits: &market.splits,
            ex_dates,
            payments,
        }
    }

    /// Like [`new`](Self::new), less the events before `day`, which cannot touch an empty book.
    pub fn starting_on(day: usize, market: &'a Market, cash: f64, terms: Terms) -> Self {
        let book = Self::new(market, cash, terms);
        let from_day =
            |events: &'a [(usize, usize)]| &events[events.partition_point(|event| event.0 < day)..];
        Self {
            splits: within(book.splits, day..usize::MAX),
            ex_dates: from_day(book.ex_dates),
            payments: from_day(book.payments),
            ..book
        }
    }

    /// Has a book that is still all cash keep what [`profits`](Self::profits) needs.
    pub fn track_profits(&mut self) {
        self.cash_flows = vec![0.0; self.shares.len()];
    }

    /// What each symbol has earned up to this session's close, with its dividends, fees and cost of
    /// borrowing. They add up to equity less the first cash. There are none unless they are tracked.
    pub fn profits(&self) -> impl Iterator<Item = f64> {
        self.cash_flows.iter().enumerate().map(|(symbol, cash)| cash + self.closing_value(symbol))
    }

    /// A position's value at this session's close, negative for a short one.
    pub fn closing_value(&self, symbol: usize) -> f64 {
        match self.shares[symbol] {
            0.0 => 0.0,
            shares => shares * self.price(symbol, Auction::Close),
        }
    }

    /// Takes in cash on account of a symbol, or pays it out if `amount` is negative.
    #[inline(always)]
    fn credit(&mut self, symbol: usize, amount: f64) {
        self.cash += amount;
        if let Some(flow) = self.cash_flows.get_mut(symbol) {
            *flow += amount;
        }
    }

    /// Runs a session, calling `trade` at each auction. The order is: splits, dividends earned,
    /// cash dividends, open fills, reinvestment, close fills.
    ///
    /// Days must ascend. Sessions that were skipped are run first, with no trades.
    pub fn run_session(&mut self, day: usize, trade: impl FnMut(&mut Self, Auction)) {
        while self.next_event() < day {
            self.step(self.next_event(), |_, _| {});
        }
        self.step(day, trade);
    }

    /// Runs a session that is no later than [`next_event`](Self::next_event).
    #[inline]
    pub(crate) fn step(&mut self, day: usize, mut trade: impl FnMut(&mut Self, Auction)) {
        // An ex-date changes nothing by itself, so one may have passed since the last step.
        self.earn_dividends_before(day);
        self.day = day;
        self.apply_splits();
        self.earn_dividends_before(day + 1);
        if !self.terms.dividends.reinvests() {
            self.pay_dividends();
        }
        trade(self, Auction::Open);
        if self.terms.dividends.reinvests() {
            self.pay_dividends();
        }
        trade(self, Auction::Close);
    }

    /// The next day on which cash or shares change with no trade.
    #[inline]
    pub(crate) fn next_event(&self) -> usize {
        let split = self.splits.first().map_or(usize::MAX, |split| split.day);
        split.min(self.payments.first().map_or(usize::MAX, |payment| payment.0))
    }

    #[inline]
    fn apply_splits(&mut self) {
        while let [split, later @ ..] = self.splits
            && split.day == self.day
        {
            self.splits = later;
            let exact = self.shares[split.symbol] * split.size;
            let kept = self.terms.shares.round(exact);
            // Cash in lieu of a fraction. There is none if 2.9999999999 shares were rounded to 3.
            if exact.abs() > kept.abs() {
                let price = self.market.previous_close(split.symbol, self.day);
                self.credit(split.symbol, (exact - kept) * price);
            }
            self.shares[split.symbol] = kept;
        }
    }

    #[inline]
    fn earn_dividends_before(&mut self, day: usize) {
        while let [(ex_day, index), later @ ..] = self.ex_dates
            && *ex_day < day
        {
            self.ex_dates = later;
            let dividend = &self.market.dividends[*index];
            self.earned[*index] = self.shares[dividend.symbol] * dividend.size;
        }
    }

    #[inline(always)]
    fn pay_dividends(&mut self) {
        let due = |book: &Self| match book.payments.first() {
            Some(&(day, index)) if day == book.day => {
                Some((book.market.dividends[index].symbol, book.earned[index]))
            }
            _ => None,
        };
        let mut amount = 0.0;
        while let Some((symbol, earned)) = due(self) {
            self.payments = &self.payments[1..];
            amount += earned;
            // A symbol's payments of one day are reinvested together.
            if due(self).is_none_or(|(next, _)| next != symbol) {
                self.receive(symbol, std::mem::take(&mut amount));
            }
        }
    }

    /// Takes in a dividend, or pays one out on a short position. It stays as cash in a halt.
    #[inline]
    fn receive(&mut self, symbol: usize, amount: f64) {
        self.totals.total_dividends += amount;
        if self.terms.dividends.reinvests()
            && amount > 0.0
            && let Some(price) = self.market.fill_price(symbol, self.day, Auction::Close)
        {
            let bought = self.terms.shares.round(amount / price);
            self.shares[symbol] += bought;
            if self.terms.shares == ShareMode::Whole {
                self.credit(symbol, (amount - bought * price).max(0.0));
            }
        } else {
            self.credit(symbol, amount);
        }
    }

    /// Buys `shares`, or sells if that is negative, and pays the fee. Cash and the position may go
    /// below zero.
    ///
    /// The size is rounded as the share mode says. Nothing fills in a halt or on a day with no
    /// bar, nor does an order that [`Terms::is_placed`] turns down.
    #[inline(always)]
    pub fn fill(&mut self, symbol: usize, shares: f64, price: f64) -> Option<Fill> {
        self.market.fill_price(symbol, self.day, Auction::Close)?;
        let shares = self.terms.shares.round(shares);
        let fee = self.terms.fees.on(shares, price);
        self.terms.is_placed(shares, price).then(|| {
            self.shares[symbol] += shares;
            self.credit(symbol, -(shares * price + fee));
            self.traded += shares.abs() * price;
            self.totals.trades += 1;
            self.totals.total_costs += fee;
            Fill { shares, price, fee }
        })
    }

    /// Buys `shares`, or the most that the cash above `reserve` covers, fee included.
    #[inline(always)]
    pub fn buy_with_cash(
        &mut self,
        symbol: usize,
        shares: f64,
        price: f64,
        reserve: f64,
    ) -> Option<Fill> {
        let (fees, free) = (self.terms.fees, self.cash - reserve);
        let covered = shares * price + fees.on(shares, price) <= free;
        let shares = if covered { shares } else { fees.affordable(free, price).min(shares) };
        // A short sale can always be closed, even if that takes more than all the cash.
        if shares <= -self.shares[symbol] {
            return self.fill(symbol, -self.shares[symbol], price);
        }
        let fill = self.fill(symbol, shares, price)?;
        // Only rounding can have taken it below zero.
        self.cash = self.cash.max(0.0);
        Some(fill)
    }

    /// Pays for the short positions from this session's close until `day`, at a yearly `rate` on
    /// their value. It accrues on calendar days.
    pub fn pay_for_borrowing(&mut self, rate: f64, day: usize) {
        let dates = self.market.dates();
        let days = dates[day].duration_since(dates[self.day]).as_hours() / 24;
        let fee_on = |value: f64| value * rate * days as f64 / 365.0;
        for symbol in 0..self.cash_flows.len() {
            self.cash_flows[symbol] += fee_on(self.closing_value(symbol).min(0.0));
        }
        let fee = fee_on(self.short_value(Auction::Close));
        self.cash -= fee;
        self.borrowing += fee;
        self.totals.total_costs += fee;
    }

    /// Settles a position at `price`, as when its security is delisted. It is no trade and has no
    /// fee.
    pub fn close_out(&mut self, symbol: usize, price: f64) {
        let shares = std::mem::take(&mut self.shares[symbol]);
        self.credit(symbol, shares * price);
    }

    /// The cash, which includes the proceeds of short sales.
    #[inline]
    pub fn cash(&self) -> f64 {
        self.cash
    }

    /// The shares held, negative for a short position.
    #[inline]
    pub fn shares(&self, symbol: usize) -> f64 {
        self.shares[symbol]
    }

    /// Cash plus positions at an auction of the current session. A position with no price at that
    /// auction counts at its last close.
    #[inline]
    pub fn equity(&self, auction: Auction) -> f64 {
        let add = |equity, (symbol, shares)| equity + shares * self.price(symbol, auction);
        self.positions().fold(self.cash, add)
    }

    /// What it would cost to close every short position at an auction of the current session.
    #[inline]
    pub(crate) fn short_value(&self, auction: Auction) -> f64 {
        let short = self.positions().filter(|(_, shares)| *shares < 0.0);
        short.fold(0.0, |value, (symbol, shares)| value - shares * self.price(symbol, auction))
    }

    /// What a share is worth at an auction of the current session.
    #[inline]
    pub fn price(&self, symbol: usize, auction: Auction) -> f64 {
        self.market.value(symbol, self.day, auction)
    }

    /// Each symbol that is held, with its shares.
    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = (usize, f64)> {
        self.shares.iter().copied().enumerate().filter(|(_, shares)| *shares != 0.0)
    }

    /// Writes what [`equity`](Self::equity) gives, to the bit, at the closes of `days` if the book
    /// stays as it is.
    #[inline]
    pub(crate) fn value_into(&self, curve: &mut [f64], days: Range<usize>) {
        valuation::value_into(curve, self.market, days, self.cash, &self.shares);
    }

    pub fn day_end(&self) -> DayEnd {
        let (equity, short) = (self.equity(Auction::Close), self.short_value(Auction::Close));
        let Self { traded, borrowing, totals, .. } = *self;
        DayEnd { equity, long: equity - self.cash + short, short, traded, borrowing, totals }
    }

    pub fn terms(&self) -> Terms {
        self.terms
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }
}
