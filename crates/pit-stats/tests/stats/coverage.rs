//! Whether the jackknife's intervals hold the truth at least 92% of the time.

use std::ops::Range;

use pit_base::Random;
use pit_stats::jackknife::{self, Estimate};
use pit_test_support::simulation::{exceeds, heavy, worlds};

/// What a pick earns on average, over its whole holding.
const EDGE: f64 = 0.01;

#[derive(Debug, Clone, Copy)]
enum Figure {
    /// The mean return of events, each of which is picked.
    Events,
    /// The mean over rows, of which this share is picked.
    PerRow { picked: f64 },
    /// That before a cutoff less that after it.
    Split,
    /// The mean over days of a portfolio that holds the picks of this share of sessions.
    Daily { picked: f64 },
}

#[derive(Debug, Clone, Copy)]
enum Arrivals {
    /// One to five rows in every session.
    Even,
    /// Twenty to forty on one session in ten, and one on a fifth of the rest.
    Bursts,
    /// Fifteen to thirty on five sessions running in each quarter, and one on a fifth of the rest.
    Seasons,
}

#[derive(Debug, Clone, Copy)]
struct World {
    figure: Figure,
    arrivals: Arrivals,
    hold: usize,
    repeats: usize,
    /// The size of a repeat's own lasting luck.
    luck: f64,
}

impl World {
    /// The estimate's error and its margin.
    fn error(self, sessions: usize, seed: u64) -> Option<Estimate> {
        let random = &mut Random::new(seed, &format!("{self:?} {sessions}"));
        let market: Vec<f64> =
            (0..sessions + self.hold).map(|_| 0.01 * heavy(4.0, random)).collect();
        let (estimate, truth) = match self.figure {
            Figure::Daily { picked } => self.daily(&market[..sessions], picked, random)?,
            Figure::Events => (self.panel(&market, 1.0, random)(0..sessions)?, EDGE),
            Figure::PerRow { picked } => {
                (self.panel(&market, picked, random)(0..sessions)?, picked * EDGE)
            }
            Figure::Split => {
                let measure = self.panel(&market, 1.0, random);
                (measure(0..sessions / 3)?.less(&measure(sessions / 3..sessions)?), 0.0)
            }
        };
        Some(Estimate { mean: estimate.mean - truth, ..estimate })
    }

    fn counts(self, sessions: usize, random: &mut Random) -> Vec<u64> {
        let phase = random.below(63);
        let count = |session: usize| match self.arrivals {
            Arrivals::Even => 1 + random.below(5),
            Arrivals::Bursts if random.below(10) == 0 => 20 + random.below(21),
            Arrivals::Seasons if (session + phase) % 63 < 5 => 15 + random.below(16),
            _ => usize::from(random.below(5) == 0),
        };
        (0..sessions).map(count).map(|count| count as u64).collect()
    }

    /// Draws the picks' returns, and gives what measures any span of them.
    fn panel(
        self,
        market: &[f64],
        picked: f64,
        random: &mut Random,
    ) -> impl Fn(Range<usize>) -> Option<Estimate> {
        let counts = self.counts(market.len() - self.hold, random);
        let mut totals = vec![vec![0.0; counts.len()]; self.repeats];
        for repeat in &mut totals {
            let luck = self.luck * random.normal();
            for (session, total) in repeat.iter_mut().enumerate() {
                let shared: f64 = market[session..session + self.hold].iter().sum();
                for _ in 0..counts[session] {
                    if random.uniform() < picked {
                        let own = 0.02 * (self.hold as f64).sqrt() * heavy(3.0, random);
                        *total += EDGE + luck + shared + own;
                    }
                }
            }
        }
        move |span| {
            let totals: Vec<&[f64]> = totals.iter().map(|repeat| &repeat[span.clone()]).collect();
            jackknife::ratio(&totals, &counts[span], self.hold).ok()
        }
    }

    /// The truth is the edge on the days that this world's portfolio was invested.
    fn daily(self, market: &[f64], picked: f64, random: &mut Random) -> Option<(Estimate, f64)> {
        let mut counts = self.counts(market.len(), random);
        counts.iter_mut().for_each(|count| *count *= u64::from(random.uniform() < picked));
        let (mut days, mut truth) = (vec![0.0; market.len()], 0.0);
        let edge = EDGE / self.hold as f64;
        for (day, shared) in market.iter().enumerate() {
            let held: u64 = counts[(day + 1).saturating_sub(self.hold)..=day].iter().sum();
            if held > 0 {
                days[day] = edge + shared + 0.02 * heavy(3.0, random) / (held as f64).sqrt();
                truth += edge / market.len() as f64;
            }
        }
        Some((jackknife::mean(&days, 1).ok()?, truth))
    }
}

/// Prints, for each window, the coverage and in brackets the share of worlds with an interval.
#[expect(clippy::print_stdout, reason = "the test runner takes it")]
fn assert_covered(kinds: impl IntoIterator<Item = World>) {
    let (seeds, mut short, mut all) = (worlds(25), Vec::new(), (0, 0));
    for world in kinds {
        let cells = [20, 60, 120, 250, 500].map(|sessions| {
            let errors: Vec<_> =
                (0..seeds).filter_map(|seed| world.error(sessions, seed)).collect();
            let given = errors.len();
            let misses = errors.iter().filter(|error| !error.interval().contains(0.0)).count();
            all = (all.0 + misses, all.1 + given);
            if exceeds(misses, given, 0.08) {
                short.push((world, sessions));
            }
            if given == 0 {
                return format!("{:^12}", "-");
            }
            let covered = 100.0 - 100.0 * misses as f64 / given as f64;
            format!("{covered:5.1} ({:3.0}%)", 100.0 * given as f64 / seeds as f64)
        });
        println!("{} | {world:?}", cells.join(" | "));
    }
    assert!(short.is_empty(), "{short:?}");
    // Intervals that were merely vast would never miss.
    assert!((0.01..0.07).contains(&(all.0 as f64 / all.1 as f64)), "{all:?}");
}

fn kinds(figure: Figure, holds: &[usize]) -> impl Iterator<Item = World> {
    [Arrivals::Even, Arrivals::Bursts, Arrivals::Seasons].into_iter().flat_map(move |arrivals| {
        holds.iter().map(move |&hold| World { figure, arrivals, hold, repeats: 1, luck: 0.0 })
    })
}

#[test]
fn event_returns_are_covered() {
    assert_covered(kinds(Figure::Events, &[1, 5, 20]));
}

#[test]
fn gaps_per_row_are_covered() {
    let figures = [Figure::PerRow { picked: 0.3 }, Figure::PerRow { picked: 0.03 }, Figure::Split];
    assert_covered(figures.into_iter().flat_map(|figure| kinds(figure, &[1, 5])));
}

#[test]
fn gaps_over_repeats_are_covered() {
    let repeated = [(2, 0.0), (2, 0.005), (3, 0.0), (3, 0.003), (3, 0.02), (5, 0.005)];
    assert_covered(repeated.into_iter().flat_map(|(repeats, luck)| {
        kinds(Figure::PerRow { picked: 0.5 }, &[1]).take(2).map(move |world| World {
            repeats,
            luck,
            ..world
        })
    }));
}

#[test]
fn daily_gaps_are_covered() {
    assert_covered(
        [1.0, 0.1].into_iter().flat_map(|picked| kinds(Figure::Daily { picked }, &[1, 5, 20])),
    );
}
