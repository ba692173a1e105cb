//! The part of the daily returns that a benchmark, or a set of factors, does not explain.

use jiff::civil::Date;
use pit_input::factors::Factors;
use pit_stats::regression::{self, Coefficient};

use super::NoFigure;

/// With fewer returns, a Newey-West error is too uncertain to test against.
const MIN_SESSIONS: usize = 20;

/// A regression of daily returns, with Newey-West errors.
#[derive(Debug, Clone, PartialEq)]
pub struct Alpha {
    pub intercept: Coefficient,
    /// The slope on each regressor.
    pub betas: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FactorModel {
    pub names: Vec<String>,
    /// Of the returns less the risk-free rate.
    pub alpha: Result<Alpha, NoFigure>,
}

impl Alpha {
    pub(super) fn of(returns: &[f64], regressors: &[&[f64]]) -> Result<Self, NoFigure> {
        require_measurable(returns)?;
        let fit = regression::ols(returns, regressors)?;
        Ok(Self {
            intercept: fit.intercept,
            betas: fit.slopes.iter().map(|it| it.estimate).collect(),
        })
    }
}

impl FactorModel {
    /// `dates` are those of `returns`.
    pub(super) fn of(returns: Result<&[f64], NoFigure>, dates: &[Date], factors: &Factors) -> Self {
        let alpha = returns.and_then(|returns| {
            require_measurable(returns)?;
            let mut missed = dates.iter().filter(|date| factors.on(**date).is_none());
            if let Some(&first) = missed.next() {
                return Err(NoFigure::FactorsMissDays { count: 1 + missed.count(), first });
            }
            let days = dates.iter().filter_map(|date| factors.on(*date));
            let excess: Vec<f64> =
                returns.iter().zip(days.clone()).map(|(it, day)| it - day.risk_free).collect();
            let column = |factor| days.clone().map(|day| day.returns[factor]).collect();
            let columns: Vec<Vec<f64>> = (0..factors.names.len()).map(column).collect();
            Alpha::of(&excess, &Vec::from_iter(columns.iter().map(Vec::as_slice)))
        });
        Self { names: factors.names.clone(), alpha }
    }
}

pub(super) fn require_measurable(returns: &[f64]) -> Result<(), NoFigure> {
    match returns.len() {
        sessions @ ..MIN_SESSIONS => {
            Err(NoFigure::TooFewSessions { sessions, needed: MIN_SESSIONS })
        }
        _ if returns.iter().all(|it| *it == 0.0) => Err(NoFigure::FlatCurve),
        _ => Ok(()),
    }
}
