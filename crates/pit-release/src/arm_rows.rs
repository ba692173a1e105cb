//! The loaded rows of one arm.

use std::fmt;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Error, Result};
use rustc_hash::FxHashMap;

use crate::jsonl::TextSpan;
use crate::parquet::TextCell;
use crate::{Arm, DateShift, Filing, Row, RowKey};

/// The rows of one arm, by position. A position means the same filing in every arm of a release.
pub struct ArmRows {
    arm: Arm,
    shift: DateShift,
    rows: Arc<Vec<Row>>,
    true_rows: Arc<Vec<Row>>,
    texts: Vec<Option<Box<Text>>>,
    positions: FxHashMap<RowKey, u32>,
    index_days: Arc<[(Date, bool)]>,
}

/// Where a text that is not empty is kept until someone asks for it.
pub(crate) enum Text {
    Memory(String),
    Jsonl(TextSpan),
    Parquet(TextCell),
}

/// Rows that have been read, and the text of each.
#[derive(Default)]
pub(crate) struct RowsAndTexts {
    pub(crate) rows: Vec<Row>,
    pub(crate) texts: Vec<Option<Box<Text>>>,
}

impl RowsAndTexts {
    pub(crate) fn push(&mut self, row: Row, text: Option<Text>) {
        self.rows.push(row);
        self.texts.push(text.map(Box::new));
    }

    fn from_memory(filings: Vec<Filing>) -> Self {
        let mut read = Self::default();
        for Filing { row, text } in filings {
            read.push(row, (!text.is_empty()).then_some(Text::Memory(text)));
        }
        read
    }
}

impl ArmRows {
    /// A main arm that is on no disk, with its rows in the order given. It refuses a repeated key.
    pub fn in_memory(filings: Vec<Filing>, index_days: Vec<(Date, bool)>) -> Result<Self> {
        Self::main(RowsAndTexts::from_memory(filings), index_days)
    }

    /// Another arm of the same filings, which `filings` shows position by position.
    pub fn in_memory_arm(&self, arm: Arm, shift: DateShift, filings: Vec<Filing>) -> Result<Self> {
        self.sibling(arm, shift, RowsAndTexts::from_memory(filings))
    }

    pub(crate) fn main(read: RowsAndTexts, index_days: Vec<(Date, bool)>) -> Result<Self> {
        let rows = Arc::new(read.rows);
        Ok(Self {
            arm: Arm::main(),
            shift: DateShift::NONE,
            positions: positions(&rows)?,
            true_rows: Arc::clone(&rows),
            rows,
            texts: read.texts,
            index_days: index_days.into(),
        })
    }

    pub(crate) fn sibling(&self, arm: Arm, shift: DateShift, read: RowsAndTexts) -> Result<Self> {
        let RowsAndTexts { rows, texts } = read;
        if !rows.iter().map(|row| &row.form).eq(self.true_rows.iter().map(|row| &row.form)) {
            let cause = format!("the arm `{}` does not have the main arm's rows", arm.name);
            return Err(Error::new(cause));
        }
        Ok(Self {
            arm,
            shift,
            positions: positions(&rows)?,
            rows: Arc::new(rows),
            true_rows: Arc::clone(&self.true_rows),
            texts,
            index_days: Arc::clone(&self.index_days),
        })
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
        self.rows.is_empty()
    }

    /// The row at this position, as the arm shows it.
    pub fn row(&self, position: usize) -> &Row {
        &self.rows[position]
    }

    /// The main arm's row at this position, for clocks and scoring.
    pub fn true_row(&self, position: usize) -> &Row {
        &self.true_rows[position]
    }

    /// The rows as the arm shows them. A release orders them by index day, then by main key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Row> + Clone {
        self.rows.iter()
    }

    /// The position of the row that has this key in this arm.
    pub fn position(&self, key: RowKey) -> Option<usize> {
        self.positions.get(&key).map(|position| *position as usize)
    }

    /// Whether the row at this position has text.
    pub fn has_text(&self, position: usize) -> bool {
        self.texts[position].is_some()
    }

    /// The row's text, empty if it has none. It fails if the file has changed since it was hashed.
    pub fn text(&self, position: usize) -> Result<String> {
        match self.texts[position].as_deref() {
            None => Ok(String::new()),
            Some(Text::Memory(text)) => Ok(text.clone()),
            Some(Text::Jsonl(span)) => span.read(),
            Some(Text::Parquet(cell)) => cell.read(),
        }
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

fn positions(rows: &[Row]) -> Result<FxHashMap<RowKey, u32>> {
    let mut positions = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
    for (position, row) in (0..).zip(rows) {
        if positions.insert(row.row_key, position).is_some() {
            return Err(repeated_key(row.row_key));
        }
    }
    Ok(positions)
}

pub(crate) fn repeated_key(key: RowKey) -> Error {
    Error::new(format!("two rows have the key {key}")).hint("give each row a `row_key` of its own")
}
