//! A recording while a run uses it. Only an index is held in memory, and several processes may
//! share the file: each takes a lock on it, and reads what the others added, before it writes.

use std::collections::BTreeMap;
use std::io::{BufReader, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use fs_err::{File, OpenOptions};
use pit_base::{Digest, Error, Result, atomic};
use serde::{Deserialize, Serialize};

use super::file::{
    Exchange, FORMAT, Header, Key, Position, SCHEMA_VERSION, read_header, read_lines,
};
use crate::request::Request;
use crate::response::Response;
use crate::{Connection, ModelCall};

/// What answered calls have cost.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spent {
    pub(crate) calls: u64,
    pub(crate) tokens: u64,
    /// Calls for which the server reported no tokens.
    pub(crate) uncounted: u64,
}

impl Spent {
    fn add(&mut self, call: &ModelCall) {
        if call.is_answered() {
            self.calls += 1;
            self.tokens = self.tokens.saturating_add(call.tokens());
            self.uncounted += u64::from(call.input_tokens.and(call.output_tokens).is_none());
        }
    }
}

pub(crate) struct Journal {
    file: File,
    unread: Position,
    index: BTreeMap<Key, Entry>,
    spent: Spent,
}

struct Entry {
    place: Position,
    is_answered: bool,
    response: Digest,
}

/// The part of a line that the index needs.
#[derive(Deserialize)]
struct Label {
    cell: String,
    repeat: u32,
    call: ModelCall,
}

impl Journal {
    /// Opens a recording to add to it, making it if there is none.
    pub(crate) fn open(path: &Path, model: &Connection, tools_version: u64) -> Result<Self> {
        if path.exists() && !path.is_file() {
            return Err(Error::new("this is not a regular file").hint("name a file to record in"));
        }
        fs_err::create_dir_all(atomic::folder_of(path))?;
        let mut journal =
            Self::new(OpenOptions::new().read(true).append(true).create(true).open(path)?);
        let wanted = Header {
            format: FORMAT.into(),
            schema_version: SCHEMA_VERSION,
            model: model.model.clone(),
            version: model.version.clone(),
            tools_version,
        };
        journal.locked(|journal| {
            if journal.file.metadata()?.len() == 0 {
                journal.file.write_all(&line_of(&wanted))?;
            }
            let header = journal.load()?;
            if header != wanted && journal.index.is_empty() {
                // It holds nothing, as after a first try with a mistyped name.
                journal.file.set_len(0)?;
                journal.file.write_all(&line_of(&wanted))?;
                return journal.load().map(drop);
            }
            check_model(&header, model)
        })?;
        Ok(journal)
    }

    pub(crate) fn open_to_read(path: &Path, model: &Connection) -> Result<Self> {
        let mut journal = Self::new(File::open(path)?);
        check_model(&journal.load()?, model)?;
        Ok(journal)
    }

    fn new(file: File) -> Self {
        let unread = Position { offset: 0, line: 1 };
        Self { file, unread, index: BTreeMap::new(), spent: Spent::default() }
    }

    /// The cost of all that the file held when it was last read.
    pub(crate) fn spent(&self) -> Spent {
        self.spent
    }

    /// Takes in what other processes have added.
    pub(crate) fn refresh(&mut self) -> Result<()> {
        self.locked(Self::catch_up)
    }

    pub(crate) fn has_answer(&self, key: &Key) -> bool {
        self.index.get(key).is_some_and(|entry| entry.is_answered)
    }

    pub(crate) fn response(&mut self, key: &Key) -> Result<Option<Response>> {
        let Some(&Entry { place, .. }) = self.index.get(key) else { return Ok(None) };
        self.file.seek(SeekFrom::Start(place.offset))?;
        let mut line = serde_json::Deserializer::from_reader(BufReader::new(&mut self.file));
        Exchange::deserialize(&mut line)
            .map_err(|error| Error::new(format!("this line is not a recorded call: {error}")))
            .and_then(Exchange::checked_response)
            .map(Some)
            .map_err(|error| error.line(place.line).in_file(self.file.path()))
    }

    /// Adds an exchange, and gives the response that a replay will give: this one, unless another
    /// process has answered the same call first.
    pub(crate) fn append(
        &mut self,
        key: &Key,
        request: &Request,
        response: Response,
    ) -> Result<Response> {
        let call = response.summary(key.request, key.occurrence);
        let (is_answered, digest) = (call.is_answered(), call.response_sha256);
        let line = line_of(&Exchange {
            cell: key.cell.clone(),
            repeat: key.repeat,
            call,
            route: request.route,
            betas: request.betas.clone(),
            request: request.body.clone(),
            response: response.body.clone(),
        });
        let was_first = self.locked(|journal| {
            journal.catch_up()?;
            let was_first = !journal.has_answer(key);
            let is_known = journal.index.get(key).is_some_and(|entry| entry.response == digest);
            if is_answered || !is_known {
                journal.mend_end()?;
                journal.file.write_all(&line)?;
                journal.catch_up()?;
            }
            Ok(was_first)
        })?;
        Ok(if was_first { response } else { self.response(key)?.unwrap_or(response) })
    }

    /// A handle through which to flush the file to disk while others use the journal.
    pub(crate) fn handle(&self) -> Result<File> {
        Ok(self.file.try_clone()?)
    }

    fn load(&mut self) -> Result<Header> {
        let header;
        (header, self.unread) = read_header(&mut self.file)?;
        self.catch_up()?;
        Ok(header)
    }

    /// Indexes the unread lines. The first answer to a call stands; failing one, its last rejection.
    fn catch_up(&mut self) -> Result<()> {
        let Self { file, unread, index, spent } = self;
        read_lines(file, unread, |Label { cell, repeat, call }, place| {
            spent.add(&call);
            let key =
                Key { cell, repeat, request: call.request_sha256, occurrence: call.occurrence };
            if !index.get(&key).is_some_and(|entry| entry.is_answered) {
                let (is_answered, response) = (call.is_answered(), call.response_sha256);
                index.insert(key, Entry { place, is_answered, response });
            }
            Ok(())
        })
    }

    /// Cuts off a torn last line, and ends a whole one that lacks its newline.
    fn mend_end(&mut self) -> Result<()> {
        if self.file.metadata()?.len() > self.unread.offset {
            self.file.set_len(self.unread.offset)?;
        }
        let mut last = [0];
        self.file.file().read_exact_at(&mut last, self.unread.offset - 1)?;
        if last != *b"\n" {
            self.file.write_all(b"\n")?;
        }
        Ok(())
    }

    fn locked<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let lock_and_work = |journal: &mut Self| {
            journal.file.file().lock()?;
            let outcome = work(journal);
            journal.file.file().unlock()?;
            outcome
        };
        lock_and_work(self).map_err(|error: Error| error.in_file(self.file.path()))
    }
}

/// A server may give new weights an old name, and one run must not mix the two.
fn check_model(header: &Header, model: &Connection) -> Result<()> {
    let both_versions = header.version.as_ref().zip(model.version.as_ref());
    if header.model == model.model && both_versions.is_none_or(|(then, now)| then == now) {
        return Ok(());
    }
    let version = header.version.as_ref().map(|version| format!(", version `{version}`"));
    Err(Error::new(format!(
        "this is a recording of another model: `{}`{}",
        header.model,
        version.unwrap_or_default()
    ))
    .hint("name another file with --recording, or correct `model` in the config"))
}

fn line_of(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("a line has only string keys");
    line.push(b'\n');
    line
}
