//! The Sortino ratio, the minimum detectable information ratio and the deflated Sharpe ratio.

use std::f64::consts::{E, EULER_GAMMA};

use crate::interval::NORMAL_QUANTILE;
use crate::moments::{Moments, mean};
use crate::normal;
use crate::undefined::require_finite;

/// The chance of detecting a [`detectable`] ratio.
const POWER: f64 = 0.8;

/// The yearly Sortino ratio: the mean return over the downside deviation, times the root of the
/// periods in a year. The downside deviation is the root of the mean squared loss over all periods,
/// with a gain counted as no loss. `None` without two returns and a loss.
pub fn sortino(returns: &[f64], periods_per_year: f64) -> Option<f64> {
    require_finite(returns).ok()?;
    let squares: f64 = returns.iter().map(|value| value.min(0.0) * value.min(0.0)).sum();
    let ratio = mean(returns) / (squares / returns.len() as f64).sqrt() * periods_per_year.sqrt();
    (returns.len() > 1 && ratio.is_finite()).then_some(ratio)
}

/// The yearly information ratio that a two-sided test at 5% detects four times in five: 2.80 over
/// the root of the window's years, where 2.80 is the sum of the normal's 97.5th and 80th
/// percentiles. `None` for an empty window.
///
/// ```
/// let quarter = pit_stats::ratios::detectable(62, 252.0).unwrap();
/// assert_eq!(format!("{quarter:.2}"), "5.65");
/// ```
pub fn detectable(periods: usize, periods_per_year: f64) -> Option<f64> {
    let standard_errors = NORMAL_QUANTILE + normal::critical_value(1.0 - POWER);
    let ratio = standard_errors * (periods_per_year / periods as f64).sqrt();
    ratio.is_finite().then_some(ratio)
}

/// Bailey and López de Prado's deflated Sharpe ratio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DeflatedSharpe {
    /// The Sharpe ratio for one period that the best of the trials is expected to have by luck.
    pub threshold: f64,
    /// The confidence that the true ratio is above that threshold.
    pub probability: f64,
}

/// Deflates the Sharpe ratio S of T `returns` for being the best of N `trials`, whose Sharpe ratios
/// for one period have the variance V.
///
/// The threshold is √V times the sum of (1 − γ) of the normal quantile at 1 − 1/N and γ of that at
/// 1 − 1/(Ne), where γ is Euler's constant. It is 0 for one trial. The probability is the normal
/// distribution function of S less the threshold, over the standard error of S, whose square is
/// (1 − skewness · S + (kurtosis − 1)/4 · S²)/(T − 1).
///
/// `None` with no trials, or where V or the moments are impossible or leave S no error.
pub fn deflated_sharpe(
    returns: &Moments,
    trials: u64,
    trial_variance: f64,
) -> Option<DeflatedSharpe> {
    let best_of_normals = match trials {
        0 => return None,
        1 => 0.0,
        _ => {
            (1.0 - EULER_GAMMA) * normal::critical_value(1.0 / trials as f64)
                + EULER_GAMMA * normal::critical_value(1.0 / (trials as f64 * E))
        }
    };
    let (threshold, sharpe) = (trial_variance.sqrt() * best_of_normals, returns.sharpe());
    let spread = 1.0 - returns.skewness * sharpe + (returns.kurtosis - 1.0) / 4.0 * sharpe * sharpe;
    let z = (sharpe - threshold) * ((returns.count as f64 - 1.0) / spread).sqrt();
    z.is_finite().then(|| DeflatedSharpe { threshold, probability: normal::tail(-z) })
}
