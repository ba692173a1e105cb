//! The most that a file of prices may hold. A small gzip can unpack to many millions of rows, so the
//! limits are checked while it is read.

use pit_base::{Error, Result};

use super::date_set::DateSet;
use super::history::History;

/// Of all the files of a market together.
pub(super) const MOST_SYMBOL_DAYS: usize = 200_000_000;
const MOST_SYMBOLS: usize = 200_000;
const MOST_BAD_ROWS: usize = 500_000;
/// A file with more rows than this may have [`MOST_ROWS_A_DAY`] for a symbol's day, on average.
const FEW_ROWS: usize = 1_000_000;
const MOST_ROWS_A_DAY: usize = 3;

pub(super) fn too_many_symbol_days() -> Error {
    Error::new("symbols times sessions may be at most 200 million")
        .hint("leave out the symbols or the years that are not needed")
}

#[derive(Default)]
pub(super) struct Limits {
    /// The rows that there were when their days were last counted.
    counted_rows: usize,
}

impl Limits {
    /// Checks what has been read of one file so far.
    pub(super) fn check<'a>(
        &mut self,
        symbols: usize,
        read: impl Iterator<Item = &'a History> + Clone,
    ) -> Result<()> {
        let total = |count: fn(&History) -> usize| read.clone().map(count).sum::<usize>();
        if symbols > MOST_SYMBOLS {
            return Err(Error::new("a file of prices may hold at most 200,000 symbols")
                .hint("leave out the symbols that are not needed"));
        }
        if total(|it| it.bad_rows.len()) > MOST_BAD_ROWS
            && let Some(row) = read.clone().find_map(|it| it.bad_rows.first())
        {
            let limit = "a file may have at most 500,000 rows that cannot be right, such as this";
            return Err(row.error.clone().about(limit));
        }
        let rows =
            total(|it| it.quotes.len().max(it.listed.dividends.len()).max(it.listed.splits.len()));
        if rows > MOST_SYMBOL_DAYS {
            return Err(too_many_symbol_days());
        }
        // Counting only when the rows have doubled keeps the work linear.
        if rows > FEW_ROWS.max(2 * self.counted_rows) {
            self.counted_rows = rows;
            let days = total(|it| DateSet::from_iter(it.quotes.bars.dates.iter().copied()).len());
            if rows > MOST_ROWS_A_DAY * days {
                return Err(Error::new(
                    "a file of over a million rows may have at most 3 for each symbol and day, on average",
                )
                .hint("give one bar for each session, with no intraday bars and no repeated rows"));
            }
        }
        Ok(())
    }
}
