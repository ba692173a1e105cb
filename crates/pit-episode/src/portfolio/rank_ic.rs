//! How well scores rank the returns that follow them.

use jiff::civil::Date;
use pit_stats::ranks::spearman;

use super::RankIc;
use super::targets::FEWEST_TO_RANK;
use crate::scoring::prices::Prices;

const HORIZONS: [usize; 3] = [1, 5, 20];

/// Each decision's correlation at each horizon. It looks ahead, so no agent is ever shown it.
#[derive(Clone, Default)]
pub(super) struct Correlations([Vec<f64>; 3]);

impl Correlations {
    /// Returns run from the fill. A security that is delisted on the way stays in.
    pub(super) fn add(&mut self, prices: &Prices, date: Date, scores: &[(usize, f64)]) {
        let entered =
            scores.iter().filter_map(|&(it, score)| Some((prices.entry(it, date).ok()?, score)));
        let (entries, scores): (Vec<_>, Vec<_>) = entered.unzip();
        for (sessions, correlations) in HORIZONS.into_iter().zip(&mut self.0) {
            if entries.len() < FEWEST_TO_RANK
                || entries[0].day + sessions >= prices.market.dates().len()
            {
                return;
            }
            let returns = entries.iter().map(|&entry| {
                let held = prices.hold(entry, sessions);
                let last_close = || prices.market.mark(entry.symbol, held.exit_day);
                held.gain.unwrap_or_else(|| prices.gain(entry, held.exit_day, last_close()))
            });
            correlations.extend(spearman(&scores, &returns.collect::<Vec<_>>()));
        }
    }

    pub(super) fn summary(&self) -> Vec<RankIc> {
        let summary = |(sessions, all): (usize, &Vec<f64>)| {
            let mean = (!all.is_empty()).then(|| all.iter().sum::<f64>() / all.len() as f64);
            RankIc { sessions, decisions: all.len(), mean }
        };
        HORIZONS.into_iter().zip(&self.0).map(summary).collect()
    }
}
