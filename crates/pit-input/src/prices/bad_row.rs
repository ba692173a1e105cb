//! Rows that cannot be right, which stop only a job that would use them.

use jiff::civil::Date;
use pit_base::Error;

/// A row of prices, dividends or splits that cannot be right.
#[derive(Debug, Clone, PartialEq)]
pub struct BadRow {
    pub date: Date,
    /// Whether all is well but the opening price.
    pub is_only_open: bool,
    /// The refusal for a job that needs the row.
    pub error: Error,
}

impl BadRow {
    pub(super) fn new(date: Date, error: Error) -> Self {
        Self { date, is_only_open: false, error }
    }
}
