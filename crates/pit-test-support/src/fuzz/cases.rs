//! How many cases a test tries, and how it reports those that fail.
#![expect(clippy::print_stdout, reason = "a long run reports what it tried")]

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pit_base::Random;

/// After so many failures, more are likely to be of the same kinds.
const MOST_FINDS: usize = 20;

/// A stream of random numbers for each of `usual_count` cases, times `PIT_HARNESS_FUZZ_TIMES`.
pub fn cases(purpose: &str, usual_count: u64) -> impl Iterator<Item = Random> {
    let times = std::env::var("PIT_HARNESS_FUZZ_TIMES")
        .map_or(1, |times| times.parse().expect("PIT_HARNESS_FUZZ_TIMES is a whole number"));
    println!("{purpose}: {} cases", usual_count * times);
    (0..usual_count * times).map(move |seed| Random::new(seed, purpose))
}

/// Tries `check` on each input that `make` draws, and fails with those on which it panicked.
///
/// `check` says whether the input was accepted. Some must be, or the cases would reach no further
/// than the first test of the input.
pub fn fuzz<Input: Display>(
    purpose: &str,
    usual_count: u64,
    mut make: impl FnMut(&mut Random) -> Input,
    mut check: impl FnMut(&Input) -> bool,
) {
    let (mut accepted, mut finds) = (0, Vec::new());
    for (number, mut random) in cases(purpose, usual_count).enumerate() {
        let input = make(&mut random);
        match catch_unwind(AssertUnwindSafe(|| check(&input))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => finds.push(format!("case {number} of {purpose}: {input}")),
        }
        if finds.len() == MOST_FINDS {
            break;
        }
    }
    println!("{purpose}: {accepted} accepted");
    assert!(finds.is_empty(), "these cases failed:\n{}", finds.join("\n"));
    assert!(accepted > 0, "every case of {purpose} was refused");
}
