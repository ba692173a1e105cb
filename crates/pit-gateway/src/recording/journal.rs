//! A recording while a run uses it. Only an index is held in memory, and several processes may
//! share the file: each takes a lock on it, and reads what the others added, before it writes.

use std::collections::BTreeMap;
use std::io::{BufReader, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use fs_err::{File, OpenOptions};
use pit_base::{Error, Result, atomic};
use serde::{Deserialize, Serialize};

use super::file::{
    Declared, Exchange, FORMAT, Header, Key, Label, Line, Note, Position, SCHEMA_VERSION,
    read_header, read_lines,
};
use super::spending::Spending;
use crate::budget::Spent;
use crate::request::Request;
use crate::response::Response;
use crate::{Connection, ModelCall};

pub(crate) struct Journal {
    file: File,
    header: Header,
    unread: Position,
    index: BTreeMap<Key, Entry>,
    /// The header's model, and then the others.
    models: Vec<Declared>,
    spending: Spending,
}

struct Entry {
    place: Position,
    call: ModelCall,
}

impl Journal {
    /// Opens a recording of `models` to add to it, making it if there is none.
    pub(crate) fn open(path: &Path, models: &[Connection], tools_version: u64) -> Result<Self> {
        if path.exists() && !path.is_file() {
            return Err(Error::new("this is not a regular file").hint("name a file to record in"));
        }
        fs_err::create_dir_all(atomic::folder_of(path))?;
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
        let wanted = Header {
            format: FORMAT.into(),
            schema_version: SCHEMA_VERSION,
            declared: declared(&models[0]),
            tools_version,
        };
        // On an error, closing the file unlocks it.
        file.file().lock()?;
        if file.metadata()?.len() == 0 {
            file.write_all(&line_of(&wanted))?;
        }
        let mut journal = Self::load(file)?;
        let is_unused = journal.index.is_empty() && journal.spending.is_empty();
        if is_unused && (journal.header != wanted || journal.check(models).is_err()) {
            // It holds nothing, as after a first try with a mistyped name.
            journal.file.set_len(0)?;
            journal.file.write_all(&line_of(&wanted))?;
            journal = Self::load(journal.file)?;
        }
        journal.check(models)?;
        for model in models {
            if journal.models.iter().all(|known| known.model != model.model) {
                journal.write(&line_of(&Note::Declared(declared(model))))?;
            }
        }
        journal.file.file().unlock()?;
        Ok(journal)
    }

    pub(crate) fn open_to_read(path: &Path, models: &[Connection]) -> Result<Self> {
        let journal = Self::load(File::open(path)?)?;
        journal.check(models).map(|()| journal)
    }

    fn load(mut file: File) -> Result<Self> {
        let (header, unread) = read_header(&mut file)?;
        let (models, (index, spending)) = (vec![header.declared.clone()], Default::default());
        let mut journal = Self { file, header, unread, index, models, spending };
        journal.catch_up().map(|()| journal)
    }

    fn check(&self, models: &[Connection]) -> Result<()> {
        let first = Some(&self.header.declared).filter(|first| !first.is_among(models));
        let is_outdated = |then: &&Declared| models.iter().any(|now| then.is_other_version_of(now));
        first.or_else(|| self.models.iter().find(is_outdated)).map_or(Ok(()), |other| {
            Err(Error::new(other.as_another())
                .hint("name another file with --recording, or correct the model in the config"))
        })
    }

    /// Sets disk space aside for the answers to so many calls like `request`, so that a disk that is
    /// full stops the run before a call is paid for, and not after.
    pub(crate) fn reserve(&self, request: &Request, calls: u64) -> Result<()> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{FallocateFlags, fallocate};
            use rustix::io::Errno;

            const ROOM_FOR_AN_ANSWER: u64 = 256 << 10;
            let bytes = calls * (request.body.get().len() as u64 + ROOM_FOR_AN_ANSWER);
            // Any other error says only that this file system cannot set space aside.
            if let Err(error @ (Errno::NOSPC | Errno::DQUOT)) =
                fallocate(self.file.file(), FallocateFlags::KEEP_SIZE, self.unread.offset, bytes)
            {
                return Err(Error::new(format!("there is no room for another call: {error}"))
                    .in_file(self.file.path())
                    .hint("make room, and go on with --resume"));
            }
        }
        Ok(())
    }

    /// What a model had cost when the file was last read.
    pub(crate) fn spent(&self, model: &str) -> Spent {
        self.spending.of(model)
    }

    pub(crate) fn answered_calls(&self) -> usize {
        self.index.values().filter(|entry| entry.call.is_billed()).count()
    }

    /// Takes in what other processes have added.
    pub(crate) fn refresh(&mut self) -> Result<()> {
        self.locked(Self::catch_up)
    }

    /// Whether the call has an outcome that stands.
    pub(crate) fn has_answer(&self, key: &Key) -> bool {
        self.index.get(key).is_some_and(|entry| entry.call.stands())
    }

    pub(crate) fn response(&mut self, key: &Key) -> Result<Option<(Response, ModelCall)>> {
        let Some(&Entry { place, .. }) = self.index.get(key) else { return Ok(None) };
        self.file.seek(SeekFrom::Start(place.offset))?;
        let mut line = serde_json::Deserializer::from_reader(BufReader::new(&mut self.file));
        Exchange::deserialize(&mut line)
            .map_err(|error| Error::new(format!("this line is not a recorded call: {error}")))
            .and_then(|exchange| exchange.checked(&self.header))
            .map(Some)
            .map_err(|error| error.line(place.line).in_file(self.file.path()))
    }

    /// Adds an exchange, and gives what a replay will give: this one, unless another process has
    /// answered the same call first.
    pub(crate) fn append(
        &mut self,
        key: &Key,
        request: &Request,
        (response, call): (Response, ModelCall),
    ) -> Result<(Response, ModelCall)> {
        let line = line_of(&Exchange {
            cell: key.cell.clone(),
            repeat: key.repeat,
            call: call.clone(),
            route: request.route,
            betas: request.betas.clone(),
            request: request.body.clone(),
            response: response.body.clone(),
        });
        let was_first = self.locked(|journal| {
            journal.catch_up()?;
            let was_first = !journal.has_answer(key);
            let is_known = journal
                .index
                .get(key)
                .is_some_and(|it| it.call.response_sha256 == call.response_sha256);
            if call.is_billed() || (was_first && (call.stands() || !is_known)) {
                journal.write(&line)?;
            }
            Ok(was_first)
        })?;
        let earlier = if was_first { None } else { self.response(key)? };
        Ok(earlier.unwrap_or((response, call)))
    }

    /// Adds an attempt that was billed and gave no answer, for the budget's sake.
    pub(crate) fn append_lost(&mut self, request: &Request, tokens: Option<u64>) -> Result<()> {
        let note =
            Note::Lost { model: request.model.clone(), request_sha256: request.digest, tokens };
        self.locked(|journal| journal.catch_up().and_then(|()| journal.write(&line_of(&note))))
    }

    /// A handle through which to flush the file to disk while others use the journal.
    pub(crate) fn handle(&self) -> Result<File> {
        Ok(self.file.try_clone()?)
    }

    /// Indexes the unread lines. The first answer to a call stands; failing one, its last rejection.
    fn catch_up(&mut self) -> Result<()> {
        let Self { file, unread, index, models, spending, .. } = self;
        read_lines(file, unread, |line, place, _| {
            match line {
                Line::Note(Note::Declared(model)) => models.push(model),
                Line::Note(Note::Lost { model, request_sha256, tokens }) => {
                    spending.add_lost(model, request_sha256, tokens);
                }
                Line::Call(Label { cell, repeat, call, request }) => {
                    if call.is_billed() {
                        spending.add_answer(request.model, &call);
                    }
                    let key = Key {
                        cell,
                        repeat,
                        request: call.request_sha256,
                        occurrence: call.occurrence,
                    };
                    if !index.get(&key).is_some_and(|entry| entry.call.is_answered()) {
                        index.insert(key, Entry { place, call });
                    }
                }
            }
            Ok(())
        })
    }

    /// Adds a line to a file that is locked and has been read to its end.
    fn write(&mut self, line: &[u8]) -> Result<()> {
        self.mend_end()?;
        self.file.write_all(line)?;
        self.catch_up()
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

fn declared(model: &Connection) -> Declared {
    Declared { model: model.model.clone(), version: model.version.clone() }
}

fn line_of(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("a line has only string keys");
    line.push(b'\n');
    line
}
