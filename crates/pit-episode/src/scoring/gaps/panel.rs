//! The mean of paired returns, and its interval.

use std::ops::Range;

use pit_base::Random;
use pit_stats::v1::{self as bootstrap, Noise};
use pit_stats::{Interval, Undefined, jackknife};
use serde::{Deserialize, Serialize};

/// In version 1: with fewer sessions that hold a pick, a few returns would pass for a distribution.
const MIN_ACTIVE_SESSIONS: usize = 10;

/// A gap on each side of the training cutoff. Masking costs information on both sides, and memory
/// helps on one, so their difference is memory alone.
#[derive(Debug, Clone, PartialEq)]
pub struct CutoffSplit {
    pub before: Estimate,
    pub after: Estimate,
    pub before_less_after: Estimate,
}

/// A mean difference in return per row.
#[derive(Debug, Clone, PartialEq)]
pub struct Estimate {
    /// The rows that both cells could act on.
    pub rows: u64,
    pub sessions: u64,
    /// The mean over those rows and over repeats.
    pub mean: Option<f64>,
    pub interval: Option<Interval>,
    /// Why there is no mean, or no interval.
    pub no_interval: Option<NoInterval>,
}

/// Why an estimate has no interval. With the first two it has no mean either.
/// The words for each are in pit-run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum NoInterval {
    NoSharedRows,
    UnpricedDelisting,
    TooFewSessions { sessions: usize, needed: usize },
    TooFewSessionsWithPicks { sessions: usize, needed: usize },
    TooFewBlocks { blocks: usize, needed: usize },
}

/// Two cells' paired returns, summed by session.
pub(super) struct Panel {
    /// How many shared rows arrive at each session.
    pub(super) rows: Vec<u64>,
    /// Whether either cell has a pick there.
    active: Vec<bool>,
    /// Whether a pick there was delisted at an undeclared return.
    unpriced: Vec<bool>,
    /// For each repeat and session, the first cell's returns less the second's.
    differences: Vec<Vec<f64>>,
}

pub(super) struct Measured {
    pub(super) estimate: Estimate,
    error: Option<Error>,
}

/// How far off an estimate may be, by either method.
enum Error {
    Resampled(Vec<Noise>),
    Jackknifed(jackknife::Estimate),
}

impl Panel {
    pub(super) fn new(sessions: usize, repeats: usize) -> Self {
        Self {
            rows: vec![0; sessions],
            active: vec![false; sessions],
            unpriced: vec![false; sessions],
            differences: vec![vec![0.0; sessions]; repeats],
        }
    }

    pub(super) fn add(&mut self, repeat: usize, session: usize, earned: Option<f64>) {
        self.active[session] = true;
        match earned {
            Some(earned) => self.differences[repeat][session] += earned,
            None => self.unpriced[session] = true,
        }
    }

    pub(super) fn measure(
        &self,
        span: Range<usize>,
        hold: usize,
        bootstrap: Option<&mut Random>,
    ) -> Measured {
        let (rows, sessions) = (self.rows[span.clone()].iter().sum::<u64>(), span.len());
        let estimate = |mean, interval, no_interval| Estimate {
            rows,
            sessions: sessions as u64,
            mean,
            interval,
            no_interval,
        };
        let lacking =
            |mean, reason| Measured { estimate: estimate(mean, None, Some(reason)), error: None };
        if rows == 0 || self.differences.is_empty() {
            return lacking(None, NoInterval::NoSharedRows);
        }
        if self.unpriced[span.clone()].contains(&true) {
            return lacking(None, NoInterval::UnpricedDelisting);
        }
        let total: f64 = self.differences.iter().flat_map(|repeat| &repeat[span.clone()]).sum();
        let mean = total / (rows as f64 * self.differences.len() as f64);

        let Some(random) = bootstrap else {
            let totals: Vec<_> =
                self.differences.iter().map(|repeat| &repeat[span.clone()]).collect();
            let found = match jackknife::ratio(&totals, &self.rows[span], hold) {
                Ok(found) => found,
                Err(Undefined::TooFew { needed, .. }) => {
                    return lacking(Some(mean), NoInterval::TooFewSessions { sessions, needed });
                }
                Err(Undefined::TooFewBlocks { found, needed }) => {
                    return lacking(Some(mean), NoInterval::TooFewBlocks { blocks: found, needed });
                }
                // The two cells differ by the same amount in every block, if at all.
                Err(_) => jackknife::Estimate { mean, margin: 0.0 },
            };
            let estimate = estimate(Some(mean), Some(found.interval()), None);
            return Measured { estimate, error: Some(Error::Jackknifed(found)) };
        };

        let needed = bootstrap::sessions_needed(hold);
        if sessions < needed {
            return lacking(Some(mean), NoInterval::TooFewSessions { sessions, needed });
        }
        let active = self.active[span.clone()].iter().filter(|&&active| active).count();
        if active < MIN_ACTIVE_SESSIONS {
            let (sessions, needed) = (active, MIN_ACTIVE_SESSIONS);
            return lacking(Some(mean), NoInterval::TooFewSessionsWithPicks { sessions, needed });
        }
        // The delta method: to first order, the error of total / rows is the sum of these terms.
        let term =
            |repeat: &[f64], at: usize| (repeat[at] - mean * self.rows[at] as f64) / rows as f64;
        let terms: Vec<Vec<f64>> = (self.differences.iter())
            .map(|repeat| span.clone().map(|at| term(repeat, at)).collect())
            .collect();
        let noise = Noise::of(&terms, hold, random);
        Measured {
            estimate: estimate(Some(mean), Some(bootstrap::interval(mean, &noise)), None),
            error: Some(Error::Resampled(noise)),
        }
    }

    pub(super) fn split_at(
        &self,
        split: usize,
        hold: usize,
        mut bootstrap: Option<&mut Random>,
    ) -> CutoffSplit {
        let Measured { estimate: before, error } =
            self.measure(0..split, hold, bootstrap.as_deref_mut());
        let Measured { estimate: after, error: later } =
            self.measure(split..self.rows.len(), hold, bootstrap);
        let mean = before.mean.zip(after.mean).map(|(before, after)| before - after);
        let interval = match (mean, error, later) {
            (_, Some(Error::Jackknifed(before)), Some(Error::Jackknifed(after))) => {
                Some(before.less(&after).interval())
            }
            (Some(mean), Some(Error::Resampled(mut noise)), Some(Error::Resampled(later))) => {
                noise.extend(later.into_iter().map(Noise::negated));
                Some(bootstrap::interval(mean, &noise))
            }
            _ => None,
        };
        let no_interval = before.no_interval.or(after.no_interval);
        let before_less_after = Estimate {
            rows: before.rows + after.rows,
            sessions: before.sessions + after.sessions,
            mean,
            interval,
            no_interval,
        };
        CutoffSplit { before, after, before_less_after }
    }
}
