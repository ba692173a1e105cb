//! One cell's portfolio, kept up to the last close before its next decision.

use jiff::civil::Date;
use pit_ledger::{Auction, Book, Fill, Statistics};
use pit_world::{
    KnownPrices, OrderOutcome, OrderReport, Position, SESSIONS_UNTIL_DELISTED, Statement,
};

use super::orders::{PlacedOrder, rebalance};
use super::rank_ic::Correlations;
use super::targets::Targets;
use super::{Journal, MarketData, PortfolioScore};
use crate::Spec;
use crate::decision::{Decision, DecisionKind};
use crate::scoring::{Fate, NoReturn, Score};

const MOST_UNKNOWN_NAMED: usize = 10;

#[derive(Clone)]
pub(crate) struct Holdings<'a> {
    data: &'a MarketData,
    spec: &'a Spec,
    book: Book<'a>,
    /// The market's day of the first close.
    first_day: usize,
    /// Equity at each close so far.
    equity: Vec<f64>,
    decisions: usize,
    last_orders: Vec<PlacedOrder>,
    last_refused: Vec<(String, OrderOutcome)>,
    correlations: Correlations,
    no_return: Option<NoReturn>,
    score: PortfolioScore,
}

impl<'a> Holdings<'a> {
    pub(crate) fn new(data: &'a MarketData, spec: &'a Spec) -> Self {
        let (config, first_day) = (&spec.config, data.days(spec.window).start);
        let book = Book::starting_on(
            first_day,
            &data.prices.market,
            config.initial_capital,
            config.terms(),
        );
        let (equity, decisions, last_orders, last_refused, correlations, no_return, score) =
            Default::default();
        let mut holdings = Self {
            data,
            spec,
            book,
            first_day,
            equity,
            decisions,
            last_orders,
            last_refused,
            correlations,
            no_return,
            score,
        };
        holdings.advance();
        holdings
    }

    pub(crate) fn keep_journal(&mut self) {
        self.score.journal = Some(Journal::default());
    }

    /// Carries out this session's decision, and runs on to the next.
    pub(crate) fn trade(&mut self, decision: &Decision, prices: KnownPrices) {
        let date = self.spec.sessions.days[self.decisions];
        let targets = match decision {
            Decision::Weights(weights) => Some(Targets::of_weights(weights, prices, &self.book)),
            Decision::Scores(scores) => Some(Targets::of_scores(scores, prices)),
            Decision::Keep | Decision::Picks(_) => None,
        };
        self.last_orders.clear();
        self.last_refused.clear();
        if let Some(Targets { mut weights, scores, refused }) = targets {
            self.correlations.add(&self.data.prices, date, &scores);
            self.book
                .positions()
                .for_each(|(security, _)| _ = weights.entry(security).or_insert(Some(0.0)));
            let wanted =
                weights.into_iter().filter_map(|(security, weight)| Some((security, weight?)));
            self.place(date, wanted);
            self.last_refused = refused;
            self.count_orders();
        }
        self.decisions += 1;
        self.advance();
    }

    fn place(&mut self, date: Date, wanted: impl Iterator<Item = (usize, f64)>) {
        let mut targets = Vec::new();
        for (security, weight) in wanted.filter(|it| it.1 != 0.0 || self.book.shares(it.0) != 0.0) {
            match self.data.prices.entry(security, date) {
                Ok(_) => targets.push((security, weight)),
                Err(Fate::Halted) => self.last_orders.push((security, OrderOutcome::Halted, None)),
                Err(_) => self.last_orders.push((security, OrderOutcome::NoBar, None)),
            }
        }
        if !targets.is_empty() {
            self.run_day(&targets);
        }
    }

    fn count_orders(&mut self) {
        let score = &mut self.score;
        for outcome in
            self.last_orders.iter().map(|it| it.1).chain(self.last_refused.iter().map(|it| it.1))
        {
            *score.orders.entry(outcome).or_default() += 1;
        }
        for (name, _) in self.last_refused.iter().filter(|it| it.1 == OrderOutcome::UnknownSymbol) {
            if score.unknown_symbols.len() < MOST_UNKNOWN_NAMED {
                score.unknown_symbols.insert(name.clone());
            }
        }
    }

    /// Runs every day before the next decision or, after the last, to the end of the window.
    fn advance(&mut self) {
        let next = self.spec.sessions.days.get(self.decisions).copied();
        let is_due =
            |date: &&Date| next.map_or(**date <= self.spec.window.end, |next| **date < next);
        while self.dates().get(self.next_day()).filter(is_due).is_some() {
            self.run_day(&[]);
        }
        next.into_iter().for_each(|date| self.settle_ended_before(date));
    }

    fn run_day(&mut self, targets: &[(usize, f64)]) {
        let (day, prices) = (self.next_day(), &self.data.prices);
        let date = self.dates()[day];
        self.settle_ended_before(date);
        self.book.pay_for_borrowing(self.spec.config.costs.borrow_rate, day);
        let orders = &mut self.last_orders;
        let earlier = orders.len();
        self.book.run_session(day, |book, auction| {
            if auction == prices.auction && !targets.is_empty() {
                rebalance(book, auction, targets, orders);
            }
        });
        let recent = (day + 1).saturating_sub(SESSIONS_UNTIL_DELISTED)..=day;
        self.settle(|security| {
            recent.clone().rev().all(|day| prices.market.bar(security, day).is_none())
        });

        let equity = self.book.equity(Auction::Close);
        self.equity.push(equity);
        if let Some(Journal { trades, positions }) = &mut self.score.journal {
            trades.extend(
                self.last_orders[earlier..].iter().filter_map(|it| Some((date, it.0, it.2?))),
            );
            let position = |(it, shares)| (date, it, [shares, prices.market.mark(it, day), equity]);
            positions.extend(self.book.positions().map(position));
        }
    }

    fn settle_ended_before(&mut self, date: Date) {
        let ends = &self.data.ends;
        self.settle(|security| ends[security].is_some_and(|end| end < date));
    }

    /// Books the delisting of each position that `has_ended`, from its last close.
    fn settle(&mut self, has_ended: impl Fn(usize) -> bool) {
        let (prices, day) = (&self.data.prices, self.next_day().saturating_sub(1));
        let ended: Vec<usize> =
            self.book.positions().map(|it| it.0).filter(|it| has_ended(*it)).collect();
        for security in ended {
            // A security's own return is that of its last bar, so it would tell the future at a pause.
            let declared = match prices.market.last_day(security) <= day {
                true => prices.delisting_return(security),
                false => self.spec.config.delisting_return,
            };
            if declared.is_none() && self.no_return.is_none() {
                // The cell has no return. It goes on, so that the agent notices nothing.
                let last_day = (0..=day).rev().find_map(|day| prices.market.bar(security, day));
                let last_day = last_day.map_or(self.dates()[day], |bar| bar.date);
                let symbol = self.data.bars.ticker(security, last_day).to_owned();
                self.no_return = Some(NoReturn::UnpricedDelisting { symbol, last_day });
            }
            let last_close = self.book.price(security, Auction::Close);
            self.book.close_out(security, last_close * (1.0 + declared.unwrap_or(0.0)));
        }
    }

    /// Equity at the last knowable close or, after the last decision, at the last of all.
    pub(crate) fn equity(&self) -> f64 {
        self.book.equity(Auction::Close)
    }

    /// The book as the agent may know it at this decision, on today's shares.
    pub(crate) fn statement(&self, prices: KnownPrices) -> Statement {
        let (equity, today) = (self.equity(), self.spec.sessions.days[self.decisions]);
        let valued_on = self.next_day().checked_sub(1).map(|day| self.dates()[day]);
        let position = |(security, shares): (usize, f64)| {
            let value = shares * self.book.price(security, Auction::Close);
            Position {
                symbol: self.data.bars.ticker(security, today).to_owned(),
                shares: shares * prices.split_since(security, valued_on.unwrap_or(today)),
                value,
                weight: (equity > 0.0).then_some(value / equity),
            }
        };
        let mut positions: Vec<_> = self.book.positions().map(position).collect();
        positions.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        let orders = self.last_orders(|_| true);
        Statement { valued_on, equity, cash: self.book.cash(), positions, orders }.rounded()
    }

    /// The orders of the last decision whose outcome `is_wanted`, under the tickers of its day.
    pub(crate) fn last_orders(&self, is_wanted: impl Fn(OrderOutcome) -> bool) -> Vec<OrderReport> {
        let date = self.spec.sessions.days[self.decisions.saturating_sub(1)];
        let placed = self.last_orders.iter().filter(|it| is_wanted(it.1));
        let placed = placed.map(|&(security, outcome, fill)| {
            (self.data.bars.ticker(security, date), outcome, fill)
        });
        let refused = self.last_refused.iter().filter(|it| is_wanted(it.1));
        let all = placed.chain(refused.map(|(name, outcome)| (name.as_str(), *outcome, None)));
        let report = |(symbol, outcome, fill): (&str, _, Option<Fill>)| OrderReport {
            symbol: symbol.to_owned(),
            outcome,
            shares: fill.map_or(0.0, |fill| fill.shares),
            price: fill.map(|fill| fill.price),
            fee: fill.map_or(0.0, |fill| fill.fee),
        };
        let mut reports: Vec<_> = all.map(report).collect();
        reports.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        reports
    }

    /// Nothing is sold at the end.
    pub(crate) fn close(self) -> Score {
        let (dates, benchmark_return) =
            (&self.dates()[self.first_day..self.next_day()], self.benchmark_return());
        let Self { spec, book, equity, no_return, mut score, .. } = self;
        if spec.config.decision == DecisionKind::Scores {
            score.rank_ic = self.correlations.summary();
        }
        let statistics =
            Statistics::new(spec.config.initial_capital, dates, &equity, book.totals());
        Score {
            statistics: no_return.is_none().then_some(statistics),
            equity: dates.iter().copied().zip(equity).filter(|_| no_return.is_none()).collect(),
            trades: book.totals().trades,
            picks: Vec::new(),
            portfolio: Some(score),
            benchmark_return,
            no_return,
        }
    }

    /// From the first fill to the last close; `None` if it has no bar then.
    fn benchmark_return(&self) -> Option<f64> {
        let (prices, security, last) =
            (&self.data.prices, self.data.benchmark?, self.next_day() - 1);
        let entry =
            self.spec.sessions.days.iter().find_map(|date| prices.entry(security, *date).ok())?;
        Some(prices.gain(entry, last, prices.market.bar(security, last)?.close))
    }

    fn dates(&self) -> &'a [Date] {
        self.data.prices.market.dates()
    }

    fn next_day(&self) -> usize {
        self.first_day + self.equity.len()
    }
}
