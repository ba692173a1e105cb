//! Student's t distribution, for any degrees of freedom from 1 up, whole or not.

use crate::interval::{NORMAL_QUANTILE, TAIL};

/// The probability of a value further from zero than `t`.
///
/// It is the regularised incomplete beta function of ν/2 and 1/2 at ν/(ν + t²).
pub(crate) fn two_sided_p(t: f64, freedom: f64) -> f64 {
    let (a, b) = (freedom / 2.0, 0.5);
    let (x, rest) = (1.0 / (1.0 + t * t / freedom), 1.0 / (1.0 + freedom / (t * t)));
    let front = libm::exp(a * libm::log(x) + b * libm::log(rest) - log_beta(a, b));
    // The fraction converges quickly on one side of the mode, and symmetry gives the other.
    if x < (a + 1.0) / (a + b + 2.0) {
        front * continued_fraction(a, b, x) / a
    } else {
        1.0 - front * continued_fraction(b, a, rest) / b
    }
}

/// The 97.5th percentile: how many standard errors a 95% interval reaches to each side.
///
/// Newton's method from the normal's percentile, which lies below it on a convex tail.
pub(crate) fn critical_value(freedom: f64) -> f64 {
    let log_peak = -log_beta(freedom / 2.0, 0.5) - libm::log(freedom) / 2.0;
    let mut t = NORMAL_QUANTILE;
    for _ in 0..50 {
        let density = libm::exp(log_peak - (freedom + 1.0) / 2.0 * libm::log1p(t * t / freedom));
        let step = (two_sided_p(t, freedom) / 2.0 - TAIL) / density;
        t += step;
        if step < 1e-9 {
            break;
        }
    }
    t
}

fn log_beta(a: f64, b: f64) -> f64 {
    libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)
}

/// The continued fraction of the incomplete beta function, by Lentz's method.
fn continued_fraction(a: f64, b: f64, x: f64) -> f64 {
    let (mut upper, mut lower) = (1.0, 1.0 / (1.0 - (a + b) * x / (a + 1.0)));
    let mut value = lower;
    for m in (1..1000).map(f64::from) {
        let (before, at) = (value, a + 2.0 * m);
        let even = m * (b - m) * x / ((at - 1.0) * at);
        let odd = -(a + m) * (a + b + m) * x / (at * (at + 1.0));
        for term in [even, odd] {
            (upper, lower) = (1.0 + term / upper, 1.0 / (1.0 + term * lower));
            value *= upper * lower;
        }
        if (value / before - 1.0).abs() < 1e-15 {
            break;
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `t.isf` and `t.sf` of scipy 1.17.1.
    #[test]
    fn tails_and_critical_values_match_scipy() {
        for (freedom, t) in [
            (1.0, 12.706204736174705),
            (2.0, 4.302652729749464),
            (4.37, 2.686148100040886),
            (30.0, 2.042272456301238),
            (2519.0, 1.960906180696052),
        ] {
            assert!((critical_value(freedom) - t).abs() < 1e-9, "{freedom}");
        }
        for (t, freedom, p) in [
            (0.0, 5.0, 1.0),
            (0.3, 1.0, 0.8144528418445154),
            (-1.7, 4.37, 0.15826778674862402),
            (1.7, 2519.0, 0.08925437474980169),
            (4.0, 14.0, 0.0013160491938698261),
            (30.0, 179.0, 9.744229484472843e-72),
        ] {
            assert!((two_sided_p(t, freedom) / p - 1.0).abs() < 1e-9, "{t} {freedom}");
        }
        assert_eq!(two_sided_p(f64::INFINITY, 5.0), 0.0);
    }
}
