//! One cell's book, kept up to its latest decision.

use std::ops::Range;

use jiff::civil::Date;
use pit_base::Result;
use pit_ledger::DayEnd;

use super::artefact::{Artefact, EntryCount};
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
    /// The close of each day of `span` that has been run.
    days: Vec<DayEnd>,
    picks: Vec<Outcome>,
    entries: EntryCount,
    what_if: Option<WhatIf>,
}

/// Another assumption, under which the same picks are traded again.
#[derive(Clone, Copy)]
enum WhatIf {
    DelistingReturn(f64),
    UnpricedPicksStayInCash,
}

impl<'a> Account<'a> {
    pub fn new(scorer: &'a Scorer, scope: Scope<'a>) -> Result<Self> {
        let (span, portfolio) =
            (scorer.span(scope)?, Portfolio::new(&scorer.prices, &scorer.config));
        let (days, picks, entries) = Default::default();
        Ok(Self {
            scorer,
            scope,
            span,
            portfolio,
            sessions_traded: 0,
            days,
            picks,
            entries,
            what_if: None,
        })
    }

    /// Enters the next session's picks at its open.
    pub fn trade(&mut self, choices: &[Choice]) {
        let (scorer, session) = (self.scorer, self.scope.sessions[self.sessions_traded]);
        self.sessions_traded += 1;
        let (mut plans, mut idle_weight) = (scorer.plan(self.scope.rows, session, choices), 0.0);
        for (choice, plan) in choices.iter().zip(&mut plans) {
            match (self.what_if, plan) {
                (Some(WhatIf::DelistingReturn(it)), Ok(holding)) => {
                    *holding = scorer.prices.delisted_at(*holding, it)
                }
                (Some(WhatIf::UnpricedPicksStayInCash), Err(fate)) if fate.is_unpriced() => {
                    idle_weight += choice.weight
                }
                _ => {}
            }
        }
        let candidates: Vec<Candidate> = (choices.iter().zip(&plans))
            .filter_map(|(choice, plan)| {
                Some(Candidate { holding: plan.ok()?, weight: choice.side.sign() * choice.weight })
            })
            .collect();
        while self.next_date().is_some_and(|date| date < session) {
            self.run_day(&[], 0.0);
        }
        // A session that has no bars has no candidates either.
        let has_bars = self.next_date() == Some(session);
        let mut sizes =
            has_bars.then(|| self.run_day(&candidates, idle_weight)).into_iter().flatten();

        let outcome = |(&choice, plan): (&Choice, Result<Holding, Fate>)| {
            let sized =
                plan.and_then(|holding| Ok((holding, sizes.next().expect("each has a size")?)));
            sized.iter().for_each(|(it, _)| self.entries.add(scorer.prices.is_stale(it.entry)));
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
            ahead.run_day(&[], 0.0);
        }
        let day = (ahead.span.start + ahead.days.len()).saturating_sub(1);
        until.map_or(ahead.portfolio.equity(), |_| ahead.portfolio.knowable_equity(day))
    }

    fn clone_book(&self) -> Self {
        let (span, portfolio, days) =
            (self.span.clone(), self.portfolio.clone(), self.days.clone());
        Self { span, portfolio, days, picks: Vec::new(), ..*self }
    }

    /// Runs on until every holding has ended, or the bars have.
    pub fn close(mut self) -> Score {
        self.run_to_end();
        let artefacts = self.artefacts();
        let Self { scorer, span, portfolio, days, picks, .. } = self;
        let dates = &scorer.prices.market.dates()[span.start..];
        // What is still held counts at the last close, and so then does the benchmark.
        let held = span.len().max(days.len() + usize::from(portfolio.holds_anything())) - 1;
        let score =
            Score::of(scorer.config.initial_capital, dates, days, unpriced_delisting(&picks));
        Score {
            benchmark_return: scorer.benchmark_return(dates[0], held),
            artefacts,
            picks,
            ..score
        }
    }

    fn artefacts(&self) -> Vec<Artefact> {
        let count = |is: fn(Fate) -> bool| self.picks.iter().filter(|pick| is(pick.fate)).count();
        let delistings = Artefact::of_delistings(count(|fate| fate == Fate::Delisted), |it| {
            self.total_return_if(WhatIf::DelistingReturn(it))
        });
        let picks = count(Fate::is_unpriced);
        let has_return = count(Fate::was_traded) > 0 && unpriced_delisting(&self.picks).is_none();
        let untraded = (picks > 0 && has_return).then(|| Artefact::UntradedPicks {
            picks,
            return_with_cash: self.total_return_if(WhatIf::UnpricedPicksStayInCash),
        });
        [delistings, self.entries.artefact(), untraded].into_iter().flatten().collect()
    }

    fn total_return_if(&self, what_if: WhatIf) -> f64 {
        let portfolio = Portfolio::new(&self.scorer.prices, &self.scorer.config);
        let (span, days, picks, what_if) =
            (self.span.clone(), Vec::new(), Vec::new(), Some(what_if));
        let mut again = Self { span, portfolio, sessions_traded: 0, days, picks, what_if, ..*self };
        let mut later = &self.picks[..];
        for session in self.scope.sessions {
            let picks;
            (picks, later) = later.split_at(later.partition_point(|pick| pick.session <= *session));
            again.trade(&Vec::from_iter(picks.iter().map(|pick| pick.choice)));
        }
        again.run_to_end();
        again.portfolio.equity() / self.scorer.config.initial_capital - 1.0
    }

    fn run_to_end(&mut self) {
        while self.next_date().is_some() {
            self.run_day(&[], 0.0);
        }
    }

    /// The next day to run. Past the span there is one only while something is still held.
    fn next_date(&self) -> Option<Date> {
        let day = self.span.start + self.days.len();
        let date = self.scorer.prices.market.dates().get(day).copied();
        date.filter(|_| day < self.span.end || self.portfolio.holds_anything())
    }

    fn run_day(&mut self, candidates: &[Candidate], idle_weight: f64) -> Vec<Result<f64, Fate>> {
        let sizes =
            self.portfolio.run_day(self.span.start + self.days.len(), candidates, idle_weight);
        self.days.push(self.portfolio.day_end());
        sizes
    }
}

fn unpriced_delisting(picks: &[Outcome]) -> Option<NoReturn> {
    picks.iter().find_map(|pick| {
        let last_day = pick.trade.filter(|trade| trade.exit_price.is_none())?.exit_date;
        Some(NoReturn::UnpricedDelisting { symbol: pick.symbol.clone()?, last_day })
    })
}
