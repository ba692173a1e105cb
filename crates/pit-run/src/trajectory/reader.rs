//! Reads a trajectory a line at a time, and hashes it on the way.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use pit_base::{Digest, Error, Hasher, Result, check_format_version};
use serde_json::Value;

use super::{Event, Header, Line, SCHEMA_VERSION};

/// Far above the longest line that the agent's protocol can cause.
const MAX_LINE_BYTES: u64 = 256 << 20;

/// The lines of a trajectory after its first, in order.
pub struct Reader {
    source: BufReader<Box<dyn Read>>,
    path: PathBuf,
    text: Vec<u8>,
    lines_read: u64,
    hasher: Hasher,
}

impl Reader {
    /// Opens a trajectory and reads its first line.
    pub fn open(path: &Path) -> Result<(Header, Self)> {
        Self::start(Box::new(fs_err::File::open(path)?), path)
    }

    pub(crate) fn start(source: Box<dyn Read>, path: &Path) -> Result<(Header, Self)> {
        let (text, hasher) = Default::default();
        let source = BufReader::with_capacity(1 << 16, source);
        let mut reader = Self { source, path: path.to_owned(), text, lines_read: 0, hasher };
        reader.advance()?;
        let first: Value = serde_json::from_slice(&reader.text).unwrap_or_default();
        if let Some(version) = first["payload"]["schema_version"].as_u64() {
            check_format_version("trajectory", version, SCHEMA_VERSION)
                .map_err(|e| e.in_file(path))?;
        }
        match serde_json::from_value(first) {
            Ok(Line { event: Event::RunStart(header), .. }) => Ok((*header, reader)),
            _ => Err(Error::new("this is not a trajectory: its first line is no `run_start`")
                .in_file(path)
                .hint("name the file that `pit-harness run --trajectory` wrote")),
        }
    }

    /// Places an error at the line last read.
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.in_file(&self.path).line(self.lines_read)
    }

    /// The digest and the count of the lines read.
    pub fn finish(self) -> (Digest, u64) {
        (self.hasher.finish(), self.lines_read)
    }

    fn advance(&mut self) -> Result<bool> {
        self.text.clear();
        self.source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.text)?;
        self.hasher.update(&self.text);
        self.lines_read += u64::from(!self.text.is_empty());
        Ok(!self.text.is_empty())
    }
}

impl Iterator for Reader {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        match self.advance() {
            Ok(false) => None,
            Err(error) => Some(Err(error)),
            Ok(true) => Some(serde_json::from_slice(&self.text).map_err(|error| {
                self.locate(Error::failed_check(format!(
                    "this is no line of a trajectory: {error}"
                )))
            })),
        }
    }
}
