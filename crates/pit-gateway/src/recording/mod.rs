//! The recording of a run's exchanges with its models.

mod extract;
mod file;
mod journal;
mod spending;

use std::collections::BTreeSet;
use std::path::Path;

use fs_err::File;
use pit_base::{Error, Result};
use serde_json::Value;

pub use self::extract::Extract;
pub(crate) use self::file::Key;
use self::file::{Declared, Exchange, Header, Line, read_header, read_lines};
pub(crate) use self::journal::Journal;
use crate::ModelCall;

/// The calls in a recording, for checking a trajectory against it.
#[derive(Debug)]
pub struct Recording {
    first_model: Declared,
    calls: BTreeSet<(String, u32, ModelCall)>,
}

/// A call of a recording, once it has been held against its digests.
pub struct Recorded<'a> {
    pub cell: &'a str,
    pub repeat: u32,
    pub call: &'a ModelCall,
    /// The API's path under `/v1`.
    pub path: &'a str,
    pub request: &'a Value,
    /// What the model said, in the API's own layout.
    pub output: &'a Value,
}

impl Recording {
    /// Reads a recording, and computes every digest in it again.
    pub fn read(path: &Path) -> Result<Self> {
        let mut calls = BTreeSet::new();
        let header = read_exchanges(path, |exchange, header| {
            calls.insert((exchange.cell.clone(), exchange.repeat, exchange.call.clone()));
            exchange.checked(header).map(drop)
        })?;
        Ok(Self { first_model: header.declared, calls })
    }

    /// A failed check, unless the model that it names is one of these.
    pub fn check_is_of(&self, models: &[&str]) -> Result<()> {
        match models.contains(&self.first_model.model.as_str()) {
            true => Ok(()),
            false => Err(Error::failed_check(self.first_model.as_another())),
        }
    }

    /// The version of the tools that made the recording at `path`, if there is one with a call in it.
    pub fn tools_version(path: &Path) -> Option<u64> {
        let length = path.metadata().ok().filter(|it| it.is_file())?.len();
        let (header, end) = read_header(&mut File::open(path).ok()?).ok()?;
        (length > end.offset).then_some(header.tools_version)
    }

    /// Shows `visitor` each call in the order recorded.
    pub fn visit(path: &Path, mut visitor: impl FnMut(Recorded) -> Result<()>) -> Result<()> {
        read_exchanges(path, |exchange, header| {
            let (cell, repeat) = (&exchange.cell.clone(), exchange.repeat);
            let path = exchange.route.path();
            let request = &serde_json::from_str(exchange.request.get()).unwrap_or_default();
            let (response, call) = &exchange.checked(header)?;
            visitor(Recorded { cell, repeat, call, path, request, output: response.output() })
        })
        .map(drop)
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

fn read_exchanges(
    path: &Path,
    mut visit: impl FnMut(Exchange, &Header) -> Result<()>,
) -> Result<Header> {
    let mut file = File::open(path)?;
    let mut read_all = || {
        let (header, mut place) = read_header(&mut file)?;
        read_lines(&mut file, &mut place, |line, _, _| match line {
            Line::Call(exchange) => visit(exchange, &header),
            Line::Note(_) => Ok(()),
        })
        .map(|()| header)
    };
    read_all().map_err(|error| error.in_file(path))
}
