//! The readers of each kind of input.

pub mod company_facts;
pub(crate) mod downloader;
pub(crate) mod envelope;
mod header;
pub(crate) mod index;
mod items;
mod kind;
pub mod statement_sets;
pub(crate) mod submissions;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod tickers;
mod time_columns;
mod zone;

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use pit_base::{Error, Result};
use serde::Deserialize;

pub(crate) use kind::{Kind, error_reply};

/// The most that one file may hold, unpacked.
const MOST_BYTES: u64 = 1 << 30;

/// An open file, unpacked if it is gzipped, whose first bytes have been looked at.
pub(crate) struct Input {
    pub(crate) kind: Kind,
    head: Vec<u8>,
    rest: Box<dyn Read>,
    size_on_disk: u64,
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = fs_err::File::open(path)?;
        let size_on_disk = file.metadata()?.len();
        let mut file = BufReader::new(file);
        let gzipped = is_gzip(file.fill_buf()?);
        let mut rest: Box<dyn Read> =
            if gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut head = Vec::new();
        (&mut rest).take(kind::HEAD_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
        if head.is_empty() {
            return Err(Error::new("this file is empty").hint("download it again, or delete it"));
        }
        Ok(Self { kind: Kind::of(&decode(&head)), head, rest, size_on_disk })
    }

    fn into_reader(self) -> impl BufRead {
        BufReader::new(io::Cursor::new(self.head).chain(self.rest))
    }

    /// Gives `parse` the whole text.
    pub(crate) fn with_text<T>(self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        if self.size_on_disk > MOST_BYTES {
            return Err(too_large());
        }
        let (kind, expected) = (self.kind, self.size_on_disk as usize);
        let bytes = read_all(self.into_reader(), expected)?;
        match kind {
            // This is the Encoding Standard's name for Latin-1.
            Kind::Index => parse(&encoding_rs::WINDOWS_1252.decode(&bytes).0),
            _ => parse(&decode(&bytes)),
        }
    }
}

/// Gives `parse` the text of a file, and names the file in any error.
pub(crate) fn with_text<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    Input::open(path).and_then(|input| input.with_text(parse)).map_err(|error| error.in_file(path))
}

pub(crate) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Reads to the end, or up to [`MOST_BYTES`].
pub(crate) fn read_all(reader: impl Read, expected: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected);
    reader.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str, what: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        if error.is_eof() {
            cut_off(what)
        } else {
            damaged(Error::new(format!("this {what} cannot be read: {error}")))
        }
    })
}

fn too_large() -> Error {
    Error::new("a file may hold at most 1 GiB, unpacked").hint("split a table into several files")
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => cut_off("file"),
        _ => damaged(error.into()),
    }
}

fn cut_off(what: &str) -> Error {
    Error::new(format!("this {what} is cut off")).hint("download it again")
}

fn damaged(error: Error) -> Error {
    error.hint("the file was damaged or edited: download it again")
}
