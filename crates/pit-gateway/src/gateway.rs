//! One run's way to its model: the recording first, then the budget, then the provider.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use pit_base::interrupt;
use pit_base::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::provider::Provider;
use crate::recording::{Journal, Key, ModelCall, Spent};
use crate::request::Request;
use crate::response::Response;
use crate::settings::Budget;
use crate::{Channel, ModelSettings, lock};

/// What a run does with a recording.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Calls the model and keeps nothing.
    Unrecorded,
    /// Calls the model and records in a file, which must hold no answer yet.
    Record(PathBuf),
    /// Answers from the file where it can, and adds the rest to it. The file need not exist.
    Resume(PathBuf),
    /// Answers from the file alone, with no key and no server.
    Replay(PathBuf),
}

/// This process's calls so far. They depend on what was resumed, so they belong in no hashed file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// All calls, reused ones included.
    pub calls: u64,
    /// The calls that the recording answered.
    pub reused_calls: u64,
    /// The tokens read and written in all calls.
    pub tokens: u64,
}

/// The gateway of one run. Its clones are the same gateway.
#[derive(Clone)]
pub struct Gateway(Arc<Shared>);

struct Shared {
    settings: ModelSettings,
    /// `None` in a replay.
    provider: Option<Provider>,
    books: Mutex<Books>,
    usage: Mutex<Usage>,
    /// Once one call has stopped the run, no other is begun or retried.
    stop: OnceLock<Error>,
}

struct Books {
    journal: Option<Journal>,
    spent_unrecorded: Spent,
    calls_under_way: u64,
}

impl Gateway {
    /// Checks the settings, reads the key and opens the recording. It calls no server.
    pub fn open(settings: &ModelSettings, mode: Mode) -> Result<Self> {
        settings.check()?;
        let endpoint = settings.endpoint()?.ok_or_else(|| {
            Error::new("the config names no model to call")
                .hint(r#"add "model": {"name": "NAME", "endpoint": "http://127.0.0.1:8080/v1"}"#)
        })?;
        let provider = match mode {
            Mode::Replay(_) => None,
            _ => Some(Provider::new(settings, endpoint)?),
        };
        let open = |path: &Path, how: fn(&Path, &ModelSettings) -> Result<Journal>| {
            how(path, settings).map(Some).map_err(|error| error.in_file(path))
        };
        let journal = match &mode {
            Mode::Unrecorded => None,
            Mode::Record(path) => open(path, open_unused)?,
            Mode::Resume(path) => open(path, Journal::open)?,
            Mode::Replay(path) => open(path, Journal::open_to_read)?,
        };
        let books = Books { journal, spent_unrecorded: Spent::default(), calls_under_way: 0 };
        Ok(Self(Arc::new(Shared {
            settings: settings.clone(),
            provider,
            books: Mutex::new(books),
            usage: Mutex::default(),
            stop: OnceLock::new(),
        })))
    }

    /// The channel for one cell. A cell that is begun again needs a new one.
    pub fn channel(&self, cell: &str, repeat: u32) -> Arc<Channel> {
        Arc::new(Channel::new(self.clone(), cell, repeat))
    }

    /// The counts so far.
    pub fn usage(&self) -> Usage {
        *lock(&self.0.usage)
    }

    pub(crate) fn settings(&self) -> &ModelSettings {
        &self.0.settings
    }

    /// Answers a call. An error means that the run must stop.
    pub(crate) fn answer(&self, key: &Key, request: &Request) -> Result<(Response, ModelCall)> {
        let answered = match &self.0.provider {
            Some(provider) => self.reuse_or_buy(provider, key, request),
            None => self.replay(key).map(|response| (response, true)),
        };
        let (response, is_reused) =
            answered.map_err(|error| self.0.stop.get_or_init(|| error).clone())?;
        let call = response.summary(key.request, key.occurrence);
        let mut usage = lock(&self.0.usage);
        usage.calls += 1;
        usage.reused_calls += u64::from(is_reused);
        usage.tokens = usage.tokens.saturating_add(call.tokens());
        Ok((response, call))
    }

    fn replay(&self, key: &Key) -> Result<Response> {
        let recorded = lock(&self.0.books).journal.as_mut().map(|journal| journal.response(key));
        recorded.transpose()?.flatten().ok_or_else(|| {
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

    /// Gives a response, and whether it came from the recording. A recorded rejection cost nothing
    /// and its cause may have been mended, so that request is sent again.
    fn reuse_or_buy(
        &self,
        provider: &Provider,
        key: &Key,
        request: &Request,
    ) -> Result<(Response, bool)> {
        let go_on = || self.0.stop.get().cloned().map_or_else(interrupt::check, Err);
        let mut books = lock(&self.0.books);
        if let Some(journal) = &mut books.journal {
            journal.refresh()?;
            if journal.has_answer(key)
                && let Some(response) = journal.response(key)?
            {
                return Ok((response, true));
            }
        }
        go_on()?;
        books.check(self.0.settings.budget)?;
        books.calls_under_way += 1;
        drop(books);

        let sent = provider.send(request, go_on);

        let mut books = lock(&self.0.books);
        books.calls_under_way -= 1;
        let response = sent?;
        let Some(journal) = &mut books.journal else {
            books.spent_unrecorded.add(&response.summary(key.request, key.occurrence));
            return Ok((response, false));
        };
        let (response, file) = (journal.append(key, request, response)?, journal.handle()?);
        drop(books);
        file.sync_data()?;
        Ok((response, false))
    }
}

impl Books {
    /// Refuses another call once a budget is spent.
    fn check(&self, budget: Budget) -> Result<()> {
        let spent = self.journal.as_ref().map_or(self.spent_unrecorded, Journal::spent);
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
                let next = if self.journal.is_some() { "go on with --resume" } else { "run again" };
                return Err(Error::failed_check(format!(
                    "the budget is spent: {used} of {limit} {unit}"
                ))
                .hint(format!("raise `model.budget.{unit}`, then {next}")));
            }
        }
        Ok(())
    }
}

fn open_unused(path: &Path, settings: &ModelSettings) -> Result<Journal> {
    let journal = Journal::open(path, settings)?;
    match journal.spent().calls {
        0 => Ok(journal),
        calls => Err(Error::new(format!("this recording already holds model calls ({calls})")).hint(
            "go on from it with --resume, repeat it with --replay, or name a new file with --recording",
        )),
    }
}
