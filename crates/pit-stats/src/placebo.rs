//! The sign-flip randomisation test of whether daily returns have a positive mean.

use pit_base::Random;

use crate::undefined::{Undefined, is_rounding, require_count, require_finite};

/// Enough flips to know a p-value near 0.05 to a standard error of 0.002.
pub const FLIPS: usize = 9_999;

/// The one-sided p-value of the sum of `returns`. Each flip gives every day a random sign, and p is
/// one more than the flips whose sum is at least as large as the true one, over one more than
/// `flips`. Sums that differ by rounding alone are equal, so returns that are all zero give 1.
pub fn sign_flip_p(returns: &[f64], flips: usize, random: &mut Random) -> Result<f64, Undefined> {
    require_count(returns.len(), 1)?;
    require_finite(returns)?;
    // A flip's sum is at least the true one when the days that it negates sum to zero or less. Each
    // bit of a random word negates one of 64 days, and each byte indexes a table of subset sums.
    let mut negated = vec![0.0; flips];
    for days in returns.chunks(64) {
        let mut tables = [[0.0; 256]; 8];
        tables.iter_mut().zip(days.chunks(8)).for_each(|(table, days)| sum_subsets(days, table));
        for sum in &mut negated {
            let picks = random.bits().to_le_bytes();
            let of = |byte: usize| tables[byte][usize::from(picks[byte])];
            *sum += ((of(0) + of(1)) + (of(2) + of(3))) + ((of(4) + of(5)) + (of(6) + of(7)));
        }
    }
    let largest = returns.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let as_large = negated.iter().filter(|&&sum| is_rounding(sum, largest)).count();
    Ok((1 + as_large) as f64 / (1 + flips) as f64)
}

/// Sets each entry of `table` but the first to the sum of the `days` that its index has a bit for.
fn sum_subsets(days: &[f64], table: &mut [f64; 256]) {
    for bit in 0..8 {
        let day = days.get(bit).unwrap_or(&0.0);
        let (without, with) = table.split_at_mut(1 << bit);
        with.iter_mut().zip(without).for_each(|(with, without)| *with = *without + day);
    }
}
