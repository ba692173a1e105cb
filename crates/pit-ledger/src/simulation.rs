//! A policy set against a market: its sessions, its rebalances, and the loop that runs them.

use std::ops::Range;

use jiff::Span;
use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::prices::no_prices;
use pit_input::table::quote;

use crate::market::BLOCK;
use crate::menu::every;
use crate::{
    Assumptions, Auction, Book, DividendTreatment, ExecutionTiming, Fees, Fill, HolidayRule,
    Market, Policy, Rebalance, RebalanceDay, Statistics, Terms,
};

/// The part of a backtest that no assumption changes, so that a sweep prepares it once.
pub(crate) struct Simulation<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) market: &'a Market,
    pub(crate) days: Range<usize>,
    /// Each symbol with its weight, in order of symbol.
    pub(crate) targets: Vec<(usize, f64)>,
    /// The days on which a rebalance is decided, under each holiday rule.
    decisions: Vec<Vec<usize>>,
}

impl<'a> Simulation<'a> {
    pub(crate) fn new(policy: &'a Policy, market: &'a Market) -> Result<Self> {
        policy.check()?;
        let mut targets = Vec::new();
        for (name, weight) in &policy.targets {
            let symbol = market.symbol(name).ok_or_else(|| no_prices(name, market.symbols()))?;
            targets.push((symbol, *weight));
        }
        targets.sort_by_key(|target| target.0);
        if let Some([(twice, _), _]) = targets.array_windows().find(|[a, b]| a.0 == b.0) {
            let symbol = quote(&market.symbols()[*twice]);
            return Err(Error::new(format!("`targets` names {symbol} twice")));
        }
        let is_held = |symbol| targets.binary_search_by_key(&symbol, |it| it.0).is_ok();
        market.inspection.check_rows_at(Auction::Close, policy.start..=policy.end, is_held)?;
        let dates = market.dates();
        let days = dates.partition_point(|date| *date < policy.start)
            ..dates.partition_point(|date| *date <= policy.end);
        if days.is_empty() {
            let (start, end, last) = (policy.start, policy.end, dates[dates.len() - 1]);
            return Err(Error::new(format!("the prices have no session from {start} to {end}"))
                .hint(format!("they run from {} to {last}", dates[0])));
        }
        let due = due_dates(policy, dates[days.start], dates[days.end - 1]);
        let due: Vec<_> = due.map(|date| dates.binary_search(&date)).collect();
        let decisions = every().map(|rule| decisions(days.start, &due, rule));
        let simulation = Self { policy, market, decisions: decisions.collect(), days, targets };
        simulation.check_sessions()?;
        Ok(simulation)
    }

    pub(crate) fn dates(&self) -> &'a [Date] {
        &self.market.dates()[self.days.clone()]
    }

    fn check_sessions(&self) -> Result<()> {
        let Some((symbol, date)) = self.first_gap(Auction::Close) else { return Ok(()) };
        Err(Error::new(format!("{symbol} has no price on {date}, which is a session")).hint(
            "add the missing prices, or move the policy's start or end; gaps are never filled in",
        ))
    }

    /// Refuses assumptions that the data cannot support.
    pub(crate) fn check(&self, assumptions: Assumptions) -> Result<()> {
        self.check_dividends(assumptions.dividend_treatment)?;
        self.check_timing(assumptions.execution_timing)
    }

    /// Refuses a timing whose prices are not there.
    pub(crate) fn check_timing(&self, timing: ExecutionTiming) -> Result<()> {
        if timing != ExecutionTiming::NextOpen {
            return Ok(());
        }
        let dates = self.policy.start..=self.policy.end;
        self.market.inspection.check_rows_at(Auction::Open, dates, |symbol| self.holds(symbol))?;
        match self.first_gap(Auction::Open) {
            None => Ok(()),
            Some((symbol, date)) => Err(Error::new(format!(
                "`next_open` needs opening prices, and {symbol} has none on {date}"
            ))
            .hint("give prices with an `open` column, or fill at a close")),
        }
    }

    pub(crate) fn check_dividends(&self, treatment: DividendTreatment) -> Result<()> {
        self.market.check_dividends_of(treatment, self.days.clone(), |symbol| self.holds(symbol))
    }

    pub(crate) fn holds(&self, symbol: usize) -> bool {
        self.targets.binary_search_by_key(&symbol, |target| target.0).is_ok()
    }

    fn first_gap(&self, auction: Auction) -> Option<(String, Date)> {
        self.targets.iter().find_map(|&(symbol, _)| {
            let day = self.market.first_gap(symbol, self.days.clone(), auction)?;
            Some((quote(&self.market.symbols()[symbol]), self.market.dates()[day]))
        })
    }

    /// Whether a rebalance fills on `day`.
    pub(crate) fn fills_on(&self, day: usize, assumptions: Assumptions) -> bool {
        let decided = day.checked_sub(delay_and_auction(assumptions.execution_timing).0);
        let decisions = &self.decisions[assumptions.holiday_rule as usize];
        decided.is_some_and(|day| decisions.binary_search(&day).is_ok())
    }

    /// The length of the buffer for [`run`](Self::run): one number a session, and padding.
    pub(crate) fn curve_room(&self) -> usize {
        self.days.len() + BLOCK
    }

    /// Writes the equity at each close to the start of `curve`, and gives its statistics.
    /// `on_fill` is told each day, symbol and fill.
    ///
    /// The book is stepped only on days when something happens to it, and valued in blocks between.
    pub(crate) fn run(
        &self,
        assumptions: Assumptions,
        curve: &mut [f64],
        mut on_fill: impl FnMut(usize, usize, Fill),
    ) -> Statistics {
        let (delay, fill_auction) = delay_and_auction(assumptions.execution_timing);
        let terms = Terms {
            dividends: assumptions.dividend_treatment,
            shares: assumptions.share_mode,
            fees: Fees::new(assumptions.cost_model, &self.policy.costs),
        };
        let capital = self.policy.initial_capital;
        let mut book = Book::starting_on(self.days.start, self.market, capital, terms);
        let mut fills = self.decisions[assumptions.holiday_rule as usize].iter().map(|d| d + delay);
        let mut next_fill = fills.next().unwrap_or(usize::MAX);
        let mut orders = Vec::with_capacity(self.targets.len());

        let mut day = self.days.start;
        while day < self.days.end {
            if day == next_fill {
                book.step(day, |book, auction| {
                    if auction == fill_auction {
                        book.rebalance(auction, &self.targets, &mut orders, |order, fill| {
                            fill.into_iter().for_each(|fill| on_fill(day, order.symbol, fill));
                        });
                    }
                });
                next_fill = fills.next().unwrap_or(usize::MAX);
            } else {
                book.step(day, |_, _| {});
            }
            let next = book.next_event().min(next_fill).min(self.days.end);
            book.value_into(&mut curve[day - self.days.start..], day..next);
            day = next;
        }
        Statistics::new(capital, self.dates(), &curve[..self.days.len()], book.totals())
    }
}

/// The sessions from a decision to its fill, and the auction at which it fills.
fn delay_and_auction(timing: ExecutionTiming) -> (usize, Auction) {
    match timing {
        ExecutionTiming::SameClose => (0, Auction::Close),
        ExecutionTiming::NextOpen => (1, Auction::Open),
        ExecutionTiming::NextClose => (1, Auction::Close),
    }
}

/// The first or last calendar day of each period, after the first session and up to the last.
fn due_dates(policy: &Policy, first: Date, last: Date) -> impl Iterator<Item = Date> {
    let months = match policy.rebalance {
        Rebalance::Monthly => Some(1),
        Rebalance::Quarterly => Some(3),
        Rebalance::Annual => Some(12),
        Rebalance::Never => None,
    };
    let period = Span::new().months(months.unwrap_or(0));
    let new_year = months.map(|_| first.first_of_year());
    std::iter::successors(new_year, move |start| start.checked_add(period).ok())
        .filter_map(move |start| match policy.rebalance_day {
            RebalanceDay::First => Some(start),
            RebalanceDay::Last => start.yesterday().ok(),
        })
        .skip_while(move |date| *date <= first)
        .take_while(move |date| *date <= last)
}

/// `due` holds each due date's day or, where it is no session, the day after it as an `Err`.
fn decisions(first_day: usize, due: &[Result<usize, usize>], rule: HolidayRule) -> Vec<usize> {
    let moved = due.iter().filter_map(|due| match (*due, rule) {
        (Ok(day), _) | (Err(day), HolidayRule::NextSession) => Some(day),
        (Err(day), HolidayRule::PreviousSession) => Some(day - 1),
        (Err(_), HolidayRule::Skip) => None,
    });
    let mut days: Vec<usize> = std::iter::once(first_day).chain(moved).collect();
    days.dedup();
    days
}
