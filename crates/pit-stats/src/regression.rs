//! Ordinary least squares with Newey-West standard errors, which allow for heteroskedasticity and
//! autocorrelation.

use crate::moments::{Moments, dot, norm};
use crate::student;
use crate::undefined::{Undefined, is_rounding, require_aligned, require_count};

/// An estimate, and the test of whether it is zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Coefficient {
    pub estimate: f64,
    pub standard_error: f64,
    /// The estimate over its standard error.
    pub t: f64,
    /// Two-sided, from Student's t on T − k degrees of freedom.
    pub p_value: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Regression {
    pub intercept: Coefficient,
    /// One for each regressor, in their order.
    pub slopes: Vec<Coefficient>,
    pub lags: usize,
}

/// Regresses T values of `response` on an intercept and `regressors`, k coefficients in all, with
/// ⌊4(T/100)^(2/9)⌋ lags. T must exceed both k and the lags.
///
/// A coefficient is a weighted sum of the response, and an observation's score is its weight times
/// its residual. The coefficient's variance is the sum of the squared scores, plus twice the sum of
/// the products of scores l apart with Bartlett's weight 1 − l/(lags + 1), all times T/(T − k).
pub fn ols(response: &[f64], regressors: &[&[f64]]) -> Result<Regression, Undefined> {
    let lags = 4.0 * libm::pow(response.len() as f64 / 100.0, 2.0 / 9.0);
    fit(response, regressors, lags as usize)
}

/// The mean of `values` with Newey and West's error over `lags`: [`ols`] on an intercept alone.
pub fn mean(values: &[f64], lags: usize) -> Result<Coefficient, Undefined> {
    Ok(fit(values, &[], lags)?.intercept)
}

fn fit(response: &[f64], regressors: &[&[f64]], lags: usize) -> Result<Regression, Undefined> {
    let (count, coefficients) = (response.len(), regressors.len() + 1);
    require_count(count, coefficients.max(lags).saturating_add(1))?;
    require_aligned(regressors, count)?;
    Moments::of(response)?;

    let mut design = Design::default();
    design.push(&vec![1.0; count])?;
    regressors.iter().try_for_each(|regressor| design.push(regressor))?;
    let residuals = design.residuals(response);
    let freedom = (count - coefficients) as f64;
    let coefficient = |weights: &Vec<f64>| {
        let scores: Vec<f64> = weights.iter().zip(&residuals).map(|(w, e)| w * e).collect();
        let standard_error = (bartlett_sum(&scores, lags) * count as f64 / freedom).sqrt();
        if is_rounding(standard_error, norm(weights) * norm(response) / (count as f64).sqrt()) {
            return Err(Undefined::PerfectFit);
        }
        if !standard_error.is_finite() {
            return Err(Undefined::NotFinite);
        }
        let estimate = dot(weights, response);
        let t = estimate / standard_error;
        Ok(Coefficient { estimate, standard_error, t, p_value: student::two_sided_p(t, freedom) })
    };
    let mut slopes = design.weights.iter().map(coefficient).collect::<Result<Vec<_>, _>>()?;
    Ok(Regression { intercept: slopes.remove(0), slopes, lags })
}

/// The long-run variance of the sum of `scores`, under the Bartlett kernel.
fn bartlett_sum(scores: &[f64], lags: usize) -> f64 {
    let lagged = |lag| (1.0 - lag as f64 / (lags + 1) as f64) * dot(scores, &scores[lag..]);
    (dot(scores, scores) + 2.0 * (1..=lags).map(lagged).sum::<f64>()).max(0.0)
}

/// The columns of a design matrix X, taken in one at a time by the modified Gram-Schmidt process.
#[derive(Default)]
struct Design {
    /// An orthonormal basis of the columns.
    basis: Vec<Vec<f64>>,
    /// The rows of (XᵀX)⁻¹Xᵀ: each coefficient's weight on each observation.
    weights: Vec<Vec<f64>>,
}

impl Design {
    /// Adds a column, and updates the weights by Greville's recursion.
    fn push(&mut self, column: &[f64]) -> Result<(), Undefined> {
        let residuals = self.residuals(column);
        let length = norm(&residuals);
        if is_rounding(length, norm(column)) {
            return Err(Undefined::Collinear);
        }
        let unit: Vec<f64> = residuals.iter().map(|value| value / length).collect();
        let own: Vec<f64> = unit.iter().map(|value| value / length).collect();
        for weights in &mut self.weights {
            let loading = dot(weights, column);
            subtract(weights, loading, &own);
        }
        self.basis.push(unit);
        self.weights.push(own);
        Ok(())
    }

    /// What the columns do not explain of `values`.
    fn residuals(&self, values: &[f64]) -> Vec<f64> {
        let mut rest = values.to_vec();
        for unit in &self.basis {
            let projection = dot(&rest, unit);
            subtract(&mut rest, projection, unit);
        }
        rest
    }
}

fn subtract(from: &mut [f64], multiple: f64, of: &[f64]) {
    from.iter_mut().zip(of).for_each(|(value, other)| *value -= multiple * other);
}
