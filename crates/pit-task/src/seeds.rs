//! A range of seeds, as a command line spells it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use pit_base::{Error, Result};

/// A task takes about 2.5 MB, so this many take 25 GB.
const MOST_SEEDS: u64 = 10_000;

/// Consecutive seeds, written `A..B` with both ends included, or `A` alone.
///
/// ```
/// let seeds: pit_task::Seeds = "1..5".parse()?;
/// assert_eq!(seeds.iter().collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
/// # Ok::<(), pit_base::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seeds {
    first: u64,
    last: u64,
}

impl Seeds {
    pub fn iter(self) -> RangeInclusive<u64> {
        self.first..=self.last
    }
}

impl FromStr for Seeds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let last = last.strip_prefix('=').unwrap_or(last);
        let (Ok(first), Ok(last)) = (first.trim().parse::<u64>(), last.trim().parse::<u64>())
        else {
            return Err(Error::new("this is not a range of whole numbers")
                .hint("write 1..5 for the seeds 1, 2, 3, 4 and 5"));
        };
        match last.checked_sub(first) {
            None => {
                Err(Error::new("the range is backwards").hint(format!("write {last}..{first}")))
            }
            Some(MOST_SEEDS..) => Err(Error::new(format!("more than {MOST_SEEDS} seeds"))
                .hint("split them over several commands")),
            Some(_) => Ok(Self { first, last }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        for (text, seeds) in [("7", 7..=7), ("0..=2", 0..=2), ("1..10000", 1..=10_000)] {
            assert_eq!(text.parse::<Seeds>().unwrap().iter(), seeds);
        }
    }

    #[test]
    fn other_spellings_are_refused() {
        for text in ["", "..", "1..", "1-5", "-1..2", "5..1", "0..10000", "0..18446744073709551615"]
        {
            assert!(text.parse::<Seeds>().is_err(), "{text}");
        }
    }
}
