//! A recording on disk: a header line, then one JSON line for each exchange with a model, or note.

use std::io::{BufRead, BufReader, Seek, SeekFrom};

use fs_err::File;
use pit_base::{Digest, Error, Result, unambiguous};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::route::Route;
use crate::{Connection, ModelCall, Response, request};

pub(super) const FORMAT: &str = "pit-harness recording";
pub(super) const SCHEMA_VERSION: u64 = 2;

/// What names a call within a run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) cell: String,
    pub(crate) repeat: u32,
    pub(crate) request: Digest,
    pub(crate) occurrence: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) format: String,
    pub(super) schema_version: u64,
    /// The run's first model.
    #[serde(flatten)]
    pub(super) declared: Declared,
    /// The version of the prompts and tools behind the requests. Version 1 of this format had only
    /// the first.
    #[serde(default = "first_version")]
    pub(super) tools_version: u64,
}

fn first_version() -> u64 {
    1
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Declared {
    #[serde(default)]
    pub(super) model: String,
    pub(super) version: Option<String>,
}

impl Declared {
    /// A server may give new weights an old name, and one run must not mix the two.
    pub(super) fn is_other_version_of(&self, now: &Connection) -> bool {
        let versions = self.version.as_ref().zip(now.version.as_ref());
        self.model == now.model && versions.is_some_and(|(then, now)| then != now)
    }

    pub(super) fn is_among(&self, models: &[Connection]) -> bool {
        models.iter().any(|now| now.model == self.model && !self.is_other_version_of(now))
    }

    /// The cause for refusing a recording that declares it.
    pub(super) fn as_another(&self) -> String {
        let Self { model, version } = self;
        let version = version.as_ref().map(|it| format!(", version `{it}`")).unwrap_or_default();
        format!("this is a recording of another model: `{model}`{version}")
    }
}

/// A line that is no exchange. 0.1.0 wrote none.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Note {
    /// A model after the first.
    Declared(Declared),
    /// An attempt that was billed and gave no answer.
    Lost { model: String, request_sha256: Digest, tokens: Option<u64> },
}

pub(super) enum Line<Call> {
    Call(Call),
    Note(Note),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Exchange {
    pub(super) cell: String,
    pub(super) repeat: u32,
    pub(super) call: ModelCall,
    pub(super) route: Route,
    pub(super) betas: Option<String>,
    pub(super) request: Box<RawValue>,
    pub(super) response: String,
}

impl Exchange {
    /// The response and its summary, once the stored digests have been shown to follow from the stored bodies.
    pub(super) fn checked(self, header: &Header) -> Result<(Response, ModelCall)> {
        let edited = || {
            Error::failed_check("this call does not match its own digests")
                .hint("the recording was changed after it was written; use the original")
        };
        let body = serde_json::from_str(self.request.get()).map_err(|_| edited())?;
        let request = request::digest(self.route, self.betas.as_deref(), body);
        let response =
            Response::parse(self.route, self.call.status, self.response).map_err(|_| edited())?;
        let mut summary = response.summary(request, self.call.occurrence);
        if header.schema_version == 1 && summary != self.call {
            summary.output_tokens = response.stated_output_tokens();
        }
        if summary == self.call { Ok((response, summary)) } else { Err(edited()) }
    }
}

/// An exchange without its bodies.
#[derive(Deserialize)]
pub(super) struct Label {
    pub(super) cell: String,
    pub(super) repeat: u32,
    pub(super) call: ModelCall,
    pub(super) request: Addressee,
}

#[derive(Deserialize)]
pub(super) struct Addressee {
    pub(super) model: String,
}

/// A place in the file: a byte, and the number of its line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Position {
    pub(super) offset: u64,
    pub(super) line: u64,
}

/// Reads the header, and gives the place after it.
pub(super) fn read_header(file: &mut File) -> Result<(Header, Position)> {
    const LONGEST: u64 = 1 << 16;
    let mut line = Vec::new();
    file.rewind()?;
    BufReader::new(std::io::Read::take(file, LONGEST)).read_until(b'\n', &mut line)?;
    let header = (unambiguous::parse(&line).ok())
        .filter(|header: &Header| header.format == FORMAT)
        .ok_or_else(|| {
            Error::new("this is not a recording of model calls").hint("check the file's name")
        })?;
    pit_base::check_format_version("recording", header.schema_version, SCHEMA_VERSION)?;
    Ok((header, Position { offset: line.len() as u64, line: 1 + u64::from(line.ends_with(b"\n")) }))
}

/// Visits each line from `place` on, parsed and as it stands, and moves `place` past it. A last line that a kill has torn
/// is left unread.
pub(super) fn read_lines<Call: DeserializeOwned>(
    file: &mut File,
    place: &mut Position,
    mut visit: impl FnMut(Line<Call>, Position, &[u8]) -> Result<()>,
) -> Result<()> {
    file.seek(SeekFrom::Start(place.offset))?;
    let (mut reader, mut bytes) = (BufReader::with_capacity(1 << 16, file), Vec::new());
    while reader.read_until(b'\n', &mut bytes)? > 0 {
        let is_ended = bytes.ends_with(b"\n");
        let call = unambiguous::parse(&bytes).map(Line::Call);
        match call.or_else(|_| unambiguous::parse(&bytes).map(Line::Note)) {
            Ok(line) => visit(line, *place, &bytes).map_err(|error| error.line(place.line))?,
            Err(error) if unambiguous::is_repeated_key(&error) => {
                return Err(Error::failed_check("a key is repeated").line(place.line));
            }
            Err(_) if bytes.trim_ascii().is_empty() => {}
            Err(_) if !is_ended => break,
            Err(_) => {
                return Err(Error::new("this line is not a recorded call")
                    .line(place.line)
                    .hint("delete the line; --resume then makes that call again"));
            }
        }
        place.offset += bytes.len() as u64;
        place.line += u64::from(is_ended);
        bytes.clear();
    }
    Ok(())
}
