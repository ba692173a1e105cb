//! One run's way to its model: the recording first, then the budget, then the provider.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use pit_base::{Error, Result, interrupt};
use serde::{Deserialize, Serialize};

use crate::provider::Provider;
use crate::recording::{Journal, Key};
use crate::request::Request;
use crate::{Budget, Connection, ModelCall, Response, lock};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Calls the model and records in a file, which must hold no answer yet.
    #[default]
    Record,
    /// Answers from the file where it can, and adds the rest to it. The file need not exist.
    Resume,
    /// Answers from the file alone, with no key and no server.
    Replay,
}

impl Mode {
    pub fn of_flags(resume: bool, replay: bool) -> Self {
        match (resume, replay) {
            (_, true) => Self::Replay,
            (true, _) => Self::Resume,
            _ => Self::Record,
        }
    }
}

/// The gateway of one run. Its clones are the same gateway.
#[derive(Clone)]
pub struct Gateway(Arc<Shared>);

struct Shared {
    connection: Connection,
    /// `None` in a replay.
    provider: Option<Provider>,
    books: Mutex<Books>,
    tokens: AtomicU64,
    /// Once one call has stopped the run, no other is begun or retried.
    stop: OnceLock<Error>,
}

struct Books {
    journal: Journal,
    calls_under_way: u64,
}

impl Gateway {
    /// Reads the key and opens the recording, marking a new one with `tools_version`. It calls no
    /// server.
    pub fn open(
        connection: Connection,
        path: &Path,
        mode: Mode,
        tools_version: u64,
    ) -> Result<Self> {
        let provider = (mode != Mode::Replay).then(|| Provider::new(&connection)).transpose()?;
        let journal = match mode {
            Mode::Record => Journal::open(path, &connection, tools_version).and_then(unused),
            Mode::Resume => Journal::open(path, &connection, tools_version),
            Mode::Replay => Journal::open_to_read(path, &connection),
        };
        let journal = journal.map_err(|error| error.in_file(path))?;
        let books = Mutex::new(Books { journal, calls_under_way: 0 });
        let (tokens, stop) = Default::default();
        Ok(Self(Arc::new(Shared { connection, provider, books, tokens, stop })))
    }

    /// The tokens read and written in this process's calls so far, those from the recording too.
    pub fn tokens(&self) -> u64 {
        self.0.tokens.load(Relaxed)
    }

    pub(crate) fn connection(&self) -> &Connection {
        &self.0.connection
    }

    /// Answers a call. An error means that the run must stop.
    pub(crate) fn answer(&self, key: &Key, request: &Request) -> Result<(Response, ModelCall)> {
        let answered = match &self.0.provider {
            Some(provider) => self.reuse_or_buy(provider, key, request),
            None => self.replay(key),
        };
        let response = answered.map_err(|error| self.0.stop.get_or_init(|| error).clone())?;
        let call = response.summary(key.request, key.occurrence);
        self.0.tokens.update(Relaxed, Relaxed, |sum| sum.saturating_add(call.tokens()));
        Ok((response, call))
    }

    fn replay(&self, key: &Key) -> Result<Response> {
        lock(&self.0.books).journal.response(key)?.ok_or_else(|| {
            Error::new(format!(
                "the recording lacks a request of cell {}, repeat {}: {}",
                key.cell, key.repeat, key.request
            ))
            .hint(
                "a replay needs a finished recording, and the agent, config and release that \
                 made it; --resume makes the missing calls",
            )
        })
    }

    /// A recorded rejection cost nothing and its cause may have been mended, so that request is
    /// sent again.
    fn reuse_or_buy(&self, provider: &Provider, key: &Key, request: &Request) -> Result<Response> {
        let go_on = || self.0.stop.get().cloned().map_or_else(interrupt::check, Err);
        let mut books = lock(&self.0.books);
        books.journal.refresh()?;
        if books.journal.has_answer(key)
            && let Some(response) = books.journal.response(key)?
        {
            return Ok(response);
        }
        go_on()?;
        books.check(self.0.connection.budget)?;
        books.calls_under_way += 1;
        drop(books);

        let sent = provider.send(request, go_on);

        let mut books = lock(&self.0.books);
        books.calls_under_way -= 1;
        let (response, file) =
            (books.journal.append(key, request, sent?)?, books.journal.handle()?);
        drop(books);
        file.sync_data()?;
        Ok(response)
    }
}

impl Books {
    /// Refuses another call once a budget is spent.
    fn check(&self, budget: Budget) -> Result<()> {
        let spent = self.journal.spent();
        if budget.tokens.is_some() && spent.uncounted > 0 {
            return Err(Error::new(
                "the server reports no tokens, so `model.budget.tokens` cannot be kept",
            )
            .hint("set `model.budget.calls` in its place, then go on with --resume"));
        }
        let limits = [
            ("calls", budget.calls, spent.calls + self.calls_under_way),
            ("tokens", budget.tokens, spent.tokens),
        ];
        for (unit, limit, used) in limits {
            if let Some(limit) = limit.filter(|limit| used >= *limit) {
                return Err(Error::failed_check(format!(
                    "the budget is spent: {used} of {limit} {unit}"
                ))
                .hint(format!("raise `model.budget.{unit}`, then go on with --resume")));
            }
        }
        Ok(())
    }
}

fn unused(journal: Journal) -> Result<Journal> {
    match journal.spent().calls {
        0 => Ok(journal),
        calls => Err(Error::new(format!("this recording already holds model calls ({calls})")).hint(
            "go on from it with --resume, repeat it with --replay, or name a new file with --recording",
        )),
    }
}
