//! The loaded rows of one arm.

use std::fmt;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Error, Result};

use crate::row_store::RowStore;
use crate::{Arm, DateShift, Filing, RowKey, RowView};

/// The rows of one arm, by position. A position means the same filing in every arm of a release.
pub struct ArmRows {
    arm: Arm,
    shift: DateShift,
    rows: Arc<RowStore>,
    true_rows: Arc<RowStore>,
    index_days: Arc<[(Date, bool)]>,
}

impl ArmRows {
    /// A main arm that is on no disk, with its rows in the order given. It refuses a repeated key.
    pub fn in_memory(filings: Vec<Filing>, index_days: Vec<(Date, bool)>) -> Result<Self> {
        Ok(Self::main(RowStore::in_memory(filings)?, index_days))
    }

    /// Another arm of the same filings, which `filings` shows position by position.
    pub fn in_memory_arm(&self, arm: Arm, shift: DateShift, filings: Vec<Filing>) -> Result<Self> {
        self.sibling(arm, shift, RowStore::in_memory(filings)?)
    }

    pub(crate) fn main(rows: RowStore, index_days: Vec<(Date, bool)>) -> Self {
        let (rows, index_days) = (Arc::new(rows), index_days.into());
        Self { arm: Arm::main(), shift: DateShift::NONE, true_rows: rows.clone(), rows, index_days }
    }

    pub(crate) fn sibling(&self, arm: Arm, shift: DateShift, rows: RowStore) -> Result<Self> {
        if !rows.iter().map(RowView::form).eq(self.true_rows.iter().map(RowView::form)) {
            let cause = format!("the arm `{}` does not have the main arm's rows", arm.name);
            return Err(Error::new(cause));
        }
        let (true_rows, index_days) = (self.true_rows.clone(), self.index_days.clone());
        Ok(Self { arm, shift, rows: Arc::new(rows), true_rows, index_days })
    }

    /// Whether the two show the same loaded filings.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.true_rows, &other.true_rows)
    }

    pub fn arm(&self) -> &Arm {
        &self.arm
    }

    /// How far it moves the dates that it shows.
    pub fn shift(&self) -> DateShift {
        self.shift
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The row at this position, as the arm shows it.
    pub fn row(&self, position: usize) -> RowView<'_> {
        self.rows.row(position)
    }

    /// The main arm's row at this position, for clocks and scoring.
    pub fn true_row(&self, position: usize) -> RowView<'_> {
        self.true_rows.row(position)
    }

    /// The rows as the arm shows them. A release orders them by index day, then by main key.
    pub fn iter(&self) -> impl Iterator<Item = RowView<'_>> + Clone {
        self.rows.iter()
    }

    /// The position of the row that has this key in this arm.
    pub fn position(&self, key: RowKey) -> Option<usize> {
        self.rows.position(key)
    }

    /// Whether the row at this position has text.
    pub fn has_text(&self, position: usize) -> bool {
        self.text_bytes(position) > 0
    }

    /// The size of the row's text as it is stored, which in JSONL includes its escapes.
    pub fn text_bytes(&self, position: usize) -> usize {
        self.row(position).text_place().map_or(0, |place| place.bytes as usize)
    }

    /// The row's text, empty if it has none. It fails if the file has changed since it was hashed.
    pub fn text(&self, position: usize) -> Result<String> {
        self.rows.text(position)
    }

    /// Each day of the selected window, unshifted, and whether EDGAR's index of it was read.
    pub fn index_days(&self) -> &[(Date, bool)] {
        &self.index_days
    }
}

impl fmt::Debug for ArmRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rows of the arm `{}`", self.len(), self.arm.name)
    }
}
