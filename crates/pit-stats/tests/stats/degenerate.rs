//! Too little data, or data with nothing to measure, get a reason and never NaN.

use pit_base::Random;
use pit_stats::Undefined::*;
use pit_stats::moments::Moments;
use pit_stats::{jackknife, placebo, ratios, regression, step_down};

use crate::oracles::series;

#[test]
fn a_regression_says_why_it_has_no_errors() {
    let (y, x) = (series(1, 50, 0.0), series(2, 50, 0.0));
    let line: Vec<f64> = x.iter().map(|x| 0.001 + 3.0 * x).collect();
    assert_eq!(regression::ols(&y[..2], &[&x[..2]]), Err(TooFew { found: 2, needed: 3 }));
    assert_eq!(regression::mean(&y, 50), Err(TooFew { found: 50, needed: 51 }));
    assert_eq!(regression::ols(&y, &[&x[1..]]), Err(UnequalLengths));
    assert_eq!(regression::ols(&y, &[&[f64::NAN; 50]]), Err(NotFinite));
    assert_eq!(regression::ols(&line, &[&x]), Err(PerfectFit));
    assert_eq!(regression::ols(&y, &[&x, &line]), Err(Collinear));
    for level in [0.0, 0.1] {
        assert_eq!(regression::ols(&[level; 50], &[&x]), Err(Flat));
        assert_eq!(regression::ols(&y, &[&[level; 50]]), Err(Collinear));
    }
}

#[test]
fn the_placebo_runs_from_one_flip_in_all_to_one() {
    let p = |returns: &[f64]| placebo::sign_flip_p(returns, 999, &mut Random::new(0, "flips"));
    assert_eq!(p(&[0.0; 70]), Ok(1.0));
    assert_eq!(p(&[0.01; 70]), Ok(0.001));
    assert_eq!(p(&[]), Err(TooFew { found: 0, needed: 1 }));
    assert_eq!(p(&[f64::INFINITY]), Err(NotFinite));
}

#[test]
fn ratios_need_a_risk_to_divide_by() {
    for returns in [&[][..], &[-0.1], &[0.0, 0.0], &[0.1, 0.2], &[-0.1, f64::NAN]] {
        assert_eq!(ratios::sortino(returns, 252.0), None);
    }
    assert_eq!(ratios::detectable(0, 252.0), None);
    assert_eq!(Moments::of(&[0.1; 30]), Err(Flat));
    let returns = Moments::of(&series(1, 30, 0.0)).unwrap();
    assert_eq!(ratios::deflated_sharpe(&returns, 0, 0.1), None);
    assert_eq!(ratios::deflated_sharpe(&returns, 5, -0.1), None);
}

#[test]
fn the_jackknife_needs_five_effective_blocks() {
    let days = series(1, 100, 0.0);
    assert_eq!(jackknife::mean(&days, 20), Err(TooFew { found: 100, needed: 195 }));
    assert_eq!(jackknife::mean(&[0.0; 100], 1), Err(Flat));
    assert_eq!(jackknife::mean(&[0.1; 100], 1), Err(Flat));
    let too_few = |found| Err(TooFewBlocks { found, needed: 5 });
    assert_eq!(jackknife::ratio(&[[0.0; 100]], &[0; 100], 1), too_few(0));

    let mut counts = [1; 100];
    counts[40] = 1000;
    assert_eq!(jackknife::ratio(&[&days], &counts, 1), too_few(1));
    let mut sparse = [0.0; 100];
    sparse.iter_mut().step_by(25).for_each(|day| *day = 0.01);
    assert_eq!(jackknife::mean(&sparse, 1), too_few(4));
    sparse[99] = 0.01;
    assert!(jackknife::mean(&sparse, 1).is_ok());
}

#[test]
fn runs_that_hardly_differ_tie_and_hide_no_other_difference() {
    let compare = |runs: &[&[f64]]| step_down::all_pairs(runs, 999, &mut Random::new(0, "blocks"));
    let (run, better) = (series(1, 100, 0.0), series(2, 100, 0.01));
    let mut once_lucky = run.clone();
    once_lucky[7] += 0.5;
    let pairs = compare(&[&run, &run, &once_lucky, &better]).unwrap();
    assert_eq!((pairs[0].mean, pairs[0].interval, pairs[0].p_adjusted), (0.0, Err(Flat), 1.0));
    assert_eq!(pairs[1].interval, Err(TooFewBlocks { found: 1, needed: 5 }));
    assert_eq!((pairs[1].p_adjusted, pairs[2].p_adjusted), (1.0, 0.001));

    assert_eq!(compare(&[&run]), Err(TooFew { found: 1, needed: 2 }));
    assert_eq!(compare(&[&run, &run[1..]]), Err(UnequalLengths));
    let needed = step_down::MIN_SESSIONS;
    assert_eq!(compare(&[&run[..9], &better[..9]]), Err(TooFew { found: 9, needed }));
}
