//! The loaded rows of one arm.

use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Error, Result};
use rustc_hash::FxHashMap;

use crate::text::Text;
use crate::{Arm, DateShift, Filing, Row, RowKey};

/// The rows of one arm, by position. A position means the same filing in every arm of a bundle.
#[derive(Debug)]
pub struct ArmRows {
    arm: Arm,
    shift: DateShift,
    rows: Arc<Vec<Row>>,
    true_rows: Arc<Vec<Row>>,
    texts: Vec<Option<Box<Text>>>,
    positions: FxHashMap<RowKey, u32>,
    index_days: Arc<[(Date, bool)]>,
}

/// Rows and their texts, on their way to being an arm.
#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) rows: Vec<Row>,
    pub(crate) texts: Vec<Option<Box<Text>>>,
}

impl Gathered {
    pub(crate) fn push(&mut self, row: Row, text: Option<Text>) {
        self.rows.push(row);
        self.texts.push(text.map(Box::new));
    }

    fn from_memory(filings: Vec<Filing>) -> Self {
        let mut gathered = Self::default();
        for Filing { row, text } in filings {
            gathered.push(row, (!text.is_empty()).then_some(Text::Memory(text)));
        }
        gathered
    }
}

impl ArmRows {
    /// A main arm that is on no disk, with its rows in the order given. It refuses a repeated key.
    pub fn in_memory(filings: Vec<Filing>, index_days: Vec<(Date, bool)>) -> Result<Self> {
        Self::main(Gathered::from_memory(filings), index_days)
    }

    /// Another arm of the same filings, which `filings` shows position by position.
    pub fn in_memory_arm(&self, arm: Arm, shift: DateShift, filings: Vec<Filing>) -> Result<Self> {
        self.sibling(arm, shift, Gathered::from_memory(filings))
    }

    pub(crate) fn main(gathered: Gathered, index_days: Vec<(Date, bool)>) -> Result<Self> {
        let rows = Arc::new(gathered.rows);
        Ok(Self {
            arm: Arm::main(),
            shift: DateShift::NONE,
            positions: positions(&rows)?,
            true_rows: Arc::clone(&rows),
            rows,
            texts: gathered.texts,
            index_days: index_days.into(),
        })
    }

    pub(crate) fn sibling(&self, arm: Arm, shift: DateShift, gathered: Gathered) -> Result<Self> {
        let Gathered { rows, texts } = gathered;
        let forms_agree =
            rows.iter().map(|row| &row.form).eq(self.true_rows.iter().map(|row| &row.form));
        if !forms_agree {
            return Err(Error::new(format!(
                "the arm `{}` does not have the main arm's rows",
                arm.name
            )));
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

    /// Which arm this is.
    pub fn arm(&self) -> &Arm {
        &self.arm
    }

    /// How far it moves the dates that it shows.
    pub fn shift(&self) -> DateShift {
        self.shift
    }

    /// The rows as the arm shows them. A release orders them by index day, then by main key.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The main arm's rows at the same positions, for clocks and scoring.
    pub fn true_rows(&self) -> &[Row] {
        &self.true_rows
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
        self.texts[position].as_ref().map_or(Ok(String::new()), |text| text.read())
    }

    /// Each true date of the selected window, and whether its index was read.
    pub fn index_days(&self) -> &[(Date, bool)] {
        &self.index_days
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
