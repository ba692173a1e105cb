//! Every two runs' mean daily difference, tested together.

use pit_base::{Random, canonical};
use pit_episode::skill::NoFigure;
use pit_stats::LEVEL;
use pit_stats::step_down::{RESAMPLES, all_pairs};
use serde::Serialize;

use super::recomputed::Recomputed;
use super::words::untested;
use crate::stored::v2::Interval;

#[derive(Debug, Clone, Serialize)]
pub struct Pair {
    /// The run with the higher mean.
    pub first: String,
    pub second: String,
    /// Of the first's daily return less the second's.
    pub mean: Option<f64>,
    /// For this pair alone.
    pub interval: Option<Interval>,
    /// Adjusted for all the pairs. It is 1 for a pair that cannot be tested.
    pub p_adjusted: f64,
    /// Why it cannot be.
    pub note: Option<String>,
    pub note_code: Option<NoFigure>,
}

impl Pair {
    /// `runs` descend by mean return, and those with no daily returns come last.
    pub(super) fn all(runs: &[Recomputed]) -> Vec<Self> {
        let series: Vec<&Vec<f64>> = runs.iter().flat_map(|run| &run.returns).collect();
        // No run's seed is used, so that no one run decides the resamples.
        let mut tested =
            all_pairs(&series, RESAMPLES, &mut Random::new(0, "compare")).map(Vec::into_iter);
        let mut pairs = Vec::new();
        for (place, first) in runs.iter().enumerate() {
            for second in &runs[place + 1..] {
                let test = match (&first.returns, &second.returns, &mut tested) {
                    (Err(reason), ..) | (_, Err(reason), _) => Err(*reason),
                    (.., Err(undefined)) => Err((*undefined).into()),
                    (.., Ok(tests)) => Ok(tests.next().expect("the pairs come in this order")),
                };
                let interval = test.and_then(|test| Ok(test.interval?));
                pairs.push(Self {
                    first: first.name.clone(),
                    second: second.name.clone(),
                    mean: first.mean_return().zip(second.mean_return()).map(|(a, b)| a - b),
                    interval: interval.as_ref().ok().map(Into::into),
                    p_adjusted: test.map_or(1.0, |test| canonical::round(test.p_adjusted)),
                    note: interval.err().map(untested),
                    note_code: interval.err(),
                });
            }
        }
        pairs
    }

    /// Whether the two have the same mean, but for rounding.
    pub fn is_tie(&self) -> bool {
        self.mean.is_some_and(|mean| mean.abs() < 1e-13)
    }

    /// Whether the first beats the second at 5%, after the correction.
    pub fn differs(&self) -> bool {
        self.p_adjusted <= LEVEL
    }
}
