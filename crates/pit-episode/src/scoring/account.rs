//! One cell's book, kept up to its latest decision.

use std::ops::Range;

use jiff::civil::Date;
use pit_base::Result;
use pit_input::symbol::SymbolIndex;
use pit_ledger::DayEnd;
use pit_release::ArmRows;

use super::artefact::{Artefact, EntryCount};
use super::lots::{Candidate, Portfolio};
use super::prices::Holding;
use super::{Fate, Journal, NoReturn, Outcome, Scope, Score, Scorer, Trade};
use crate::decision::{Choice, Pick};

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
    pub(crate) journal: Option<Journal>,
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
            journal: None,
            picks,
            entries,
            what_if: None,
        })
    }

    pub(crate) fn keep_journal(&mut self) {
        self.portfolio.book.track_profits();
        self.journal = Some(Journal::default());
    }

    /// What a pick at the next session comes to, given its row's position if that is knowable.
    /// `shown` are the rows of the agent's arm.
    pub(crate) fn choices(&self, pick: &Pick, row: Option<usize>, shown: &ArmRows) -> Vec<Choice> {
        let whole = Choice {
            row,
            symbol: Some(0),
            is_further: false,
            side: pick.side,
            weight: pick.weight,
        };
        let Some(position) = row else { return vec![whole] };
        let (row, session) = (shown.row(position), self.scope.sessions[self.sessions_traded]);
        let Some(named) = &pick.symbol else {
            let count = row.symbols().len().max(1);
            let weight = pick.weight / count as f64;
            return (0..count)
                .map(|it| Choice { symbol: Some(it), is_further: it > 0, weight, ..whole })
                .collect();
        };
        let of_filing = || match shown.arm().hides_identity {
            true => Some(row.company()),
            false => self
                .scorer
                .listing(shown.true_row(position), 0, session)
                .map(|it| it.spell.symbol.as_str()),
        };
        let symbols = row.symbols().chain((!row.is_story()).then(of_filing).flatten());
        vec![Choice { symbol: SymbolIndex::new(symbols).find(named), ..whole }]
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
                security: holding.entry.symbol,
                shares,
                entry_price: holding.entry.price,
                exit_date: scorer.prices.market.dates()[holding.exit_day],
                exit_price: holding.exit_price,
                gain: holding.gain.map(|gain| choice.side.sign() * gain),
            });
            let row = choice.row.map(|row| self.scope.rows.row(row)).zip(choice.symbol);
            let listed = row.and_then(|(row, symbol)| scorer.listing(row, symbol, session));
            let as_filed = || row.and_then(|(row, symbol)| row.symbols().nth(symbol));
            let fate = sized.map_or_else(|fate| fate, |(holding, _)| holding.fate);
            Outcome {
                session,
                choice,
                symbol: listed
                    .map(|it| it.spell.symbol.as_str())
                    .or_else(as_filed)
                    .map(str::to_owned),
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
        Self { span, portfolio, days, journal: None, picks: Vec::new(), ..*self }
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
        let mut again = Self {
            span,
            portfolio,
            sessions_traded: 0,
            days,
            journal: None,
            picks,
            what_if,
            ..*self
        };
        let mut later = &self.picks[..];
        for session in self.scope.sessions {
            let picks;
            (picks, later) = later.split_at(later.partition_point(|pick| pick.session <= *session));
            again.trade(&Vec::from_iter(picks.iter().map(|pick| pick.choice)));
        }
        again.run_to_end();
        again.portfolio.equity() / self.scorer.config.initial_capital - 1.0
    }

    pub(crate) fn run_to_end(&mut self) {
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
        let day = self.span.start + self.days.len();
        let sizes = self.portfolio.run_day(day, candidates, idle_weight);
        let close = self.portfolio.day_end();
        self.days.push(close);
        if let Some(journal) = &mut self.journal {
            let date = self.scorer.prices.market.dates()[day];
            journal.add_close(date, close.equity, &self.portfolio.book);
        }
        sizes
    }
}

fn unpriced_delisting(picks: &[Outcome]) -> Option<NoReturn> {
    picks.iter().find_map(|pick| {
        let last_day = pick.trade.filter(|trade| trade.exit_price.is_none())?.exit_date;
        Some(NoReturn::UnpricedDelisting { symbol: pick.symbol.clone()?, last_day })
    })
}
