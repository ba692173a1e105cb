//! From a file on disk to its text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use pit_base::{Error, Result};
use pit_input::gzip;

use super::damage::{cut_off, damaged};
use super::kind::{self, Kind};

/// The most that one of EDGAR's files may hold, unpacked. Users' tables are read in pieces.
const MOST_BYTES: u64 = 1 << 30;

/// An open file, unpacked if it is gzipped, whose first bytes have been looked at.
pub(crate) struct Input {
    pub(crate) kind: Kind,
    head: Vec<u8>,
    rest: Box<dyn BufRead>,
    size_on_disk: u64,
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = fs_err::File::open(path)?;
        let size_on_disk = file.metadata()?.len();
        let mut rest = gzip::unpacked(BufReader::new(file))?;
        let mut head = Vec::new();
        (&mut rest).take(kind::HEAD_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
        if head.is_empty() {
            return Err(Error::new("this file is empty").hint("download it again, or delete it"));
        }
        Ok(Self { kind: Kind::of(&decode(&head)), head, rest, size_on_disk })
    }

    fn into_reader(self) -> impl Read {
        io::Cursor::new(self.head).chain(self.rest)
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

/// Reads to the end, or up to [`MOST_BYTES`].
pub(crate) fn read_all(reader: impl Read, expected: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected);
    reader.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn too_large() -> Error {
    Error::new("a file of EDGAR's may hold at most 1 GiB, unpacked")
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => cut_off("file"),
        _ => damaged(error.into()),
    }
}
