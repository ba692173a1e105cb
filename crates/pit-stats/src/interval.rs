//! Confidence intervals, Wilson's score interval and the exact binomial test.

use serde::{Deserialize, Serialize};

/// The significance level of every test.
pub const LEVEL: f64 = 0.05;
/// The share of a distribution left out at each end of a 95% interval.
pub const TAIL: f64 = LEVEL / 2.0;
/// The standard normal's 97.5th percentile.
pub(crate) const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;

/// A 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Whether `value` lies within it, ends included.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Wilson's score interval for `hits` in `trials`, of which there is at least one.
    pub fn wilson(hits: u32, trials: u32) -> Self {
        let (hits, trials) = (f64::from(hits), f64::from(trials));
        let prior = NORMAL_QUANTILE * NORMAL_QUANTILE;
        let centre = hits + prior / 2.0;
        let reach = NORMAL_QUANTILE * (hits * (trials - hits) / trials + prior / 4.0).sqrt();
        let share = |count: f64| (count / (trials + prior)).clamp(0.0, 1.0);
        Self { low: share(centre - reach), high: share(centre + reach) }
    }
}

/// The probability of `hits` or more in `trials` that each succeed with probability `chance`.
pub fn binomial_tail(hits: u32, trials: u32, chance: f64) -> f64 {
    let log_factorial = |n: f64| libm::lgamma(n + 1.0);
    let exactly = |hits: u32| {
        let (hits, misses) = (f64::from(hits), f64::from(trials - hits));
        let ways = log_factorial(hits + misses) - log_factorial(hits) - log_factorial(misses);
        libm::exp(ways + hits * libm::log(chance) + misses * libm::log(1.0 - chance))
    };
    (hits..=trials).map(exactly).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples of Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    #[test]
    fn wilson_intervals_match_published_ones() {
        for (hits, trials, low, high) in
            [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611)]
        {
            let interval = Interval::wilson(hits, trials);
            assert!((interval.low - low).abs() < 1e-4 && (interval.high - high).abs() < 1e-4);
        }
    }

    #[test]
    fn binomial_tails_match_a_count_of_outcomes() {
        assert!((binomial_tail(8, 10, 0.5) - 56.0 / 1024.0).abs() < 1e-12);
        assert!((binomial_tail(2, 3, 0.25) - 10.0 / 64.0).abs() < 1e-12);
    }
}
