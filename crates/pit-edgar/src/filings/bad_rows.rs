//! Rows that cannot be read or cannot be true. They stop only a build that would use them.

use pit_base::{Error, Result};

use super::claims::Claims;
use super::selection::Selection;
use crate::claim::BadRow;

/// The bad rows that a build can do without.
#[derive(Default)]
pub(super) struct Skipped {
    first: Option<Error>,
    count: usize,
}

impl Skipped {
    /// Gives the row's error, unless it and the other claims about its filing put it outside.
    pub(super) fn add(&mut self, row: BadRow, others: Claims, selection: &Selection) -> Result<()> {
        if !selection.leaves_out(&row, others) {
            return Err(row.error);
        }
        self.first.get_or_insert(row.error);
        self.count += 1;
        Ok(())
    }

    pub(super) fn warning(&self) -> Option<String> {
        let error = self.first.as_ref()?.to_string();
        let error = error.lines().next().unwrap_or_default();
        let skipped = match self.count - 1 {
            0 => "this row is".to_owned(),
            others => format!("this bad row and {others} more are"),
        };
        Some(format!("{error}; {skipped} skipped, being outside --start, --end or --forms"))
    }
}
