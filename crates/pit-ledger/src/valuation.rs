//! The value of fixed holdings over many sessions, which is most of a backtest's arithmetic.

use std::ops::Range;

use crate::Market;
use crate::market::BLOCK;

/// Writes cash plus `shares` of each symbol at the closes of `days` to the start of `curve`. It may
/// overwrite up to [`BLOCK`] numbers after those.
// If it were inlined, its sums would no longer stay in registers.
#[inline(never)]
pub(crate) fn value_into(
    curve: &mut [f64],
    market: &Market,
    days: Range<usize>,
    cash: f64,
    shares: &[f64],
) {
    let mut day = days.start;
    while day < days.end {
        let rest = &mut curve[day - days.start..];
        day += match days.end - day {
            ..=2 => value_block::<2>(rest, market, day, cash, shares),
            3..=6 => value_block::<6>(rest, market, day, cash, shares),
            _ => value_block::<BLOCK>(rest, market, day, cash, shares),
        };
    }
}

/// A block of fixed size is summed in registers. Gives that size.
#[inline(always)]
fn value_block<const DAYS: usize>(
    curve: &mut [f64],
    market: &Market,
    day: usize,
    cash: f64,
    shares: &[f64],
) -> usize {
    let mut equity = [cash; DAYS];
    for (shares, marks) in shares.iter().zip(market.padded_marks()) {
        let marks: &[f64; DAYS] = marks[day..].first_chunk().expect("the marks are padded");
        for (equity, mark) in equity.iter_mut().zip(marks) {
            *equity += shares * mark;
        }
    }
    curve[..DAYS].copy_from_slice(&equity);
    DAYS
}
