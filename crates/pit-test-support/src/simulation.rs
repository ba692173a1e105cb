//! What the seeded simulations share.

use pit_base::Random;

/// How many worlds of each kind to simulate.
pub fn worlds(quick: u64) -> u64 {
    std::env::var("COVERAGE_SEEDS").ok().and_then(|seeds| seeds.parse().ok()).unwrap_or(quick)
}

/// A draw from Student's t, scaled to a variance of one, by Bailey's polar method.
pub fn heavy(freedom: f64, random: &mut Random) -> f64 {
    let squared = (freedom - 2.0) * (libm::pow(1.0 - random.uniform(), -2.0 / freedom) - 1.0);
    squared.sqrt() * libm::cos(std::f64::consts::TAU * random.uniform())
}

/// Whether `misses` in `trials` are more than sampling error above the rate `allowed`.
pub fn exceeds(misses: usize, trials: usize, allowed: f64) -> bool {
    pit_stats::binomial_tail(misses as u32, trials as u32, allowed) < 0.002
}
