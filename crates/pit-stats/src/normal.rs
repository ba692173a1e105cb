//! The standard normal distribution.

use std::f64::consts::{SQRT_2, TAU};

/// The probability of a value above `z`.
pub(crate) fn tail(z: f64) -> f64 {
    libm::erfc(z / SQRT_2) / 2.0
}

/// The value that is exceeded with `probability`, which is at most a half.
///
/// Newton's method on the logarithm of the tail. That is concave, so steps from a start above the
/// root fall to it without overshooting.
pub(crate) fn critical_value(probability: f64) -> f64 {
    let wanted = libm::log(probability.max(1e-300));
    let mut z = (-2.0 * wanted).sqrt();
    for _ in 0..50 {
        let (tail, density) = (tail(z), libm::exp(-z * z / 2.0) / TAU.sqrt());
        let step = (wanted - libm::log(tail)) * tail / density;
        z -= step;
        if step < 1e-12 {
            break;
        }
    }
    z
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `norm.isf` of scipy 1.17.1.
    #[test]
    fn tails_and_critical_values_match_scipy() {
        for (probability, z) in [
            (0.5, 0.0),
            (0.2, 0.8416212335729142),
            (0.01, 2.3263478740408408),
            (1e-06, 4.753424308822899),
            (1e-100, 21.273453560965322),
        ] {
            assert!((critical_value(probability) - z).abs() < 1e-11, "{probability}");
            assert!((tail(z) / probability - 1.0).abs() < 1e-10, "{probability}");
        }
        assert!(critical_value(0.0).is_finite());
    }
}
