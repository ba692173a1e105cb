//! What an agent is measured against: the benchmark held, and the universe in equal weights.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_ledger::{DayEnd, Statistics};
use serde::{Deserialize, Serialize};

use crate::config::DecideEvery;
use crate::portfolio::Rebalancer;
use crate::scoring::prices::{HORIZONS, Prices};
use crate::scoring::{Fate, Score};
use crate::{CellResult, Study};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BaselineKind {
    Benchmark,
    EqualWeight,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Baseline {
    pub statistics: Statistics,
    /// The positions that were delisted at no declared return.
    pub sold_at_last_close: usize,
}

/// A study's baselines, each traded once on its ledger for as long as any cell's curve runs.
pub(crate) struct Yardsticks<'a> {
    pub(super) study: &'a Study,
    pub(super) prices: &'a Prices,
    /// The config's, if its bars last.
    benchmark: Option<usize>,
    books: BTreeMap<BaselineKind, Rebalancer<'a>>,
    /// The universe's mean return from a day at each horizon, which every cell asks for again.
    universe_gains: RefCell<BTreeMap<Date, [Option<f64>; HORIZONS.len()]>>,
}

impl<'a> Yardsticks<'a> {
    /// `None` unless some cell has a return.
    pub(crate) fn new(study: &'a Study, cells: &[CellResult]) -> Option<Self> {
        let last = cells.iter().filter_map(|cell| cell.score.equity.last()).map(|it| it.0).max()?;
        let (prices, benchmark, cash) = match (study.scorer_of_picks(), study.market_of_portfolio())
        {
            (Some(scorer), _) => {
                let first_day = scorer.days(study.scope()).ok()?.start;
                let cash = Rebalancer::new(&scorer.prices, &[], &study.spec.config, first_day);
                (&scorer.prices, scorer.benchmark, cash)
            }
            (_, market) => (&market?.prices, market?.benchmark, market?.ledger(&study.spec)),
        };
        // They start with the first decision that could be filled.
        let first =
            study.spec.sessions.days.iter().find(|day| cash.dates().binary_search(day).is_ok())?;
        let mut months: Vec<Date> =
            cash.dates().iter().copied().filter(|day| (first..=&last).contains(&day)).collect();
        months.dedup_by_key(|day| DecideEvery::Month.period(*day));

        let mut yardsticks = Self {
            study,
            prices,
            benchmark: None,
            books: BTreeMap::new(),
            universe_gains: RefCell::default(),
        };
        let mut equal_weight = cash.clone();
        for date in months {
            let members = yardsticks.tradable(date);
            let weight = Some(1.0 / members.len() as f64);
            equal_weight.trade(date, &Vec::from_iter(members.into_iter().map(|it| (it, weight))));
        }
        equal_weight.run_through(last);
        yardsticks.books.insert(BaselineKind::EqualWeight, equal_weight);
        if let Some(benchmark) = benchmark {
            let mut held = cash;
            held.trade(*first, &[(benchmark, Some(1.0))]);
            held.run_through(last);
            // Against a benchmark whose bars stop, the market's later rise would pass for alpha.
            if held.delistings.is_empty() {
                yardsticks.benchmark = Some(benchmark);
                yardsticks.books.insert(BaselineKind::Benchmark, held);
            }
        }
        Some(yardsticks)
    }

    /// The one that alpha is measured against.
    pub(super) fn reference(&self) -> BaselineKind {
        self.benchmark.map_or(BaselineKind::EqualWeight, |_| BaselineKind::Benchmark)
    }

    /// A baseline's closes on the days of a cell's curve.
    pub(super) fn days(&self, kind: BaselineKind, score: &Score) -> &[DayEnd] {
        &self.books[&kind].days[..score.days.len()]
    }

    pub(super) fn beside(&self, score: &Score) -> BTreeMap<BaselineKind, Baseline> {
        let baseline = |(&kind, book): (&BaselineKind, &Rebalancer)| {
            let (capital, days) =
                (self.study.spec.config.initial_capital, self.days(kind, score).to_vec());
            let statistics = Score::of(capital, book.dates(), days, None).statistics?;
            let sold_at_last_close = book.delistings.iter().filter(|it| !it.is_declared).count();
            Some((kind, Baseline { statistics, sold_at_last_close }))
        };
        self.books.iter().filter_map(baseline).collect()
    }

    /// The return from the auction of `date` over one of the [`HORIZONS`]: the benchmark's, or else the mean
    /// of the universe's.
    pub(super) fn gain(&self, date: Date, sessions: usize) -> Option<f64> {
        if let Some(benchmark) = self.benchmark {
            // A benchmark is not delisted where its bars end, and a later day would mislead.
            let held = self.prices.hold(self.prices.entry(benchmark, date).ok()?, sessions);
            return held.gain.filter(|_| held.fate == Fate::Traded);
        }
        let horizon = HORIZONS.iter().position(|it| *it == sessions)?;
        self.universe_gains.borrow_mut().entry(date).or_insert_with(|| self.mean_gains(date))
            [horizon]
    }

    /// All horizons together, since finding a whole market's prices of a day is most of the work.
    fn mean_gains(&self, date: Date) -> [Option<f64>; HORIZONS.len()] {
        let entries =
            self.tradable(date).into_iter().filter_map(|it| self.prices.entry(it, date).ok());
        let all = Vec::from_iter(
            entries.map(|entry| HORIZONS.map(|it| self.prices.gain_over(entry, it))),
        );
        std::array::from_fn(|horizon| {
            let gains = Vec::from_iter(all.iter().filter_map(|gains| gains[horizon]));
            (!gains.is_empty()).then(|| gains.iter().sum::<f64>() / gains.len() as f64)
        })
    }

    /// The members of the universe that can be bought on `date`. For picks, the universe is every
    /// company in the ticker map.
    fn tradable(&self, date: Date) -> BTreeSet<usize> {
        let mut members = match (self.study.scorer_of_picks(), self.study.market_of_portfolio()) {
            (Some(scorer), _) => scorer.listed_on(date),
            (_, market) => market.map(|market| market.bars.members(date)).unwrap_or_default(),
        };
        members.retain(|security| self.prices.entry(*security, date).is_ok());
        members
    }
}
