//! One run's way to its models: the recording first, then the budget, then the provider.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use pit_base::{Error, Result, interrupt};
use serde::{Deserialize, Serialize};

use crate::ollama::PromptCounts;
use crate::provider::{Payer, Provider};
use crate::recording::{Journal, Key};
use crate::request::{Allowed, Request};
use crate::{Connection, ModelCall, Response, lock};

/// How many different refusals the user is told of.
const MOST_WARNINGS: usize = 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Calls the model and records in a file, which must hold no answer yet.
    #[default]
    Record,
    /// Answers from the file where it can, and adds the rest to it. The file need not exist.
    Resume,
    /// Answers from the file alone, with no key and no server.
    Replay,
    /// The same, for a second reader: a request that the file lacks is a failed check.
    Verify,
}

impl Mode {
    pub fn of_flags(resume: bool, replay: bool) -> Self {
        match (resume, replay) {
            (_, true) => Self::Replay,
            (true, _) => Self::Resume,
            _ => Self::Record,
        }
    }

    pub fn calls_models(self) -> bool {
        matches!(self, Self::Record | Self::Resume)
    }
}

/// The gateway of one run. Its clones are the same gateway.
#[derive(Clone)]
pub struct Gateway(Arc<Shared>);

struct Shared {
    /// In the config's order.
    models: Vec<Model>,
    mode: Mode,
    allowed: Allowed,
    journal: Mutex<Journal>,
    prompts: Mutex<PromptCounts>,
    refusals: Mutex<BTreeSet<String>>,
    tokens: AtomicU64,
    /// Once one call has stopped the run, no other is begun or retried.
    stop: OnceLock<Error>,
}

struct Model {
    connection: Connection,
    /// `None` in a replay.
    provider: Option<Provider>,
    /// It changes only while the journal is locked.
    calls_under_way: AtomicU64,
}

impl Gateway {
    /// Reads the keys of one model or more and opens the recording, marking a new one with
    /// `tools_version`. It calls no server.
    pub fn open(
        models: &[Connection],
        path: &Path,
        mode: Mode,
        tools_version: u64,
    ) -> Result<Self> {
        let names = models.iter().map(|it| it.model.clone()).collect();
        let served = models.iter().map(|connection| {
            let provider = mode.calls_models().then(|| Provider::new(connection)).transpose()?;
            Ok(Model { connection: connection.clone(), provider, calls_under_way: 0.into() })
        });
        let served = served.collect::<Result<_>>()?;
        let journal = match mode {
            Mode::Record => Journal::open(path, models, tools_version).and_then(unused),
            Mode::Resume => Journal::open(path, models, tools_version),
            Mode::Replay | Mode::Verify => Journal::open_to_read(path, models),
        };
        let (prompts, refusals, tokens, stop) = Default::default();
        Ok(Self(Arc::new(Shared {
            models: served,
            mode,
            allowed: Allowed { models: names, is_version_1: tools_version == 1 },
            journal: journal.map_err(|error| error.in_file(path))?.into(),
            prompts,
            refusals,
            tokens,
            stop,
        })))
    }

    /// The tokens read and written in this process's calls so far, those from the recording too.
    pub fn tokens(&self) -> u64 {
        self.0.tokens.load(Relaxed)
    }

    /// The first model, which the built-in agent uses.
    pub(crate) fn connection(&self) -> &Connection {
        &self.0.models[0].connection
    }

    pub(crate) fn allowed(&self) -> &Allowed {
        &self.0.allowed
    }

    /// Whether the user has yet to hear of this refusal, and has not heard of too many.
    pub(crate) fn is_news(&self, warning: &str) -> bool {
        let mut heard = lock(&self.0.refusals);
        heard.len() < MOST_WARNINGS && heard.insert(warning.to_owned())
    }

    /// Answers a call. An error means that the run must stop.
    pub(crate) fn answer(&self, key: &Key, request: &Request) -> Result<(Response, ModelCall)> {
        let model = self.0.models.iter().find(|it| it.connection.model == request.model);
        let model = model.expect("a request is screened for its model");
        let answered = match &model.provider {
            Some(provider) => Purchase { shared: &self.0, model, request }.make(provider, key),
            None => self.replay(key),
        };
        let (response, call) =
            answered.map_err(|error| self.0.stop.get_or_init(|| error).clone())?;
        self.0.tokens.update(Relaxed, Relaxed, |sum| sum.saturating_add(call.tokens()));
        Ok((response, call))
    }

    fn replay(&self, key: &Key) -> Result<(Response, ModelCall)> {
        lock(&self.0.journal).response(key)?.ok_or_else(|| {
            let Key { cell, repeat, request, .. } = key;
            let cause =
                format!("the recording lacks a request of cell {cell}, repeat {repeat}: {request}");
            match self.0.mode {
                Mode::Verify => Error::failed_check(cause),
                _ => Error::new(cause).hint(
                    "a replay needs a finished recording, and the agent, config and release that \
                     made it; --resume makes the missing calls",
                ),
            }
        })
    }
}

impl Shared {
    fn check_not_stopped(&self) -> Result<()> {
        self.stop.get().cloned().map_or_else(interrupt::check, Err)
    }
}

/// One call that may have to be paid for.
struct Purchase<'a> {
    shared: &'a Shared,
    model: &'a Model,
    request: &'a Request,
}

impl Purchase<'_> {
    /// A plain rejection cost nothing and its cause may have been mended, so that request is sent
    /// again if the budget has room.
    fn make(&self, provider: &Provider, key: &Key) -> Result<(Response, ModelCall)> {
        let mut journal = lock(&self.shared.journal);
        journal.refresh()?;
        if journal.has_answer(key)
            && let Some(answer) = journal.response(key)?
        {
            drop(journal);
            // Its count serves to judge the next call. What is recorded stands, cut or not.
            self.check_prompt(&answer).ok();
            return Ok(answer);
        }
        self.shared.check_not_stopped()?;
        if let Err(spent) = self.check_budget(&journal, 0) {
            return journal.response(key)?.ok_or(spent);
        }
        let under_way = self.shared.models.iter().map(|it| it.calls_under_way.load(Relaxed));
        journal.reserve(self.request, 1 + under_way.sum::<u64>())?;
        self.model.calls_under_way.fetch_add(1, Relaxed);
        drop(journal);

        let bought = self.buy(provider, key);

        let mut journal = lock(&self.shared.journal);
        self.model.calls_under_way.fetch_sub(1, Relaxed);
        let (answer, file) = (journal.append(key, self.request, bought?)?, journal.handle()?);
        drop(journal);
        file.sync_data()?;
        Ok(answer)
    }

    fn buy(&self, provider: &Provider, key: &Key) -> Result<(Response, ModelCall)> {
        let response = provider.send(self.request, self)?;
        let call = response.summary(key.request, key.occurrence);
        let answer = (response, call);
        match self.check_prompt(&answer) {
            Ok(()) => Ok(answer),
            Err(cut) => self.lost(Some(answer.1.tokens())).and(Err(cut)),
        }
    }

    fn check_prompt(&self, answer: &(Response, ModelCall)) -> Result<()> {
        lock(&self.shared.prompts).check(&self.model.connection, self.request, answer)
    }

    /// `own` is 1 once this call is itself among those under way.
    fn check_budget(&self, journal: &Journal, own: u64) -> Result<()> {
        let Connection { model, budget, config_key, .. } = &self.model.connection;
        budget.check(
            journal.spent(model),
            self.model.calls_under_way.load(Relaxed) - own,
            config_key,
        )
    }
}

impl Payer for Purchase<'_> {
    fn lost(&self, tokens: Option<u64>) -> Result<()> {
        lock(&self.shared.journal).append_lost(self.request, tokens)
    }

    fn go_on(&self) -> Result<()> {
        self.shared.check_not_stopped()?;
        self.check_budget(&lock(&self.shared.journal), 1)
    }
}

fn unused(journal: Journal) -> Result<Journal> {
    match journal.answered_calls() {
        0 => Ok(journal),
        calls => Err(Error::new(format!("this recording already holds model calls ({calls})")).hint(
            "go on from it with --resume, repeat it with --replay, or name a new file with --recording",
        )),
    }
}
