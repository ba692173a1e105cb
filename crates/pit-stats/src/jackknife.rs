//! The block jackknife's interval for a ratio of sums over sessions. It leaves out one block of
//! consecutive sessions at a time.

use crate::blocks::{self, MIN_BLOCKS};
use crate::interval::Interval;
use crate::moments::{dot, variance};
use crate::student;
use crate::undefined::{Undefined, is_rounding, require_aligned, require_count};

const MIN_SESSIONS: usize = 20;

/// An estimate and its margin of error, which is half the width of its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub margin: f64,
}

impl Estimate {
    pub fn interval(&self) -> Interval {
        Interval { low: self.mean - self.margin, high: self.mean + self.margin }
    }

    /// This estimate less an independent one. The squares of the margins add, which is Banerjee's
    /// interval for unequal variances.
    pub fn less(&self, other: &Self) -> Self {
        Self { mean: self.mean - other.mean, margin: libm::hypot(self.margin, other.margin) }
    }
}

/// The shortest window that can give an interval for holdings of `hold` sessions.
fn sessions_needed(hold: usize) -> usize {
    MIN_SESSIONS.max(MIN_BLOCKS.saturating_mul(shortest_block(hold)))
}

/// A holding overlaps those opened up to `hold - 1` sessions before and after it.
fn shortest_block(hold: usize) -> usize {
    hold.max(1).saturating_mul(2) - 1
}

/// The mean of one series with an observation in every session: [`ratio`] with counts of one.
pub fn mean(values: &[f64], hold: usize) -> Result<Estimate, Undefined> {
    ratio(&[values], &vec![1; values.len()], hold)
}

/// The sum of the totals over the sum of `counts`, averaged over repeats. `totals` holds each
/// repeat's total for each of T sessions, empty ones too, and `counts` the observations in each
/// session, which repeats share. An observation spans `hold` sessions from its own.
///
/// Blocks are at least ⌈T^⅓⌉ and 2·`hold` − 1 sessions long. Each of the B that hold an observation
/// is left out in turn, and the variance is (B − 1)/B of the sum of the squared changes in the
/// ratio. It is divided by `share_kept`, to restore the covariance of overlapping holdings that
/// fall into different blocks.
///
/// The margin is the variance's root times Student's quantile on G − 1 degrees of freedom, where
/// G = (Σn)²/Σn² is the effective number of blocks and must be at least five. G is the lesser of
/// that for all observations and that for those in sessions whose total is not zero, since sessions
/// in which nothing happened say nothing of the spread.
pub fn ratio(
    totals: &[impl AsRef<[f64]>],
    counts: &[u64],
    hold: usize,
) -> Result<Estimate, Undefined> {
    let sessions = counts.len();
    require_aligned(totals, sessions)?;
    require_count(totals.len(), 1)?;
    require_count(sessions, sessions_needed(hold))?;
    let totals: Vec<&[f64]> = totals.iter().map(AsRef::as_ref).collect();
    let counts: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
    let moved = |at: usize| totals.iter().any(|repeat| repeat[at] != 0.0);
    if !(0..sessions).any(moved) && counts.iter().any(|&count| count > 0.0) {
        return Err(Undefined::Flat);
    }

    let length = blocks::cube_root_length(sessions).max(shortest_block(hold));
    let active: Vec<f64> = (0..sessions).map(|at| f64::from(moved(at)) * counts[at]).collect();
    let [counts, active] = [counts, active].map(|counts| blocks::sums(&counts, length));
    let effective = blocks::effective(&counts).min(blocks::effective(&active));
    let critical = student::critical_value(blocks::degrees_of_freedom(effective)?);
    let count: f64 = counts.iter().sum();
    let inflation = critical * critical / share_kept(hold, length);
    let squared_margin = |totals: &[f64]| inflation * jackknife_variance(totals, &counts);

    let totals: Vec<Vec<f64>> = totals.iter().map(|repeat| blocks::sums(repeat, length)).collect();
    let repeats = totals.len() as f64;
    let average: Vec<f64> = (0..counts.len())
        .map(|block| totals.iter().map(|repeat| repeat[block]).sum::<f64>() / repeats)
        .collect();
    let lasting_luck = between_repeats(&totals, &average, count, squared_margin);

    let mean = average.iter().sum::<f64>() / count;
    let margin = (squared_margin(&average) + lasting_luck).sqrt();
    if is_rounding(margin, mean.abs()) {
        Err(Undefined::Flat)
    } else {
        Ok(Estimate { mean, margin })
    }
}

/// A repeat may be lucky throughout the window, which no block shows. So for R repeats, this term is
/// added to the squared margin: max(0, t²s² − Σm²/(R − 1))/R. Here s² is the sample variance of the
/// repeats' ratios, t is Student's quantile on R − 1 degrees of freedom, and m is the margin of one
/// repeat's differences from the average, which the blocks have counted already. Identical repeats
/// add nothing.
fn between_repeats(
    totals: &[Vec<f64>],
    average: &[f64],
    count: f64,
    squared_margin: impl Fn(&[f64]) -> f64,
) -> f64 {
    let ratios: Vec<f64> = totals.iter().map(|repeat| repeat.iter().sum::<f64>() / count).collect();
    let Ok(between) = variance(&ratios) else { return 0.0 };
    let scatter = |repeat: &Vec<f64>| {
        squared_margin(&repeat.iter().zip(average).map(|(a, b)| a - b).collect::<Vec<_>>())
    };
    let repeats = totals.len() as f64;
    let within = totals.iter().map(scatter).sum::<f64>() / (repeats - 1.0);
    let critical = student::critical_value(repeats - 1.0);
    (critical * critical * between - within).max(0.0) / repeats
}

/// `totals` and `counts` are by block. Leaving out an empty block changes nothing.
fn jackknife_variance(totals: &[f64], counts: &[f64]) -> f64 {
    let (total, count) = (totals.iter().sum::<f64>(), counts.iter().sum::<f64>());
    let changes: Vec<f64> = (totals.iter().zip(counts))
        .map(|(its_total, its_count)| (total - its_total) / (count - its_count) - total / count)
        .collect();
    let blocks = counts.iter().filter(|&&count| count > 0.0).count() as f64;
    (blocks - 1.0) / blocks * dot(&changes, &changes)
}

/// The share of the variance that blocks of `length` keep if all of it comes from moves that
/// overlapping holdings share: 1 − (hold² − 1)/(3 · hold · length).
fn share_kept(hold: usize, length: usize) -> f64 {
    let hold = hold.max(1) as f64;
    1.0 - (hold * hold - 1.0) / (3.0 * hold * length as f64)
}
