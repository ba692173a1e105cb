//! Version 1's interval for a gap: a seeded bootstrap of circular blocks of sessions, and of
//! repeats. Receipts of 0.1.0 are recomputed by it, so it never changes.
//!
//! Plain percentiles of a block bootstrap are too narrow in a short window, for three reasons that
//! are each corrected here: resampling shrinks the variance, blocks cut the overlap between
//! holdings, and a variance from few blocks is itself uncertain.

use std::f64::consts::FRAC_PI_2;

use pit_base::Random;

use crate::interval::{Interval, NORMAL_QUANTILE, TAIL};

const RESAMPLES: usize = 2000;
const MIN_SESSIONS: usize = 20;
const MIN_BLOCKS: usize = 5;

/// The shortest window that gives an interval for this holding period.
pub fn sessions_needed(hold: usize) -> usize {
    MIN_SESSIONS.max(MIN_BLOCKS * shortest_block(hold))
}

/// A holding overlaps those opened up to `hold - 1` sessions before and after it.
fn shortest_block(hold: usize) -> usize {
    2 * hold - 1
}

/// One independent source of error in an estimate.
pub struct Noise {
    /// The error in each resample.
    draws: Vec<f64>,
    /// The degrees of freedom behind the draws' variance.
    freedom: f64,
}

impl Noise {
    /// The sources of error in a sum over sessions that is then averaged over repeats. `terms`
    /// holds each repeat's terms by session, centred so that all of them together sum to zero.
    pub fn of(terms: &[Vec<f64>], hold: usize, random: &mut Random) -> Vec<Self> {
        let repeats = terms.len() as f64;
        let by_session: Vec<f64> = (0..terms[0].len())
            .map(|session| terms.iter().map(|repeat| repeat[session]).sum::<f64>() / repeats)
            .collect();
        let of_sessions = Self::of_sessions(&by_session, hold, random);
        [of_sessions].into_iter().chain(Self::of_repeats(terms, &by_session, random)).collect()
    }

    fn of_sessions(terms: &[f64], hold: usize, random: &mut Random) -> Self {
        let sessions = terms.len();
        let cube_root = (1..).take_while(|root| root * root * root <= sessions).count();
        let length = shortest_block(hold).max(cube_root);
        let block_sums: Vec<f64> = (0..sessions)
            .map(|start| (start..start + length).map(|at| terms[at % sessions]).sum())
            .collect();

        let drawn = sessions.div_ceil(length);
        let (blocks, hold) = (sessions as f64 / length as f64, hold as f64);
        // The share of the true variance that blocks keep if all of it comes from overlapping
        // holdings, less the share that centring on the estimate takes away.
        let kept = 1.0 - (hold * hold - 1.0) / (3.0 * hold * length as f64) - 1.0 / blocks;
        let scale = (blocks / drawn as f64 / kept).sqrt();
        Self { draws: resample(&block_sums, drawn, scale, random), freedom: blocks - 1.0 }
    }

    /// What whole repeats differ by. Their session-to-session scatter is left out, because the
    /// sessions' means carry it already and it would otherwise count twice.
    fn of_repeats(terms: &[Vec<f64>], by_session: &[f64], random: &mut Random) -> Option<Self> {
        let (repeats, sessions) = (terms.len() as f64, by_session.len() as f64);
        let totals: Vec<f64> = terms.iter().map(|repeat| repeat.iter().sum()).collect();
        let between = sum_of_squares(totals.iter().copied());
        let within: f64 = (terms.iter().zip(&totals))
            .map(|(repeat, total)| {
                let scatter = repeat.iter().zip(by_session).map(|(term, mean)| term - mean);
                sum_of_squares(scatter.map(|apart| apart - total / sessions))
            })
            .sum();
        (terms.len() > 1 && between > within).then(|| {
            let scale = ((1.0 - within / between) / (repeats * (repeats - 1.0))).sqrt();
            Self { draws: resample(&totals, terms.len(), scale, random), freedom: repeats - 1.0 }
        })
    }

    /// The same error, for an estimate that is subtracted.
    pub fn negated(self) -> Self {
        Self { draws: self.draws.into_iter().map(|draw| -draw).collect(), ..self }
    }

    fn variance(&self) -> f64 {
        sum_of_squares(self.draws.iter().copied()) / RESAMPLES as f64
    }
}

fn resample(values: &[f64], drawn: usize, scale: f64, random: &mut Random) -> Vec<f64> {
    (0..RESAMPLES).map(|_| scale * (0..drawn).map(|_| random.choose(values)).sum::<f64>()).collect()
}

fn sum_of_squares(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|value| value * value).sum()
}

/// The resamples' percentiles around `estimate`, widened from the normal's tails to Student's.
pub fn interval(estimate: f64, sources: &[Noise]) -> Interval {
    let variance: f64 = sources.iter().map(Noise::variance).sum();
    if variance == 0.0 {
        return Interval { low: estimate, high: estimate };
    }
    // The Welch-Satterthwaite degrees of freedom of a sum of variances.
    let shares = sources.iter().map(|noise| noise.variance() / variance / noise.freedom.sqrt());
    let widening = student_quantile(1.0 / sum_of_squares(shares)) / NORMAL_QUANTILE;

    let mut errors: Vec<f64> =
        (0..RESAMPLES).map(|draw| sources.iter().map(|noise| noise.draws[draw]).sum()).collect();
    let outside = (TAIL * RESAMPLES as f64) as usize;
    let mut end =
        |rank| estimate + widening * *errors.select_nth_unstable_by(rank, f64::total_cmp).1;
    Interval { low: end(outside - 1), high: end(RESAMPLES - outside) }
}

/// The 97.5th percentile of Student's t, for any degrees of freedom from 1 up, to three decimals.
/// Later versions use [`crate::student`].
fn student_quantile(freedom: f64) -> f64 {
    // With t = √freedom · tan θ, the density of θ is proportional to cos(θ)^(freedom − 1).
    const STEPS: usize = 256;
    const BEYOND_ANY_MASS: f64 = 9.0;
    let step = FRAC_PI_2.min(BEYOND_ANY_MASS / freedom.sqrt()) / STEPS as f64;
    let masses: [f64; STEPS] =
        std::array::from_fn(|i| libm::pow(libm::cos((i as f64 + 0.5) * step), freedom - 1.0));
    let mut wanted = (1.0 - 2.0 * TAIL) * masses.iter().sum::<f64>();
    let mut angle = 0.0;
    for mass in masses {
        angle += step * (wanted / mass).min(1.0);
        wanted -= mass;
        if wanted <= 0.0 {
            break;
        }
    }
    freedom.sqrt() * libm::tan(angle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn student_quantiles_match_the_tables() {
        for (freedom, table) in
            [(1.0, 12.7062), (2.0, 4.3027), (5.0, 2.5706), (30.0, 2.0423), (1000.0, 1.9623)]
        {
            assert!((student_quantile(freedom) - table).abs() < 1e-3, "{freedom}");
        }
    }
}
