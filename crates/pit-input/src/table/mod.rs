//! The one reader of users' tables, and the one writer of CSV. `docs/tables.md` has the rules.

mod column;
mod delimited;
mod json;
mod moment;
mod number;
mod parquet;
#[cfg(test)]
mod tests;
mod writer;

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use column::Column;
pub use moment::{Moment, parse_date};
pub use number::{parse_money, parse_number};
pub use writer::{CsvWriter, Field};

use pit_base::{Error, Result};

const MAX_BYTES: usize = 1 << 30;
const MAX_CELLS: usize = 200_000_000;
const MAX_COLUMNS: usize = 20_000;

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
    path: PathBuf,
    format: Format,
    headers: Vec<String>,
    /// The row just above the header, if there is one.
    above: Vec<String>,
    /// Every cell's text, row by row, end to end.
    text: String,
    /// Where each cell starts in `text`, and where the last one ends.
    bounds: Vec<u32>,
    lines: Vec<u32>,
    /// The rows that have not been dropped.
    rows: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Format {
    Delimited(u8),
    Json,
    Parquet,
}

impl Table {
    /// Reads a file, whose format is judged by its content. `known` lists column names that the
    /// caller may ask for: they tell the header from a title above it.
    pub fn read(path: &Path, known: &[&str]) -> Result<Self> {
        let file = fs_err::File::open(path)?;
        if file.metadata()?.len() > MAX_BYTES as u64 {
            return Err(too_large().in_file(path));
        }
        Self::from_bytes(path, read_within_limit(file)?, known)
    }

    /// Like [`read`](Self::read), for bytes in memory. Errors name `path`.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: Vec<u8>, known: &[&str]) -> Result<Self> {
        let path = path.as_ref();
        let table = Self::parse(bytes, known).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.to_owned(), ..table })
    }

    fn parse(mut bytes: Vec<u8>, known: &[&str]) -> Result<Self> {
        if bytes.starts_with(b"\x1f\x8b") {
            bytes = read_within_limit(flate2::read::MultiGzDecoder::new(&bytes[..]))
                .map_err(|error| Error::new(format!("cannot unpack it: {}", error.cause())))?;
        }
        if bytes.starts_with(b"PAR1") {
            return parquet::read(bytes);
        }
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        if text.bytes().take(4096).any(|byte| byte == 0) {
            return Err(Error::new("this is not CSV, JSONL or Parquet")
                .hint("save a workbook's sheet as CSV, and unpack an archive"));
        }
        if json::is_json(&text) { json::read(&text) } else { delimited::read(&text, known) }
    }

    /// The file that errors name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of rows below the header, less blank ones.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there is only a header.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Every column, from left to right.
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        (0..self.headers.len()).map(|index| Column { table: self, index })
    }

    /// The column with the first of `names` that the header has, whatever its case, spaces and
    /// punctuation. Two columns with that name are an error.
    pub fn column(&self, names: &[&str]) -> Result<Option<Column<'_>>> {
        for name in names {
            let mut found = self.columns().filter(|column| same_name(column.name(), name));
            match (found.next(), found.next()) {
                (None, _) => {}
                (first, None) => return Ok(first),
                _ => {
                    return Err(Error::new(format!("two columns are named `{name}`"))
                        .in_file(&self.path)
                        .hint("rename or remove one of them"));
                }
            }
        }
        Ok(None)
    }

    /// Like [`column`](Self::column), for a column that must be there.
    pub fn require(&self, names: &[&str]) -> Result<Column<'_>> {
        self.column(names)?.ok_or_else(|| {
            let found: Vec<String> = self.headers.iter().take(12).map(|h| quote(h)).collect();
            let wanted = names.first().unwrap_or(&"");
            Error::new(format!("no `{wanted}` column among {}", found.join(", ")))
                .in_file(&self.path)
                .hint(format!("head one column with: {}", names.join(", or ")))
        })
    }

    /// Drops rows from the top, such as the rest of a header that spans several rows.
    pub fn drop_first_rows(&mut self, count: usize) {
        self.rows.start = (self.rows.start + count).min(self.rows.end);
    }

    /// The line on which `row` starts, or in Parquet its number; both count from 1.
    pub fn line(&self, row: usize) -> u64 {
        self.lines[self.rows.start + row].into()
    }

    /// An error that names the file and the line of `row`.
    pub fn error(&self, row: usize, cause: impl Into<String>) -> Error {
        let error = match self.format {
            Format::Parquet => Error::new(format!("row {}: {}", self.line(row), cause.into())),
            _ => Error::new(cause).line(self.line(row)),
        };
        error.in_file(&self.path)
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        let at = (self.rows.start + row) * self.headers.len() + column;
        &self.text[self.bounds[at] as usize..self.bounds[at + 1] as usize]
    }

    fn with_headers(format: Format, headers: Vec<String>) -> Result<Self> {
        if headers.len() > MAX_COLUMNS {
            return Err(too_large());
        }
        let (path, above, text, lines) = Default::default();
        Ok(Self { path, format, headers, above, text, bounds: vec![0], lines, rows: 0..0 })
    }

    /// Adds a row, padded with empty cells to the header's width.
    fn push_row<'a>(&mut self, line: u32, mut cells: impl Iterator<Item = &'a str>) -> Result<()> {
        for _ in 0..self.headers.len() {
            self.text.push_str(cells.next().unwrap_or_default());
            if self.text.len() > MAX_BYTES || self.bounds.len() > MAX_CELLS {
                return Err(too_large());
            }
            self.bounds.push(self.text.len() as u32);
        }
        self.lines.push(line);
        self.rows.end += 1;
        Ok(())
    }
}

/// Whether two names are equal but for case, spaces and punctuation.
///
/// ```
/// assert!(pit_input::table::same_name("Ex-Date ", "ex_date"));
/// ```
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// Users' text as a message shows it: in backticks, cut short, and with no control characters.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    let rest = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{}{rest}`", shown.collect::<String>())
}

fn read_within_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> Error {
    Error::new("a table may hold at most 1 GiB unpacked, 20,000 columns and 200 million cells")
        .hint("split it into several files")
}
