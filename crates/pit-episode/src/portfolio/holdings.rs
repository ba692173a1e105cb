//! One cell's portfolio, kept up to the last close before its next decision.

use std::sync::Arc;

use jiff::civil::Date;
use pit_ledger::{Auction, Fill};
use pit_release::Arm;
use pit_world::{Guise, KnownPrices, OrderOutcome, OrderReport, Position, Statement};

use super::orders::PlacedOrder;
use super::rebalancer::{Delisting, Rebalancer, Weights};
use super::targets::Targets;
use super::{MarketData, PortfolioScore};
use crate::Spec;
use crate::decision::Decision;
use crate::scoring::artefact::{Artefact, EntryCount};
use crate::scoring::{Journal, NoReturn, Score};

const MOST_UNKNOWN_NAMED: usize = 10;

#[derive(Clone)]
pub(crate) struct Holdings<'a> {
    data: &'a MarketData,
    spec: &'a Spec,
    guise: Guise<'a>,
    ledger: Rebalancer<'a>,
    /// In the `decoy` arm, the same decisions at the false prices. The agent sees only this book.
    false_ledger: Option<Rebalancer<'a>>,
    decisions: usize,
    /// Every decision's targets, to trade them again under another assumption.
    targets: Vec<(Date, Arc<PackedWeights>)>,
    /// As the agent is told of them.
    last_orders: Vec<PlacedOrder>,
    last_refused: Vec<(String, OrderOutcome)>,
    entries: EntryCount,
    score: PortfolioScore,
}

/// [`Weights`] in half the room, with NaN to keep a position's shares.
struct PackedWeights {
    securities: Box<[u32]>,
    weights: Box<[f64]>,
}

impl PackedWeights {
    fn new(all: &Weights) -> Self {
        Self {
            securities: all.iter().map(|it| it.0 as u32).collect(),
            weights: all.iter().map(|it| it.1.unwrap_or(f64::NAN)).collect(),
        }
    }

    fn unpack(&self) -> Box<Weights> {
        let weights = self.weights.iter().map(|weight| Some(*weight).filter(|it| !it.is_nan()));
        self.securities.iter().map(|security| *security as usize).zip(weights).collect()
    }
}

impl<'a> Holdings<'a> {
    pub(crate) fn new(data: &'a MarketData, spec: &'a Spec, arm: &str, guise: Guise<'a>) -> Self {
        let decoy = data.decoy.as_ref().filter(|_| arm == Arm::DECOY);
        let (ledger, false_ledger) =
            (data.ledger(spec), decoy.map(|it| data.ledger_at(&it.prices, spec)));
        let (decisions, targets, last_orders, last_refused, entries, score) = Default::default();
        let mut holdings = Self {
            data,
            spec,
            guise,
            ledger,
            false_ledger,
            decisions,
            targets,
            last_orders,
            last_refused,
            entries,
            score,
        };
        holdings.run_to_next_decision();
        holdings
    }

    pub(crate) fn keep_journal(&mut self) {
        let (ledger, mut journal) = (&mut self.ledger, Journal::default());
        // The days before the first decision have been run already, all in cash.
        for (date, close) in ledger.dates().iter().zip(&ledger.days) {
            journal.add_close(*date, close.equity, &ledger.book);
        }
        ledger.book.track_profits();
        ledger.journal = Some(journal);
    }

    pub(crate) fn journal(&mut self) -> Option<&mut Journal> {
        self.ledger.journal.as_mut()
    }

    /// Carries out this session's decision, and runs on to the next or to the end of the window.
    /// It says whether the decision asked for any position that could be had.
    pub(crate) fn trade(&mut self, decision: &Decision, prices: KnownPrices) -> bool {
        let date = self.spec.sessions.days[self.decisions];
        let targets = match decision {
            Decision::Weights(weights) => {
                Some(Targets::of_weights(weights, prices, &self.shown_ledger().book))
            }
            Decision::Scores(scores) => Some(Targets::of_scores(scores, prices)),
            Decision::Keep | Decision::Picks(_) => None,
        };
        (self.last_orders, self.last_refused) = Default::default();
        let mut is_active = false;
        if let Some(Targets { weights, scores, refused }) = targets {
            self.score.correlations.add(&self.data.prices, date, &scores);
            let weights: Vec<_> = weights.into_iter().filter(|it| it.1 != Some(0.0)).collect();
            (self.last_orders, self.last_refused) = (self.ledger.trade(date, &weights), refused);
            self.count_orders(date);
            if let Some(ledger) = &mut self.false_ledger {
                self.last_orders = ledger.trade(date, &weights);
            }
            is_active = weights.iter().any(|(_, weight)| weight.is_some());
            self.targets.push((date, Arc::new(PackedWeights::new(&weights))));
        }
        self.decisions += 1;
        self.run_to_next_decision();
        is_active
    }

    fn run_to_next_decision(&mut self) {
        for ledger in self.false_ledger.iter_mut().chain([&mut self.ledger]) {
            match self.spec.sessions.days.get(self.decisions) {
                Some(next) => ledger.run_until(*next),
                None => ledger.run_through(self.spec.window.end),
            }
        }
    }

    fn shown_ledger(&self) -> &Rebalancer<'a> {
        self.false_ledger.as_ref().unwrap_or(&self.ledger)
    }

    fn count_orders(&mut self, date: Date) {
        let (score, prices) = (&mut self.score, &self.data.prices);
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
        for (security, ..) in self.last_orders.iter().filter(|order| order.2.is_some()) {
            self.entries
                .add(prices.entry(*security, date).is_ok_and(|entry| prices.is_stale(entry)));
        }
    }

    /// The equity that the agent is shown: at the last knowable close or, at the end, the last of all.
    pub(crate) fn equity(&self) -> f64 {
        self.shown_ledger().book.equity(Auction::Close)
    }

    /// The book as the agent may know it at this decision, on today's shares.
    pub(crate) fn statement(&self, prices: KnownPrices) -> Statement {
        let (equity, today) = (self.equity(), self.spec.sessions.days[self.decisions]);
        let valued_on = self.ledger.last_day().map(|day| self.data.prices.market.dates()[day]);
        let book = &self.shown_ledger().book;
        let position = |(security, shares): (usize, f64)| {
            let value = shares * book.price(security, Auction::Close);
            Position {
                symbol: self.guise.symbol(security, today).to_owned(),
                shares: shares * prices.divisor(security, valued_on.unwrap_or(today)),
                value,
                weight: (equity > 0.0).then_some(value / equity),
            }
        };
        let mut positions: Vec<_> = book.positions().map(position).collect();
        positions.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        let orders = self.last_orders(|_| true);
        let valued_on = valued_on.map(|day| self.guise.shift.date(day));
        Statement { valued_on, equity, cash: book.cash(), positions, orders }.rounded()
    }

    /// The orders of the last decision whose outcome `is_wanted`, under the tickers of its day.
    pub(crate) fn last_orders(&self, is_wanted: impl Fn(OrderOutcome) -> bool) -> Vec<OrderReport> {
        let date = self.spec.sessions.days[self.decisions.saturating_sub(1)];
        let placed = self.last_orders.iter().filter(|it| is_wanted(it.1));
        let placed = placed.map(|&(security, outcome, fill)| {
            let factor = self.guise.price_factor(security, date);
            let fill =
                fill.map(|it| Fill { shares: it.shares / factor, price: it.price * factor, ..it });
            (self.guise.symbol(security, date), outcome, fill)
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
        let delistings =
            Artefact::of_delistings(self.ledger.delistings.len(), |it| self.total_return_at(it));
        let artefacts = delistings.into_iter().chain(self.entries.artefact()).collect();
        let (benchmark_return, dates) = (self.benchmark_return(), self.ledger.dates());
        let Self { data, spec, ledger, score, .. } = self;
        let unpriced = ledger.delistings.iter().find(|delisting| !delisting.is_declared);
        let no_return =
            unpriced.map(|&Delisting { security, last_day, .. }| NoReturn::UnpricedDelisting {
                symbol: data.bars.ticker(security, last_day).to_owned(),
                last_day,
            });
        let portfolio = Some(score);
        let score = Score::of(spec.config.initial_capital, dates, ledger.days, no_return);
        Score { benchmark_return, artefacts, portfolio, ..score }
    }

    /// That of the same targets, had every delisting had this return.
    fn total_return_at(&self, delisting_return: f64) -> f64 {
        let mut ledger = self.data.ledger(self.spec);
        ledger.delisting_return = Some(delisting_return);
        self.targets
            .iter()
            .for_each(|(date, weights)| drop(ledger.trade(*date, &weights.unpack())));
        ledger.run_through(self.spec.window.end);
        ledger.book.equity(Auction::Close) / self.spec.config.initial_capital - 1.0
    }

    /// From the first fill to the last close; `None` if it has no bar then.
    fn benchmark_return(&self) -> Option<f64> {
        let (prices, security, last) =
            (&self.data.prices, self.data.benchmark?, self.ledger.last_day()?);
        let entry =
            self.spec.sessions.days.iter().find_map(|date| prices.entry(security, *date).ok())?;
        Some(prices.gain(entry, last, prices.market.bar(security, last)?.close))
    }
}
