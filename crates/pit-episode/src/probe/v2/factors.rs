//! Splits each stock's return into what it shares with others and what is its own.

use pit_stats::moments::dot;

use pit_base::Random;

const MAX_FACTORS: usize = 5;
/// With fewer stocks or days for each factor, the factors would fit the stocks' own moves.
const SAMPLES_PER_FACTOR: usize = 10;
const POWER_ITERATIONS: usize = 20;
/// It keeps a price that never moves from being divided by zero.
const MIN_VOLATILITY: f64 = 1e-4;

/// A stock's log return over the window, which is `common + own`.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    /// What its loadings on the factors explain: the market's move, its sector's and the like.
    pub(super) common: f64,
    pub(super) own: f64,
    /// The root of its daily returns' squared deviations, so on the scale of the window.
    pub(super) volatility: f64,
}

/// The factors are the leading principal components of the daily returns' correlations. Those take
/// no notice of a stock's mean, so a steady rise stays its own.
pub(super) fn decompose(daily_returns: &[Vec<f64>], random: &mut Random) -> Vec<Parts> {
    let (mut standardised, mut volatilities, mut unexplained) = (vec![], vec![], vec![]);
    for returns in daily_returns {
        let total: f64 = returns.iter().sum();
        let deviations: Vec<f64> =
            returns.iter().map(|it| it - total / returns.len() as f64).collect();
        let volatility = dot(&deviations, &deviations).sqrt().max(MIN_VOLATILITY);
        standardised.push(deviations.iter().map(|it| it / volatility).collect());
        volatilities.push(volatility);
        unexplained.push(total / volatility);
    }
    remove(&principal_components(&standardised, random), &mut unexplained);
    let parts = daily_returns.iter().zip(volatilities).zip(unexplained);
    parts
        .map(|((returns, volatility), unexplained)| {
            let own = unexplained * volatility;
            Parts { common: returns.iter().sum::<f64>() - own, own, volatility }
        })
        .collect()
}

/// Each has unit length, and a loading for every stock.
fn principal_components(stocks: &[Vec<f64>], random: &mut Random) -> Vec<Vec<f64>> {
    let days = stocks.first().map_or(0, Vec::len);
    let mut components = Vec::new();
    for _ in 0..(stocks.len().min(days) / SAMPLES_PER_FACTOR).min(MAX_FACTORS) {
        let mut loadings: Vec<f64> = stocks.iter().map(|_| random.normal()).collect();
        for _ in 0..POWER_ITERATIONS {
            let mut factor = vec![0.0; days];
            stocks.iter().zip(&loadings).for_each(|(stock, by)| add(&mut factor, *by, stock));
            loadings = stocks.iter().map(|stock| dot(stock, &factor)).collect();
            remove(&components, &mut loadings);
            let length = dot(&loadings, &loadings).sqrt();
            // Only rounding is left.
            if length < 1e-9 {
                return components;
            }
            loadings.iter_mut().for_each(|it| *it /= length);
        }
        components.push(loadings);
    }
    components
}

fn remove(components: &[Vec<f64>], vector: &mut [f64]) {
    for component in components {
        add(vector, -dot(component, vector), component);
    }
}

fn add(sum: &mut [f64], times: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, it)| *sum += times * it);
}
