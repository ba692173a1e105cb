//! The mean paired difference of two cells' daily returns, which is a gap's headline.

use jiff::civil::Date;
use pit_stats::{Interval, Undefined, jackknife};

use crate::skill::{NoFigure, daily_returns};
use crate::{CellResult, Config};

#[derive(Debug, Clone, PartialEq)]
pub struct DailyGap {
    pub overall: DailyEstimate,
    /// Before the training cutoff, after it, and the first less the second.
    pub cutoff: Option<[DailyEstimate; 3]>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DailyEstimate {
    pub sessions: usize,
    /// Over sessions and repeats.
    pub mean: Option<f64>,
    /// How far the 95% interval reaches, or why there is none.
    pub margin: Result<f64, NoFigure>,
}

impl DailyGap {
    pub(super) fn none(sessions: usize, reason: NoFigure) -> Self {
        Self { overall: DailyEstimate { sessions, mean: None, margin: Err(reason) }, cutoff: None }
    }

    /// `cells` holds each side's repeats. `cutoff` is the last day that counts as before.
    pub(super) fn new(cells: [&[CellResult]; 2], config: &Config, cutoff: Option<Date>) -> Self {
        let longest = cells
            .iter()
            .copied()
            .flatten()
            .map(|cell| &cell.score.equity)
            .max_by_key(|it| it.len());
        let dates = longest.into_iter().flatten().skip(config.decide_at.closes_before_any_return());
        let dates: Vec<Date> = dates.map(|(date, _)| *date).collect();
        let differences = cells[0].iter().zip(cells[1]).map(|(first, second)| {
            let (first, second) =
                (daily_returns(&first.score, config)?, daily_returns(&second.score, config)?);
            // A curve of picks that ends sooner holds only cash from then on.
            let on = |returns: &[f64], day| returns.get(day).copied().unwrap_or(0.0);
            Ok((0..dates.len()).map(|day| on(&first, day) - on(&second, day)).collect())
        });
        let differences: Vec<Vec<f64>> = match differences.collect() {
            Ok(differences) => differences,
            Err(reason) => return Self::none(dates.len(), reason),
        };
        let over = |days: std::ops::Range<usize>| {
            DailyEstimate::new(&Vec::from_iter(
                differences.iter().map(|repeat| &repeat[days.clone()]),
            ))
        };
        let split = cutoff.map(|cutoff| dates.partition_point(|date| *date <= cutoff));
        let cutoff = split.filter(|split| (1..dates.len()).contains(split)).map(|split| {
            let (before, after) = (over(0..split), over(split..dates.len()));
            [before, after, before.less(&after)]
        });
        Self { overall: over(0..dates.len()), cutoff }
    }
}

impl DailyEstimate {
    fn new(repeats: &[&[f64]]) -> Self {
        let sessions = repeats[0].len();
        let total: f64 = repeats.iter().copied().flatten().sum();
        let margin = match jackknife::ratio(repeats, &vec![1; sessions], 1) {
            Ok(estimate) => Ok(estimate.margin),
            Err(Undefined::Flat) => Ok(0.0),
            Err(undefined) => Err(undefined.into()),
        };
        Self {
            sessions,
            mean: (sessions > 0).then(|| total / (sessions * repeats.len()) as f64),
            margin,
        }
    }

    fn less(&self, other: &Self) -> Self {
        let margin = self.estimate().and_then(|own| Ok(own.less(&other.estimate()?).margin));
        let mean = self.mean.zip(other.mean).map(|(own, other)| own - other);
        Self { sessions: self.sessions + other.sessions, mean, margin }
    }

    pub fn interval(&self) -> Option<Interval> {
        self.estimate().ok().map(|estimate| estimate.interval())
    }

    fn estimate(&self) -> Result<jackknife::Estimate, NoFigure> {
        Ok(jackknife::Estimate { margin: self.margin?, mean: self.mean.unwrap_or_default() })
    }
}
