//! From a file's bytes to its cells, whatever its format.

use std::io::Read;
use std::path::Path;

use pit_base::{Error, Result};

use super::cells::{MAX_BYTES, Table, too_large};
use super::{delimited, json, parquet};
use crate::gzip;

pub(super) const PARQUET: &[u8] = b"PAR1";

/// How bytes become cells. Only the identification of an old receipt's files departs from `CURRENT`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Decoding {
    pub(crate) refuses_bad_text: bool,
    pub(crate) keeps_zones: bool,
}

impl Decoding {
    pub(crate) const CURRENT: Self = Self { refuses_bad_text: true, keeps_zones: true };
}

impl Table {
    /// Reads a file, whose format is judged by its content. `known` lists column names that the
    /// caller may ask for: they tell the header from a title above it.
    pub fn read(path: &Path, known: &[&str]) -> Result<Self> {
        Self::read_with(path, known, Decoding::CURRENT)
    }

    pub(crate) fn read_with(path: &Path, known: &[&str], decoding: Decoding) -> Result<Self> {
        let file = fs_err::File::open(path)?;
        if file.metadata()?.len() > MAX_BYTES as u64 {
            return Err(too_large().in_file(path));
        }
        Self::decode(path, read_within_limit(file)?, known, decoding)
    }

    /// Like [`read`](Self::read), for bytes in memory. Errors name `path`.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: Vec<u8>, known: &[&str]) -> Result<Self> {
        Self::decode(path.as_ref(), bytes, known, Decoding::CURRENT)
    }

    fn decode(path: &Path, bytes: Vec<u8>, known: &[&str], decoding: Decoding) -> Result<Self> {
        let mut table = Self::parse(bytes, known, decoding).map_err(|error| error.in_file(path))?;
        table.has_bad_text &= decoding.refuses_bad_text;
        table.path = path.to_owned();
        Ok(table)
    }

    pub(super) fn parse(mut bytes: Vec<u8>, known: &[&str], decoding: Decoding) -> Result<Self> {
        if gzip::is_gzip(&bytes) {
            let unpacked = gzip::unpacked(&bytes[..])?;
            bytes = read_within_limit(unpacked)
                .map_err(|error| Error::new(format!("cannot unpack it: {}", error.cause())))?;
        }
        if bytes.starts_with(PARQUET) {
            return parquet::read(bytes, decoding.keeps_zones);
        }
        let (text, _, has_bad_text) = encoding_rs::UTF_8.decode(&bytes);
        if text.bytes().take(4096).any(|byte| byte == 0) {
            return Err(Error::new("this is not CSV, JSONL or Parquet")
                .hint("save a workbook's sheet as CSV, and unpack an archive"));
        }
        let mut table =
            if json::is_json(&text) { json::read(&text) } else { delimited::read(&text, known) }?;
        table.has_bad_text = has_bad_text;
        Ok(table)
    }
}

fn read_within_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}
