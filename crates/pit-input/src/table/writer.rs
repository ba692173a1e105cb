//! CSV in which users' text stays text when a spreadsheet opens it.

use std::cell::Cell;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use jiff::civil::Date;

use pit_base::{Result, atomic};

const IN_MEMORY: &str = "writing to memory cannot fail";

/// One value to write, made with `.into()` from text, a number, a date or an `Option` of one.
pub struct Field(String);

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        // Text that looks quoted already is quoted again, so that a reader can undo it.
        let bare = text.trim_start_matches('\'');
        let is_formula =
            bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']);
        Self(if is_formula { format!("'{text}") } else { text.to_owned() })
    }
}

/// The shortest spelling that reads back as the same float; empty if it is not finite.
impl From<f64> for Field {
    fn from(number: f64) -> Self {
        let mut field = Self(String::new());
        field.set(number);
        field
    }
}

impl Field {
    fn set(&mut self, number: f64) {
        self.0.clear();
        if number.is_finite() {
            // Adding zero turns -0 into 0.
            write!(self.0, "{}", number + 0.0).expect(IN_MEMORY);
        }
    }
}

macro_rules! field_as_displayed {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Field {
            fn from(value: $kind) -> Self {
                Self(value.to_string())
            }
        }
    )*};
}
field_as_displayed!(u64, usize, bool, Date);

impl<T: Into<Field>> From<Option<T>> for Field {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self(String::new()), Into::into)
    }
}

/// Builds a CSV file in memory.
///
/// ```
/// let mut csv = pit_input::table::CsvWriter::new(&["note", "return"]);
/// csv.row(["=1+1".into(), (-0.25).into()]);
/// assert_eq!(csv.into_string(), "note,return\n'=1+1,-0.25\n");
/// ```
pub struct CsvWriter(csv::Writer<Rows>);

/// The csv crate lends its sink out only as shared.
#[derive(Default)]
struct Rows(Cell<Vec<u8>>);

impl Write for Rows {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.get_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl CsvWriter {
    pub fn new(header: &[&str]) -> Self {
        let mut writer = Self(csv::Writer::from_writer(Rows::default()));
        writer.row(header.iter().map(|name| Field::from(*name)));
        writer
    }

    /// Adds a row, which must be as wide as the header.
    pub fn row(&mut self, fields: impl IntoIterator<Item = Field>) {
        let fields = fields.into_iter().map(|field| field.0);
        self.0.write_record(fields).expect("a row is as wide as the header");
    }

    /// Like [`row`](Self::row), for a table of millions of rows that begin alike.
    pub fn row_of_numbers(&mut self, labels: &[&Field], numbers: &[f64]) {
        labels.iter().for_each(|label| self.0.write_field(&label.0).expect(IN_MEMORY));
        let mut field = Field(String::with_capacity(32));
        for number in numbers {
            field.set(*number);
            self.0.write_field(&field.0).expect(IN_MEMORY);
        }
        self.row([]);
    }

    /// Moves the rows so far into a file, so that a long table is never held whole.
    pub fn drain_into(&mut self, file: &mut impl Write) -> Result<()> {
        self.0.flush()?;
        Ok(file.write_all(&self.0.get_ref().0.take())?)
    }

    pub fn into_string(self) -> String {
        let bytes = self.0.into_inner().expect(IN_MEMORY).0.take();
        String::from_utf8(bytes).expect("every field is text")
    }

    /// Writes the file whole or not at all.
    pub fn save(self, path: &Path) -> Result<()> {
        atomic::write(path, self.into_string())
    }
}
