//! The first four moments of a sample.

use crate::undefined::{Undefined, is_rounding, require_count, require_finite};

/// The moments of a sample that varies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moments {
    pub count: usize,
    pub mean: f64,
    /// The sample standard deviation, with n − 1 as the divisor.
    pub deviation: f64,
    /// The third central moment over the second to the power 3/2, each with n as the divisor.
    pub skewness: f64,
    /// The fourth central moment over the square of the second. A normal distribution has 3.
    pub kurtosis: f64,
}

impl Moments {
    /// Needs two values that differ.
    pub fn of(values: &[f64]) -> Result<Self, Undefined> {
        let (deviation, mean) = (variance(values)?.sqrt(), mean(values));
        if is_rounding(deviation, mean.abs()) {
            return Err(Undefined::Flat);
        }
        let (mut second, mut third, mut fourth) = (0.0, 0.0, 0.0);
        for z in values.iter().map(|value| (value - mean) / deviation) {
            second += z * z;
            third += z * z * z;
            fourth += z * z * z * z;
        }
        let count = values.len();
        let skewness = third / second * (count as f64 / second).sqrt();
        let kurtosis = count as f64 * fourth / (second * second);
        Ok(Self { count, mean, deviation, skewness, kurtosis })
    }

    /// The Sharpe ratio for one period: the mean over the deviation.
    pub fn sharpe(&self) -> f64 {
        self.mean / self.deviation
    }
}

/// The sample variance of two or more values, with n − 1 as the divisor.
pub fn variance(values: &[f64]) -> Result<f64, Undefined> {
    require_count(values.len(), 2)?;
    require_finite(values)?;
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    Ok(squares / (values.len() - 1) as f64)
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

pub(crate) fn norm(values: &[f64]) -> f64 {
    dot(values, values).sqrt()
}
