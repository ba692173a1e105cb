//! The one reader of users' tables, and the one writer of CSV. `docs/tables.md` has the rules.

mod cells;
mod column;
mod delimited;
mod json;
mod moment;
mod number;
mod parquet;
#[cfg(test)]
mod tests;
mod text;
mod writer;

use std::io::Read;
use std::path::Path;

pub use cells::Table;
use cells::{MAX_BYTES, too_large};
pub use column::Column;
pub use moment::{Moment, parse_date};
pub use number::{parse_money, parse_number};
pub use text::{Quoted, quote, same_name};
pub use writer::{CsvWriter, Field};

use pit_base::{Error, Result};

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
        let mut table = Self::parse(bytes, known).map_err(|error| error.in_file(path))?;
        table.path = path.to_owned();
        Ok(table)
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
}

fn read_within_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}
