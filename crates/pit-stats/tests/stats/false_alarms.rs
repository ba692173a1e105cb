//! Whether the step-down finds a difference among equals at most 6% of the time.

use pit_base::Random;
use pit_stats::step_down::{MIN_SESSIONS, all_pairs};
use pit_test_support::simulation::{exceeds, heavy, worlds};

#[derive(Debug, Clone, Copy)]
enum Runs {
    /// Each holds the market, with noise of one size.
    Alike,
    /// Betas from 0 to 2 and noise from slight to large, in a market with calm and wild spells.
    Unlike,
    /// Each is invested on one day in five.
    Sparse,
    /// Each day's own return keeps a fifth of the day before's.
    Autocorrelated,
}

fn returns(kind: Runs, runs: usize, sessions: usize, random: &mut Random) -> Vec<Vec<f64>> {
    let market: Vec<f64> = (0..sessions).map(|_| 0.01 * heavy(4.0, random)).collect();
    let run = |run: usize| {
        let (place, mut before) = (run as f64 / runs as f64, 0.0);
        let day = |(day, market): (usize, &f64)| {
            let own = 0.01 * heavy(3.0, random);
            before = own + 0.2 * before;
            match kind {
                Runs::Alike => market + own,
                Runs::Unlike => (1 + day / 20 % 3) as f64 * place * 2.0 * (market + place * own),
                Runs::Sparse => f64::from(random.below(5) == 0) * (market + own),
                Runs::Autocorrelated => market + before,
            }
        };
        market.iter().enumerate().map(day).collect()
    };
    (0..runs).map(run).collect()
}

/// Prints, for each window, the share of worlds with a false alarm and the intervals' coverage.
#[test]
fn runs_with_no_skill_seldom_differ() {
    let (seeds, mut high) = (worlds(15), Vec::new());
    for kind in [Runs::Alike, Runs::Unlike, Runs::Sparse, Runs::Autocorrelated] {
        for runs in [2, 20] {
            let cells = [MIN_SESSIONS, 60, 250, 500].map(|sessions| {
                let (mut alarms, mut covered, mut given) = (0, 0, 0);
                for seed in 0..seeds {
                    let random = &mut Random::new(seed, &format!("{kind:?} {runs} {sessions}"));
                    let series = returns(kind, runs, sessions, random);
                    let pairs = all_pairs(&series, 399, random).unwrap();
                    alarms += usize::from(pairs.iter().any(|pair| pair.p_adjusted <= 0.05));
                    for interval in pairs.iter().filter_map(|pair| pair.interval.ok()) {
                        (covered, given) = (covered + u32::from(interval.contains(0.0)), given + 1);
                    }
                }
                if exceeds(alarms, seeds as usize, 0.06) {
                    high.push((kind, runs, sessions));
                }
                let covered = 100.0 * f64::from(covered) / f64::from(given);
                format!("{:4.1} ({covered:4.1})", 100.0 * alarms as f64 / seeds as f64)
            });
            println!("{} | {runs} {kind:?}", cells.join(" | "));
        }
    }
    assert!(high.is_empty(), "{high:?}");
}
