//! The recording: a header line, then one JSON line for each exchange with the model.

mod journal;

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;

use fs_err::File;
use pit_base::{Digest, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

pub(crate) use journal::{Journal, Spent};

use crate::request;
use crate::response::{OK, Response};
use crate::route::Route;

const FORMAT: &str = "pit-harness recording";
const SCHEMA_VERSION: u64 = 1;

/// One call of the model, as the trajectory holds it: nothing here depends on time or chance.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ModelCall {
    /// The digest of the request, less the provider's ids.
    pub request_sha256: Digest,
    /// How many times the cell had made the same request before.
    pub occurrence: u32,
    /// 200, or the status with which the server rejected the request.
    pub status: u16,
    /// The digest of what the model said, less ids and timestamps.
    pub response_sha256: Digest,
    /// The tokens read, cached ones included, if the server reported them.
    pub input_tokens: Option<u64>,
    /// The tokens written, if the server reported them.
    pub output_tokens: Option<u64>,
    /// The model's id as the server gave it back.
    pub model: Option<String>,
}

impl ModelCall {
    pub(crate) fn is_answered(&self) -> bool {
        self.status == OK
    }

    pub(crate) fn tokens(&self) -> u64 {
        self.input_tokens.unwrap_or(0).saturating_add(self.output_tokens.unwrap_or(0))
    }
}

/// What names a call within a run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) cell: String,
    pub(crate) repeat: u32,
    pub(crate) request: Digest,
    pub(crate) occurrence: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Header {
    format: String,
    schema_version: u64,
    #[serde(default)]
    model: String,
    version: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Exchange {
    cell: String,
    repeat: u32,
    call: ModelCall,
    route: Route,
    betas: Option<String>,
    request: Box<RawValue>,
    response: String,
}

impl Exchange {
    /// The response, once the stored digests have been shown to follow from the stored bodies.
    fn checked_response(self) -> Result<Response> {
        let edited = || {
            Error::failed_check("this call does not match its own digests")
                .hint("the recording was changed after it was written; use the original")
        };
        let body = serde_json::from_str(self.request.get()).map_err(|_| edited())?;
        let request = request::digest(self.route, self.betas.as_deref(), body);
        Response::parse(self.route, self.call.status, self.response)
            .ok()
            .filter(|response| response.summary(request, self.call.occurrence) == self.call)
            .ok_or_else(edited)
    }
}

/// The calls in a recording, for checking a trajectory against it.
#[derive(Debug, Clone)]
pub struct Recording {
    calls: BTreeSet<(String, u32, ModelCall)>,
}

impl Recording {
    /// Reads a recording, and computes every digest in it again.
    pub fn read(path: &Path) -> Result<Self> {
        let mut calls = BTreeSet::new();
        read_exchanges(path, |exchange| {
            calls.insert((exchange.cell.clone(), exchange.repeat, exchange.call.clone()));
            exchange.checked_response().map(drop)
        })?;
        Ok(Self { calls })
    }

    /// Shows `visitor` each call in the order recorded, with its request's body and the model's
    /// output, once they have been held against their digests.
    pub fn visit(path: &Path, mut visitor: impl FnMut(&ModelCall, &Value, &Value)) -> Result<()> {
        read_exchanges(path, |exchange| {
            let call = exchange.call.clone();
            let request = serde_json::from_str(exchange.request.get()).unwrap_or_default();
            visitor(&call, &request, exchange.checked_response()?.output());
            Ok(())
        })
    }

    /// Whether a cell's call is in the recording, with the same response.
    pub fn holds(&self, cell: &str, repeat: u32, call: &ModelCall) -> bool {
        self.calls.contains(&(cell.to_owned(), repeat, call.clone()))
    }

    /// Every call with its cell and repeat, in an order that does not depend on timing.
    pub fn calls(&self) -> impl Iterator<Item = (&str, u32, &ModelCall)> {
        self.calls.iter().map(|(cell, repeat, call)| (cell.as_str(), *repeat, call))
    }
}

fn read_exchanges(path: &Path, mut visit: impl FnMut(Exchange) -> Result<()>) -> Result<()> {
    let mut file = File::open(path)?;
    let mut read_all = || {
        let (_, mut place) = read_header(&mut file)?;
        read_lines(&mut file, &mut place, |exchange, _| visit(exchange))
    };
    read_all().map_err(|error| error.in_file(path))
}

/// A place in the file: a byte, and the number of its line.
#[derive(Debug, Clone, Copy)]
struct Place {
    offset: u64,
    line: u64,
}

/// Reads the header, and gives the place after it.
fn read_header(file: &mut File) -> Result<(Header, Place)> {
    const LONGEST: u64 = 1 << 16;
    let mut line = Vec::new();
    file.rewind()?;
    BufReader::new(std::io::Read::take(file, LONGEST)).read_until(b'\n', &mut line)?;
    let header = (serde_json::from_slice(&line).ok())
        .filter(|header: &Header| header.format == FORMAT)
        .ok_or_else(|| {
            Error::new("this is not a recording of model calls").hint("check the file's name")
        })?;
    pit_base::check_format_version("recording", header.schema_version, SCHEMA_VERSION)?;
    Ok((header, Place { offset: line.len() as u64, line: 1 + u64::from(line.ends_with(b"\n")) }))
}

/// Visits each line from `place` on, and moves `place` past it. A last line that a kill has torn
/// is left unread.
fn read_lines<Line: DeserializeOwned>(
    file: &mut File,
    place: &mut Place,
    mut visit: impl FnMut(Line, Place) -> Result<()>,
) -> Result<()> {
    file.seek(SeekFrom::Start(place.offset))?;
    let (mut reader, mut bytes) = (BufReader::with_capacity(1 << 16, file), Vec::new());
    while reader.read_until(b'\n', &mut bytes)? > 0 {
        let is_ended = bytes.ends_with(b"\n");
        match serde_json::from_slice(&bytes) {
            Ok(line) => visit(line, *place).map_err(|error| error.line(place.line))?,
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
