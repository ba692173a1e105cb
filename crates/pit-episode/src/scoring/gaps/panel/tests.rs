//! Whether 95% intervals hold the truth 95% of the time, in worlds where the truth is known.
//! `cargo test -p pit-episode intervals_cover -- --nocapture` prints the rates; `COVERAGE_SEEDS` sets how many worlds.

use super::*;

const TRUTH: f64 = 0.01;

#[derive(Debug, Clone, Copy)]
struct World {
    sessions: usize,
    hold: usize,
    /// The size of a day's move that all overlapping holdings share.
    market: f64,
    repeats: usize,
    /// The size of a repeat's own lasting luck.
    luck: f64,
    /// Whether the difference between two halves is measured, whose truth is zero.
    split: bool,
}

const PLAIN: World =
    World { sessions: 60, hold: 1, market: 0.01, repeats: 1, luck: 0.0, split: false };

impl World {
    fn covers(self, seed: u64) -> bool {
        let random = &mut Random::new(seed, &format!("{self:?}"));
        let moves: Vec<f64> =
            (0..self.sessions + self.hold).map(|_| self.market * random.normal()).collect();
        let lucks: Vec<f64> = (0..self.repeats).map(|_| self.luck * random.normal()).collect();
        let mut panel = Panel::new(self.sessions, self.repeats);
        for session in 0..self.sessions {
            let shared: f64 = moves[session..session + self.hold].iter().sum();
            panel.rows[session] = 1 + random.below(5) as u64;
            for _ in 0..panel.rows[session] {
                for (repeat, luck) in lucks.iter().enumerate() {
                    // One return in twenty is four times as wild.
                    let wildness = if random.below(20) == 0 { 0.08 } else { 0.02 };
                    let earned = TRUTH + shared + luck + wildness * random.normal();
                    panel.add(repeat, session, Some(earned));
                }
            }
        }
        let (estimate, truth) = if self.split {
            (panel.split_at(self.sessions / 3, self.hold, random).before_less_after, 0.0)
        } else {
            (panel.measure(0..self.sessions, self.hold, random).estimate, TRUTH)
        };
        estimate.interval.unwrap().contains(truth)
    }
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let seeds = std::env::var("COVERAGE_SEEDS").map_or(150, |seeds| seeds.parse().unwrap());
    let worlds = [
        World { sessions: 20, ..PLAIN },
        PLAIN,
        World { sessions: 250, ..PLAIN },
        World { sessions: 45, hold: 5, ..PLAIN },
        World { sessions: 120, hold: 5, ..PLAIN },
        World { sessions: 120, hold: 5, market: 0.0, ..PLAIN },
        World { repeats: 3, ..PLAIN },
        World { repeats: 3, luck: 0.003, ..PLAIN },
        World { repeats: 5, luck: 0.005, ..PLAIN },
        World { split: true, ..PLAIN },
    ];
    let is_near_95 = |rate: f64, trials: u64| {
        (rate - 0.95).abs() < 0.025 + 2.5 * (0.95 * 0.05 / trials as f64).sqrt()
    };
    let rates = worlds.map(|world| {
        let rate = (0..seeds).filter(|&seed| world.covers(seed)).count() as f64 / seeds as f64;
        println!("{rate:.3} {world:?}");
        rate
    });
    assert!(rates.iter().all(|&rate| is_near_95(rate, seeds)), "{rates:?}");
    let overall = rates.iter().sum::<f64>() / rates.len() as f64;
    assert!((0.935..0.965).contains(&overall), "{overall}");
}
