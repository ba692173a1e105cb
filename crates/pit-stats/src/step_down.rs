//! The Romano-Wolf stepdown test of which of several series differ in their means. It controls the
//! family-wise error rate over all pairs, by the circular block bootstrap.

use pit_base::Random;

use crate::interval::Interval;
use crate::moments::{mean, norm};
use crate::undefined::{Undefined, is_rounding, require_aligned, require_count};
use crate::{blocks, normal, student};

/// The shortest series that are compared.
pub const MIN_SESSIONS: usize = 40;
/// Enough resamples to know a p-value near 0.05 to a standard error of 0.002.
pub const RESAMPLES: usize = 9_999;

/// How two series differ. `first` and `second` are their indexes, and `first` is the lower.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    pub first: usize,
    pub second: usize,
    /// The mean of the first less the second.
    pub mean: f64,
    /// The 95% interval for this pair alone, or why the pair cannot be tested.
    pub interval: Result<Interval, Undefined>,
    /// Two-sided, and adjusted for all the pairs. It is 1 for a pair that cannot be tested.
    pub p_adjusted: f64,
}

/// Tests every pair of two or more `series` of T daily returns, in the order (0, 1), (0, 2), ….
///
/// A pair's t is its mean difference over the standard error that circular blocks of ⌈T^⅓⌉ days
/// give. That error is itself uncertain where blocks are few, so t is replaced by the normal score
/// with the tail that t has under Student's distribution. The degrees of freedom are one less than
/// the effective blocks of days on which the two differ, of which there must be five.
///
/// Each resample draws one set of blocks for all the series, and divides each pair's centred mean
/// difference by its standard error. A pair's adjusted p is (1 + m)/(1 + `resamples`), where m
/// counts the resamples whose largest absolute value, among this pair and those with lower scores,
/// reaches its score. It is never less than that of a pair with a higher score, nor than the pair's
/// own unadjusted p.
pub fn all_pairs(
    series: &[impl AsRef<[f64]>],
    resamples: usize,
    random: &mut Random,
) -> Result<Vec<Pair>, Undefined> {
    require_count(series.len(), 2)?;
    let sessions = series[0].as_ref().len();
    require_aligned(series, sessions)?;
    require_count(sessions, MIN_SESSIONS)?;
    let series: Vec<&[f64]> = series.iter().map(AsRef::as_ref).collect();
    let bootstrap = Bootstrap::of(&series);
    let sizes: Vec<f64> = series.iter().map(|days| norm(days) / (sessions as f64).sqrt()).collect();

    let (mut pairs, mut tests) = (Vec::new(), Vec::new());
    for first in 0..series.len() {
        for second in first + 1..series.len() {
            let differences: Vec<f64> =
                series[first].iter().zip(series[second]).map(|(a, b)| a - b).collect();
            let (mean, size) = (mean(&differences), sizes[first].max(sizes[second]));
            let error = bootstrap.standard_error(first, second);
            let interval = freedom(&differences, error, size, bootstrap.length).map(|freedom| {
                let p = student::two_sided_p(mean / error, freedom);
                let score = normal::critical_value(p / 2.0);
                let weight = 1.0 / (error * sessions as f64);
                tests.push(Test { pair: pairs.len(), first, second, weight, p, score, reached: 0 });
                let margin = student::critical_value(freedom) * error;
                Interval { low: mean - margin, high: mean + margin }
            });
            pairs.push(Pair { first, second, mean, interval, p_adjusted: 1.0 });
        }
    }

    tests.sort_by(|a, b| a.score.total_cmp(&b.score));
    let mut sums = vec![0.0; series.len()];
    for _ in 0..resamples {
        bootstrap.resample(&mut sums, random);
        let mut largest = 0.0;
        for test in &mut tests {
            let drawn = (sums[test.first] - sums[test.second]).abs() * test.weight;
            if drawn > largest {
                largest = drawn;
            }
            test.reached += usize::from(largest >= test.score);
        }
    }
    let mut p: f64 = 0.0;
    for test in tests.iter().rev() {
        p = p.max(test.p).max((1 + test.reached) as f64 / (1 + resamples) as f64);
        pairs[test.pair].p_adjusted = p;
    }
    Ok(pairs)
}

/// A pair that can be tested.
struct Test {
    /// Its index among all the pairs.
    pair: usize,
    first: usize,
    second: usize,
    /// What turns a difference of resampled sums into standard errors of the mean.
    weight: f64,
    /// The p-value before adjustment.
    p: f64,
    /// The normal score that has the same two-sided p-value.
    score: f64,
    /// How many resamples reached the score.
    reached: usize,
}

/// The degrees of freedom of the standard `error` of `differences` between values of this `size`.
fn freedom(differences: &[f64], error: f64, size: f64, length: usize) -> Result<f64, Undefined> {
    if is_rounding(error, size) {
        return Err(Undefined::Flat);
    }
    let differs: Vec<f64> =
        differences.iter().map(|day| f64::from(!is_rounding(day.abs(), size))).collect();
    blocks::degrees_of_freedom(blocks::effective(&blocks::sums(&differs, length)))
}

/// The circular block bootstrap of the sums of several series, each centred on its mean.
struct Bootstrap {
    sessions: usize,
    /// The sessions in a block.
    length: usize,
    /// The number of series.
    width: usize,
    /// For each start, each series' sum over the block from there.
    whole: Vec<f64>,
    /// The same for the shorter block that brings a resample to the series' length.
    last: Vec<f64>,
    /// √(T/(T − length)). Centring on the sample mean biases the variance of block sums downwards,
    /// and this corrects it, as Bessel's correction does for blocks of one day.
    scale: f64,
}

impl Bootstrap {
    fn of(series: &[&[f64]]) -> Self {
        let (sessions, width) = (series[0].len(), series.len());
        let length = blocks::cube_root_length(sessions);
        let (mut whole, mut last) = (vec![0.0; sessions * width], vec![0.0; sessions * width]);
        for (column, days) in series.iter().enumerate() {
            let mean = mean(days);
            let mut prefix = vec![0.0];
            for (at, day) in days.iter().chain(&days[..length]).enumerate() {
                prefix.push(prefix[at] + (day - mean));
            }
            for start in 0..sessions {
                whole[start * width + column] = prefix[start + length] - prefix[start];
                last[start * width + column] = prefix[start + sessions % length] - prefix[start];
            }
        }
        let scale = (sessions as f64 / (sessions - length) as f64).sqrt();
        Self { sessions, length, width, whole, last, scale }
    }

    /// The standard error of the mean of one series less another. Before scaling, its square is the
    /// mean squared block sum, over the block length times T.
    fn standard_error(&self, first: usize, second: usize) -> f64 {
        let apart = self.whole.chunks_exact(self.width).map(|sums| sums[first] - sums[second]);
        let squares: f64 = apart.map(|apart| apart * apart).sum();
        self.scale * (squares / self.length as f64).sqrt() / self.sessions as f64
    }

    /// Sets `sums` to each series' sum in a new resample.
    fn resample(&self, sums: &mut [f64], random: &mut Random) {
        let mut start = || random.below(self.sessions) * self.width;
        sums.copy_from_slice(&self.last[start()..][..self.width]);
        for _ in 0..self.sessions / self.length {
            sums.iter_mut().zip(&self.whole[start()..]).for_each(|(sum, block)| *sum += block);
        }
        sums.iter_mut().for_each(|sum| *sum *= self.scale);
    }
}
