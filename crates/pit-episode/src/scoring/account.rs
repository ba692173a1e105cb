//! One cell's book, kept up to its latest decision.

use std::ops::Range;

use jiff::civil::Date;
use pit_base::Result;
use pit_ledger::Statistics;

use super::lots::{Candidate, Portfolio};
use super::prices::Holding;
use super::{Fate, NoReturn, Outcome, Scope, Score, Scorer, Trade};
use crate::decision::Choice;

/// Trades a cell's picks, one session after another.
#[derive(Clone)]
pub struct Account<'a> {
    scorer: &'a Scorer,
    scope: Scope<'a>,
    /// The market's days that every cell of the run covers.
    span: Range<usize>,
    portfolio: Portfolio<'a>,
    sessions_traded: usize,
    /// Equity at the close of each day of `span` that has been run.
    equity: Vec<f64>,
    picks: Vec<Outcome>,
}

impl<'a> Account<'a> {
    pub fn new(scorer: &'a Scorer, scope: Scope<'a>) -> Result<Self> {
        let (span, portfolio) =
            (scorer.span(scope)?, Portfolio::new(&scorer.prices, &scorer.config));
        let (equity, picks) = Default::default();
        Ok(Self { scorer, scope, span, portfolio, sessions_traded: 0, equity, picks })
    }

    /// Enters the next session's picks at its open.
    pub fn trade(&mut self, choices: &[Choice]) {
        let (scorer, session) = (self.scorer, self.scope.sessions[self.sessions_traded]);
        self.sessions_traded += 1;
        let plans = scorer.plan(self.scope.rows, session, choices);
        let candidates: Vec<Candidate> = (choices.iter().zip(&plans))
            .filter_map(|(choice, plan)| {
                Some(Candidate { holding: plan.ok()?, weight: choice.side.sign() * choice.weight })
            })
            .collect();
        while self.next_date().is_some_and(|date| date < session) {
            self.run_day(&[]);
        }
        // A session that has no bars has no candidates either.
        let has_bars = self.next_date() == Some(session);
        let mut sizes = has_bars.then(|| self.run_day(&candidates)).into_iter().flatten();

        let outcome = |(&choice, plan): (&Choice, Result<Holding, Fate>)| {
            let sized =
                plan.and_then(|holding| Ok((holding, sizes.next().expect("each has a size")?)));
            let trade = sized.ok().map(|(holding, shares)| Trade {
                shares,
                entry_price: holding.entry.price,
                exit_date: scorer.prices.market.dates()[holding.exit_day],
                exit_price: holding.exit_price,
                gain: holding.gain.map(|gain| choice.side.sign() * gain),
            });
            let listing =
                choice.row.and_then(|row| scorer.listing(self.scope.rows.row(row), session));
            let fate = sized.map_or_else(|fate| fate, |(holding, _)| holding.fate);
            Outcome {
                session,
                choice,
                symbol: listing.map(|it| it.spell.symbol.clone()),
                fate,
                trade,
            }
        };
        self.picks.extend(choices.iter().zip(plans).map(outcome));
    }

    /// Equity as it can be known at the next decision. After the last, it is the final equity.
    pub(crate) fn knowable_equity(&self) -> f64 {
        let mut ahead = self.clone_book();
        let until = self.scope.sessions.get(self.sessions_traded).copied();
        while ahead.next_date().is_some_and(|date| until.is_none_or(|until| date < until)) {
            ahead.run_day(&[]);
        }
        let day = (ahead.span.start + ahead.equity.len()).saturating_sub(1);
        until.map_or(ahead.portfolio.equity(), |_| ahead.portfolio.knowable_equity(day))
    }

    fn clone_book(&self) -> Self {
        let (span, portfolio, equity) =
            (self.span.clone(), self.portfolio.clone(), self.equity.clone());
        Self { span, portfolio, equity, picks: Vec::new(), ..*self }
    }

    /// Runs on until every holding has ended, or the bars have.
    pub fn close(mut self) -> Score {
        while self.next_date().is_some() {
            self.run_day(&[]);
        }
        let Self { scorer, span, portfolio, equity, picks, .. } = self;
        let dates = &scorer.prices.market.dates()[span.start..][..equity.len()];
        let (no_return, totals) = (unpriced_delisting(&picks), portfolio.totals());
        let statistics = (no_return.is_none())
            .then(|| Statistics::new(scorer.config.initial_capital, dates, &equity, totals));
        // What is still held counts at the last close, and so then does the benchmark.
        let days = span.len().max(equity.len() + usize::from(portfolio.holds_anything())) - 1;
        Score {
            equity: dates.iter().copied().zip(equity).filter(|_| no_return.is_none()).collect(),
            benchmark_return: scorer.benchmark_return(dates[0], days),
            trades: totals.trades,
            statistics,
            no_return,
            picks,
            portfolio: None,
        }
    }

    /// The next day to run. Past the span there is one only while something is still held.
    fn next_date(&self) -> Option<Date> {
        let day = self.span.start + self.equity.len();
        let date = self.scorer.prices.market.dates().get(day).copied();
        date.filter(|_| day < self.span.end || self.portfolio.holds_anything())
    }

    fn run_day(&mut self, candidates: &[Candidate]) -> Vec<Result<f64, Fate>> {
        let sizes = self.portfolio.run_day(self.span.start + self.equity.len(), candidates);
        self.equity.push(self.portfolio.equity());
        sizes
    }
}

fn unpriced_delisting(picks: &[Outcome]) -> Option<NoReturn> {
    picks.iter().find_map(|pick| {
        let last_day = pick.trade.filter(|trade| trade.exit_price.is_none())?.exit_date;
        Some(NoReturn::UnpricedDelisting { symbol: pick.symbol.clone()?, last_day })
    })
}
