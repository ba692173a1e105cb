//! How well scores rank the returns that follow them.

use jiff::civil::Date;
use pit_stats::ranks::spearman;
use pit_stats::regression;

use super::targets::FEWEST_TO_RANK;
use crate::config::DecideEvery;
use crate::scoring::prices::{HORIZONS, Prices};

/// The mean over decisions of Spearman's correlation between scores and later returns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RankIc {
    /// The horizon of those returns.
    pub sessions: usize,
    /// How many decisions have a correlation.
    pub decisions: usize,
    pub mean: Option<f64>,
    /// The mean over its Newey-West error.
    pub t: Option<f64>,
}

/// Each decision's correlation at each horizon. It looks ahead, so no agent is ever shown it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Correlations([Vec<f64>; HORIZONS.len()]);

impl Correlations {
    /// Returns run from the fill. A security that is delisted on the way stays in.
    pub(super) fn add(&mut self, prices: &Prices, date: Date, scores: &[(usize, f64)]) {
        let entered =
            scores.iter().filter_map(|&(it, score)| Some((prices.entry(it, date).ok()?, score)));
        let (entries, scores): (Vec<_>, Vec<_>) = entered.unzip();
        for (sessions, correlations) in HORIZONS.into_iter().zip(&mut self.0) {
            let returns: Option<Vec<f64>> =
                entries.iter().map(|it| prices.gain_over(*it, sessions)).collect();
            let returns = returns.filter(|returns| returns.len() >= FEWEST_TO_RANK);
            correlations.extend(returns.and_then(|returns| spearman(&scores, &returns)));
        }
    }

    pub(crate) fn summary(&self, schedule: DecideEvery) -> Vec<RankIc> {
        let summary = |(sessions, all): (usize, &Vec<f64>)| RankIc {
            sessions,
            decisions: all.len(),
            mean: (!all.is_empty()).then(|| all.iter().sum::<f64>() / all.len() as f64),
            t: regression::mean(all, 2 * sessions.div_ceil(schedule.sessions()))
                .ok()
                .map(|it| it.t),
        };
        HORIZONS.into_iter().zip(&self.0).map(summary).collect()
    }
}
