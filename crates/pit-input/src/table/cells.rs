//! A table's text in memory, and the limits on its size.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pit_base::{Error, Result};

use super::spelling::Spelling;
use super::typed::TypedColumn;

pub(super) const MAX_BYTES: usize = 1 << 30;
pub(super) const MAX_CELLS: usize = 200_000_000;
pub(super) const MAX_COLUMNS: usize = 20_000;

/// A CSV, JSONL or Parquet table, held in memory as text.
///
/// ```
/// use pit_input::table::Table;
/// let text = "My prices\n\nDATE;Adj Close\n31.01.2024;1.234,50 €\n";
/// let table = Table::from_bytes("prices.csv", text.into(), &["date"])?;
/// assert_eq!(table.require(&["adj_close"])?.numbers()?, [Some(1234.5)]);
/// assert_eq!(table.require(&["date"])?.dates()?, [Some(jiff::civil::date(2024, 1, 31))]);
/// # Ok::<(), pit_base::Error>(())
/// ```
#[derive(Debug)]
pub struct Table {
    pub(super) path: PathBuf,
    pub(super) syntax: TableSyntax,
    pub(super) headers: Vec<String>,
    /// The row just above the header, if there is one.
    pub(super) above: Vec<String>,
    /// Every cell's text, row by row, each with one byte after it.
    pub(super) text: String,
    /// Where each cell starts in `text`, and where another would.
    pub(super) bounds: Vec<u32>,
    /// Every column, in a table that has these in place of `text` and `bounds`.
    pub(super) typed: Vec<TypedColumn>,
    pub(super) lines: Vec<u32>,
    pub(super) rows: Range<usize>,
    /// Whether some bytes were no text, and stand as U+FFFD.
    pub(super) has_bad_text: bool,
    pub(super) spelling: Arc<Spelling>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum TableSyntax {
    Delimited(u8),
    Json,
    Parquet,
}

impl Table {
    /// The file that errors name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of rows below the header, less blank ones.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Drops rows from the top, such as the rest of a header that spans several rows.
    pub(crate) fn drop_first_rows(&mut self, count: usize) {
        self.rows.start = (self.rows.start + count).min(self.rows.end);
    }

    pub(crate) fn is_parquet(&self) -> bool {
        self.syntax == TableSyntax::Parquet
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) {
        self.headers.iter_mut().filter(|name| *name == from).for_each(|name| *name = to.to_owned());
    }

    /// The table with a first column that holds `value` in every row.
    pub(crate) fn with_column(self, name: &str, value: &str) -> Result<Self> {
        let headers = [&[name.to_owned()], &self.headers[..]].concat();
        let mut table = Self::with_headers(self.syntax, headers)?;
        for row in 0..self.len() {
            let cells = (0..self.headers.len()).map(|column| self.cell(row, column));
            table.push_row(self.line(row) as u32, [value].into_iter().chain(cells))?;
        }
        let Self { path, has_bad_text, spelling, .. } = self;
        Ok(Self { path, has_bad_text, spelling, ..table })
    }

    /// The line on which `row` starts, or in Parquet its number; both count from 1.
    pub fn line(&self, row: usize) -> u64 {
        self.lines[self.rows.start + row].into()
    }

    /// For a piece of a file that leaves out so many earlier lines.
    pub(super) fn lines_later(mut self, lines: u32) -> Self {
        self.lines.iter_mut().for_each(|line| *line = line.saturating_add(lines));
        self
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.bounds[..])
    }

    /// An error that names the file and the line of `row`.
    pub fn error(&self, row: usize, cause: impl Into<String>) -> Error {
        self.origin().error(self.line(row), cause)
    }

    pub(crate) fn origin(&self) -> Origin {
        Origin { path: self.path.as_path().into(), is_parquet: self.is_parquet() }
    }

    #[inline]
    pub(super) fn cell(&self, row: usize, column: usize) -> &str {
        if let Some(typed) = self.typed.get(column) {
            return typed.cell(self.rows.start + row);
        }
        let at = (self.rows.start + row) * self.headers.len() + column;
        &self.text[self.bounds[at] as usize..self.bounds[at + 1] as usize - 1]
    }

    pub(super) fn with_headers(syntax: TableSyntax, headers: Vec<String>) -> Result<Self> {
        if headers.len() > MAX_COLUMNS {
            return Err(too_large());
        }
        let (path, above, text, lines) = Default::default();
        Ok(Self {
            path,
            syntax,
            headers,
            above,
            text,
            bounds: vec![0],
            typed: Vec::new(),
            lines,
            rows: 0..0,
            has_bad_text: false,
            spelling: Arc::default(),
        })
    }

    /// Adds a row, padded with empty cells to the header's width.
    pub(super) fn push_row<'a>(
        &mut self,
        line: u32,
        mut cells: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        for _ in 0..self.headers.len() {
            self.text.push_str(cells.next().unwrap_or_default());
            self.text.push(',');
            if self.text.len() > MAX_BYTES + self.bounds.len() || self.bounds.len() > MAX_CELLS {
                return Err(too_large());
            }
            self.bounds.push(self.text.len() as u32);
        }
        self.lines.push(line);
        self.rows.end += 1;
        Ok(())
    }
}

/// What it takes to name a row of a table that is gone.
pub(crate) struct Origin {
    pub(crate) path: Arc<Path>,
    is_parquet: bool,
}

impl Origin {
    pub(crate) fn error(&self, line: u64, cause: impl Into<String>) -> Error {
        let error = match self.is_parquet {
            true => Error::new(format!("row {line}: {}", cause.into())),
            false => Error::new(cause).line(line),
        };
        error.in_file(&self.path)
    }
}

pub(super) fn too_large() -> Error {
    Error::new("a table may hold at most 1 GiB unpacked, 20,000 columns and 200 million cells")
        .hint("split it into several files")
}
