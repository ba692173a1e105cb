//! A trajectory on disk, of any version: one canonical JSON object a line.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use pit_base::{Error, Hasher, Result, canonical, check_format_version, unambiguous};
use serde_json::Value;

use crate::stored::v2::{self, Event, Header, Line, Place, TrajectoryRecord};

/// Far above the longest line that the agent's protocol can cause.
const MAX_LINE_BYTES: u64 = 256 << 20;

/// Writes a line, and gives its length.
pub(crate) fn write_line(
    place: Option<Place>,
    event: Event,
    out: &mut impl Write,
) -> Result<usize> {
    let line = canonical::to_string(&Line { place, event }) + "\n";
    out.write_all(line.as_bytes())?;
    Ok(line.len())
}

/// The lines of a trajectory after its first, in order. It hashes them on the way.
pub struct TrajectoryReader {
    source: BufReader<Box<dyn Read>>,
    path: PathBuf,
    text: Vec<u8>,
    lines_read: u64,
    hasher: Hasher,
    /// The header as the file has it, which version 1 hashes.
    pub(crate) raw_header: Value,
}

impl TrajectoryReader {
    /// Opens a trajectory and reads its first line.
    pub fn open(path: &Path) -> Result<(Header, Self)> {
        Self::start(Box::new(fs_err::File::open(path)?), path)
    }

    pub(crate) fn start(source: Box<dyn Read>, path: &Path) -> Result<(Header, Self)> {
        let (text, hasher, raw_header) = Default::default();
        let source = BufReader::with_capacity(1 << 16, source);
        let mut reader =
            Self { source, path: path.to_owned(), text, lines_read: 0, hasher, raw_header };
        reader.advance()?;
        let first: Value = match unambiguous::parse(&reader.text) {
            Err(error) if unambiguous::is_repeated_key(&error) => return Err(reader.no_line(error)),
            parsed => parsed.unwrap_or_default(),
        };
        if let Some(version) = first["payload"]["schema_version"].as_u64() {
            check_format_version("trajectory", version, v2::VERSION)
                .map_err(|e| e.in_file(path))?;
        }
        reader.raw_header = first["payload"].clone();
        match serde_json::from_slice(&reader.text) {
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

    fn no_line(&self, error: serde_json::Error) -> Error {
        self.locate(Error::failed_check(format!("this is no line of a trajectory: {error}")))
    }

    /// The digest and the count of the lines read.
    pub fn finish(self) -> TrajectoryRecord {
        TrajectoryRecord { sha256: self.hasher.finish(), events: self.lines_read }
    }

    fn advance(&mut self) -> Result<bool> {
        self.text.clear();
        self.source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.text)?;
        self.hasher.update(&self.text);
        self.lines_read += u64::from(!self.text.is_empty());
        Ok(!self.text.is_empty())
    }
}

impl Iterator for TrajectoryReader {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        match self.advance() {
            Ok(false) => None,
            Err(error) => Some(Err(error)),
            Ok(true) => Some(unambiguous::parse(&self.text).map_err(|error| self.no_line(error))),
        }
    }
}
