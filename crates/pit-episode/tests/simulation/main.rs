//! Whether verdicts, intervals and comparisons keep their promises, from files of bars to findings.
//! This prints the tables in full:
//! `COVERAGE_SEEDS=2000 cargo test --release -p pit-episode --test simulation -- --nocapture`.
#![allow(clippy::unwrap_used)]

mod agents;
mod filings;
mod market;
mod measure;
mod rates;
mod world;

use pit_episode::decision::DecisionKind::{self, Picks, Scores, Weights};
use pit_test_support::simulation::worlds;

use crate::filings::Filings;
use crate::rates::Rates;
use crate::world::{Design, World};

const DECISIONS: [(DecisionKind, usize); 4] = [(Weights, 1), (Scores, 1), (Picks, 1), (Picks, 5)];
/// A quarter and a year.
const WINDOWS: [usize; 2] = [63, 252];
/// A release is slow to write, so worlds take turns with this many.
const RELEASES: u64 = 25;

#[test]
fn verdicts_and_intervals_hold() {
    simulate(worlds(6), measure::findings);
}

#[test]
fn agents_with_no_skill_seldom_differ() {
    simulate(worlds(2), measure::comparisons);
}

#[expect(clippy::print_stdout, reason = "the test runner takes it")]
fn simulate(seeds: u64, measure: fn(&World, &mut Rates)) {
    let broken_promises = |design: Design| {
        let releases = if design.decision.is_portfolio() { 0 } else { RELEASES.min(seeds) };
        let releases = Vec::from_iter((0..releases).map(|seed| Filings::new(design, seed)));
        let (mut releases, mut rates) = (releases.iter().cycle(), Rates::default());
        for seed in 0..seeds {
            measure(&World::new(design, releases.next(), seed), &mut rates);
        }
        println!("{seeds} worlds of {design:?}\n{rates}");
        Vec::from_iter(rates.broken_promises().map(|figure| format!("{design:?}: {figure}")))
    };
    let broken: Vec<String> = std::thread::scope(|scope| {
        let threads = DECISIONS.map(|(decision, hold)| {
            WINDOWS.map(|sessions| {
                scope.spawn(move || broken_promises(Design { decision, hold, sessions }))
            })
        });
        threads.into_iter().flatten().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(broken.is_empty(), "{broken:#?}");
}
