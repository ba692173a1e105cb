//! Vendors' series as securities: each under the ticker of the day, at levels that tell nothing of
//! what came later.

mod restate;
mod seams;

use std::collections::BTreeSet;

use jiff::civil::Date;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::restate::{FIRST_CLOSE, Restatement};
use crate::prices::{BarColumns, Series, Split};
use crate::tickers::{Located, SeriesChange, Spell};

/// The levels at which an agent sees prices, and at which its orders fill.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Levels {
    /// The prices of the day, whatever split came later.
    AsTraded,
    /// Each series is 100 at its first close, since the files cannot give the prices of the day.
    Rebased,
}

pub struct Securities {
    pub levels: Levels,
    /// In order of first ticker, so that no later name moves a sum or breaks a tie.
    pub with_bars: Vec<Security>,
    /// The CIK and the spells of each security that the ticker map has and the prices lack.
    pub without_bars: Vec<(Option<u64>, Vec<Spell>)>,
}

pub struct Security {
    pub cik: Option<u64>,
    /// In order of time. There is at least one.
    pub spells: Vec<Spell>,
    /// Its prices, splits and dividends at the run's levels, under the vendor's name.
    pub series: Series,
    /// What took the file's prices to those levels.
    pub restatement: Restatement,
    pub changes: Vec<SeriesChange>,
    /// Every split that the files list, in order: also those before its bars, or that levels hide.
    pub listed_splits: Vec<Split>,
}

impl Levels {
    /// The first series whose prices of the day cannot be worked out. It makes a run `Rebased`.
    pub fn first_obstacle(all: &[Series]) -> Option<&Series> {
        all.iter().find(|it| it.dividend_adjusted || it.splits_in_prices.is_none())
    }
}

impl Securities {
    /// A series that the map does not name is a security by itself, from its first bar. Of one that
    /// it does name, only the bars within its spells count.
    pub fn new(mut all: Vec<Series>, located: Vec<Located>) -> Self {
        let levels = Levels::first_obstacle(&all).map_or(Levels::AsTraded, |_| Levels::Rebased);
        let named: BTreeSet<usize> = located.iter().flat_map(|it| &it.named).copied().collect();
        let spells = located.iter().flat_map(|it| &it.spells);
        let mapped: Vec<_> = spells.map(|(it, _)| (it.symbol.clone(), it.start)).collect();
        let series_of = |it: &Located| BTreeSet::from_iter(it.parts().map(|part| part.1));
        // A series is let go with its last user, so that no market is held twice.
        let mut users = vec![0; all.len()];
        located.iter().flat_map(series_of).for_each(|series| users[series] += 1);
        let (mut found, mut without_bars) = (Vec::new(), Vec::new());
        for security in located {
            let mut series = match security.only_series() {
                Some(only) if users[only] == 1 => security.cut_from(&mut all),
                _ => security.splice(&all),
            };
            let changes = security.changes(&all);
            if let Some(series) = series.as_mut().filter(|_| !changes.is_empty()) {
                seams::level(series, &security, &all);
            }
            for used in series_of(&security) {
                users[used] -= 1;
                if users[used] == 0 {
                    all[used].bars = BarColumns::default();
                }
            }
            let (cik, spells) =
                (security.cik, security.spells.into_iter().map(|it| it.0).collect());
            match series {
                Some(series) => found.push((cik, spells, series, changes)),
                None => without_bars.push((cik, spells)),
            }
        }
        for (_, series) in all.into_iter().enumerate().filter(|it| !named.contains(&it.0)) {
            let (spell, first) = (Spell::of(&series.symbol), series.bars.first_date());
            // Taking a ticker from its last owner on that very day would tell that a bar is coming.
            let is_reused = mapped.iter().any(|it| it.0 == spell.symbol && it.1 <= Some(first));
            let start = if is_reused { first.tomorrow().ok() } else { Some(first) };
            found.push((None, vec![Spell { start, ..spell }], series, Vec::new()));
        }
        let restated = found.into_par_iter().map(|(cik, spells, series, changes)| Security {
            cik,
            changes,
            ..Security::new(spells, series, levels)
        });
        let mut with_bars: Vec<_> = restated.collect();
        with_bars.sort_by_cached_key(|it| (it.spells[0].ticker.clone(), it.spells[0].start));
        Self { levels, with_bars, without_bars }
    }
}

impl Security {
    fn new(spells: Vec<Spell>, mut series: Series, levels: Levels) -> Self {
        let mut listed_splits = [&series.earlier_splits[..], &series.splits].concat();
        listed_splits.extend(series.splits_in_prices.iter().flatten());
        listed_splits.sort_by_key(|split| split.date);
        let restatement = match levels {
            Levels::AsTraded => restate::as_traded(&mut series),
            Levels::Rebased => restate::rebased(&mut series),
        };
        let mut security =
            Self { cik: None, spells, series, restatement, changes: Vec::new(), listed_splits };
        let (first, end) = (security.series.bars.first_date(), security.end().unwrap_or(Date::MAX));
        security.series.splits.retain(|split| first < split.date && split.date <= end);
        security.listed_splits.retain(|split| split.date <= end);
        security
    }

    /// Its last day, if the ticker map ends it.
    pub fn end(&self) -> Option<Date> {
        self.last_spell().end
    }

    pub fn last_spell(&self) -> &Spell {
        &self.spells[self.spells.len() - 1]
    }
}
