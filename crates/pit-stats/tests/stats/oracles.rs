//! Values that other libraries gave, or that were published or worked by hand.

use pit_base::Random;
use pit_stats::moments::Moments;
use pit_stats::regression::{self, Coefficient};
use pit_stats::{jackknife, placebo, ratios, step_down};

/// Returns within ±1% of `mean`, from Park and Miller's generator, which any language can repeat.
pub(crate) fn series(seed: i64, length: usize, mean: f64) -> Vec<f64> {
    let mut state = seed * 1_000_003 % 2_147_483_647;
    let next = |_| {
        state = state * 48_271 % 2_147_483_647;
        (state % 2001 - 1000) as f64 / 1e5 + mean
    };
    (0..length).map(next).collect()
}

/// Returns with autocorrelated noise, and the two factors that they load on.
fn fund() -> [Vec<f64>; 3] {
    let (a, b, noise) = (series(1, 120, 0.0), series(2, 120, 0.0), series(3, 121, 0.0));
    let day = |at: usize| 0.001 + 1.2 * a[at] - 0.4 * b[at] + noise[at + 1] + 0.5 * noise[at];
    [(0..120).map(day).collect(), a, b]
}

#[track_caller]
fn assert_close<const N: usize>(found: [f64; N], wanted: [f64; N]) {
    let close = found.iter().zip(wanted).all(|(found, wanted)| (found / wanted - 1.0).abs() < 1e-9);
    assert!(close, "{found:?} {wanted:?}");
}

/// statsmodels 0.15.0: `OLS(y, X).fit(cov_type="HAC", use_t=True,
/// cov_kwds={"maxlags": lags, "use_correction": True})`.
#[test]
fn regressions_match_statsmodels() {
    let [returns, a, b] = fund();
    let fit = regression::ols(&returns, &[&a, &b]).unwrap();
    assert_eq!(fit.lags, 4);
    let mean = regression::mean(&returns, 10).unwrap();
    let wanted = [
        [0.0007294658346119, 0.0006053749271246, 1.204981907785, 0.2306419157332],
        [1.166353248961, 0.09128794950771, 12.77663980023, 6.163439309757e-24],
        [-0.2346815677038, 0.1085645336047, -2.161678035280, 0.03267981404677],
        [0.0004541333333333, 0.0009643807200265, 0.4709066905868, 0.6385694426053],
    ];
    for (found, wanted) in [fit.intercept, fit.slopes[0], fit.slopes[1], mean].iter().zip(wanted) {
        let Coefficient { estimate, standard_error, t, p_value } = *found;
        assert_close([estimate, standard_error, t, p_value], wanted);
    }
}

/// statsmodels 0.15.0: `TTestPower().solve_power(nobs=days, alpha=0.05, power=0.8) * 252**0.5`.
#[test]
fn detectable_ratios_are_within_3_percent_of_statsmodels() {
    for (days, wanted) in [(40, 7.211108), (62, 5.739056), (252, 2.812358), (2520, 0.886250)] {
        assert!((ratios::detectable(days, 252.0).unwrap() / wanted - 1.0).abs() < 0.03, "{days}");
    }
}

/// quantstats 0.0.86: `stats.sortino(returns, rf=0, periods=252)`.
#[test]
fn sortino_matches_quantstats() {
    assert_close([ratios::sortino(&fund()[0], 252.0).unwrap()], [1.2612343767655]);
}

/// scipy 1.17.1: `skew(y)` and `kurtosis(y, fisher=False)`, and numpy 2.4.6: `y.std(ddof=1)`.
#[test]
fn moments_match_scipy() {
    let Moments { deviation, skewness, kurtosis, .. } = Moments::of(&fund()[0]).unwrap();
    assert_close(
        [deviation, skewness, kurtosis],
        [0.00849525771312, 0.04805667541184, 2.186139684732],
    );
}

/// scipy 1.17.1: `permutation_test((x,), np.sum, permutation_type="samples",
/// alternative="greater")`, over every flip of the short series and 199,999 of the long one.
#[test]
fn sign_flips_match_scipy() {
    let tied = vec![0.1, 0.2, -0.3, 0.1, 0.0, -0.1, 0.2];
    for (returns, wanted) in
        [(series(4, 13, 0.002), 0.191895), (tied, 0.421875), (series(5, 150, 0.0005), 0.54093)]
    {
        let p = placebo::sign_flip_p(&returns, 99_999, &mut Random::new(0, "flips")).unwrap();
        assert!((p - wanted).abs() < 0.006, "{p} {wanted}");
    }
}

/// arch 9.0.0: `StepM(zeros, losses, size=0.05, block_size=ceil(T ** (1 / 3)), reps=1999,
/// bootstrap="circular", seed=0).superior_models`, with a column of losses for each ordered pair.
#[test]
fn the_step_down_rejects_what_arch_does() {
    let rejected = |days: usize, edges: &[f64]| -> Vec<(usize, usize)> {
        let market = series(9, days, 0.0);
        let run = |(seed, &edge)| {
            series(seed, days, edge).iter().zip(&market).map(|(own, market)| own + market).collect()
        };
        let runs: Vec<Vec<f64>> = (10..).zip(edges).map(run).collect();
        let pairs = step_down::all_pairs(&runs, 1999, &mut Random::new(0, "blocks")).unwrap();
        let differing = pairs.iter().filter(|pair| pair.p_adjusted <= 0.05);
        differing
            .inspect(|pair| assert!(pair.mean < 0.0))
            .map(|pair| (pair.first, pair.second))
            .collect()
    };
    assert_eq!(
        rejected(250, &[0.0, 0.0, 0.003, 0.003, 0.007]),
        [(0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 4), (3, 4)]
    );
    assert_eq!(rejected(60, &[0.0, 0.0, 0.0, 0.008]), [(0, 3), (1, 3), (2, 3)]);
    assert_eq!(rejected(250, &[0.0; 4]), []);
}

/// The example of Bailey and López de Prado's "The Deflated Sharpe Ratio".
#[test]
fn the_deflated_sharpe_ratio_matches_its_authors_example() {
    let mean = 2.5 / 250_f64.sqrt();
    let returns = Moments { count: 1250, mean, deviation: 1.0, skewness: -3.0, kurtosis: 10.0 };
    let deflated = ratios::deflated_sharpe(&returns, 100, 0.5 / 250.0).unwrap();
    assert_eq!(format!("{:.4} {:.4}", deflated.threshold, deflated.probability), "0.1132 0.9004");
    assert_eq!(ratios::deflated_sharpe(&returns, 1, 0.0).unwrap().threshold, 0.0);
}

/// Seven blocks whose means are 1 to 7 have a standard error of √(2/3), on six degrees of freedom.
#[test]
fn the_jackknife_of_equal_blocks_is_students_interval_for_their_means() {
    let days: Vec<f64> = (0..21).map(|day| f64::from(1 + day / 3)).collect();
    let wanted = [4.0, 2.446911851145 * (2.0_f64 / 3.0).sqrt()];
    let identical_repeats = jackknife::ratio(&[&days, &days], &[1; 21], 1);
    for estimate in [jackknife::mean(&days, 1), identical_repeats].map(Result::unwrap) {
        assert_close([estimate.mean, estimate.margin], wanted);
    }
}
