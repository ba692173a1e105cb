//! CSV in which users' text stays text when a spreadsheet opens it.

use std::path::Path;

use jiff::civil::Date;

use pit_base::{Result, atomic};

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
        // Adding zero turns -0 into 0.
        Self(if number.is_finite() { (number + 0.0).to_string() } else { String::new() })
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
pub struct CsvWriter(csv::Writer<Vec<u8>>);

impl CsvWriter {
    pub fn new(header: &[&str]) -> Self {
        let mut writer = Self(csv::Writer::from_writer(Vec::new()));
        writer.row(header.iter().map(|name| Field::from(*name)));
        writer
    }

    /// Adds a row, which must be as wide as the header.
    pub fn row(&mut self, fields: impl IntoIterator<Item = Field>) {
        let fields = fields.into_iter().map(|field| field.0);
        self.0.write_record(fields).expect("a row is as wide as the header");
    }

    pub fn into_string(self) -> String {
        let bytes = self.0.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("every field is text")
    }

    /// Writes the file whole or not at all.
    pub fn save(self, path: &Path) -> Result<()> {
        atomic::write(path, self.into_string())
    }
}
