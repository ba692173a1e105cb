//! The user's own agent, in a sealed process: the conversation, and every way it can go wrong.

use std::sync::Arc;
use std::time::Duration;

use pit_base::{Error, Result, interrupt};
use pit_guard::{Breach, Egress, Guard, ModelChannel, Sealed};
use serde_json::{Value, json};

use super::contract::{Agent, Failure, NoTools, Reply, Request, Tools};
use super::protocol::{Message, request_line};
use crate::FailureCause;
use crate::config::Env;

/// Imports may take this long, however short the time limit of a decision.
const LOAD_TIME: Duration = Duration::from_secs(120);
/// The Python worker answers this request, which is never sent, once it has loaded the agent.
const LOAD_ID: u64 = 0;

/// Its process starts at the first request, and anew after a crash.
pub(super) struct SealedAgent<'a> {
    guard: &'a Guard,
    env: &'a Env,
    model: Option<Arc<dyn ModelChannel>>,
    process: Option<Sealed<'a>>,
    last_id: u64,
    has_loaded: bool,
}

enum Ending {
    /// The agent replied, and can be asked again.
    Replied(Result<Value, Failure>),
    /// Its process is of no more use.
    Broke(Failure),
}

impl<'a> SealedAgent<'a> {
    pub(super) fn new(
        guard: &'a Guard,
        env: &'a Env,
        model: Option<Arc<dyn ModelChannel>>,
    ) -> Self {
        Self { guard, env, model, process: None, last_id: LOAD_ID, has_loaded: false }
    }

    /// Gives the reply of a load that failed, unless the agent has never loaded at all.
    fn load(&mut self, process: &mut Sealed) -> Result<Option<Reply>> {
        process.begin_request(LOAD_TIME.max(self.guard.time_limit()));
        let (Ending::Replied(Err(failure)) | Ending::Broke(failure)) =
            converse(process, LOAD_ID, false, &mut NoTools)?
        else {
            self.has_loaded = true;
            return Ok(None);
        };
        process.kill();
        let (name, message) = (&self.guard.fingerprint().name, failure.message.clone());
        match reply(process, self.env, Err(failure)) {
            // An attempt on the network while loading belongs in the receipt.
            Reply { outcome: Err(failure), egress } if egress.is_empty() && !self.has_loaded => {
                let cause = format!("cannot load the agent `{name}`: {message}");
                Err(Error::new(format!("{cause}\n{}", failure.diagnostics).trim_end()))
            }
            reply => Ok(Some(reply)),
        }
    }
}

impl Agent for SealedAgent<'_> {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        interrupt::check()?;
        self.last_id += 1;
        let must_load = self.process.is_none() && self.guard.runs_python();
        let start = || self.guard.start(self.model.clone());
        let mut process = self.process.take().map_or_else(start, Ok)?;
        if must_load && let Some(reply) = self.load(&mut process)? {
            return Ok(reply);
        }
        process.begin_request(self.guard.time_limit());
        process.send(|send| send(&request_line(self.last_id, request)));
        let is_portfolio = matches!(request, Request::Decide(prompt)
            if prompt.facts.run.is_some_and(|run| run.decision.is_portfolio()));
        Ok(match converse(&mut process, self.last_id, is_portfolio, tools)? {
            Ending::Replied(outcome) => reply(self.process.insert(process), self.env, outcome),
            Ending::Broke(failure) => {
                process.kill();
                reply(&mut process, self.env, Err(failure))
            }
        })
    }

    fn finish(self: Box<Self>) -> Result<Vec<Egress>> {
        self.process.map_or(Ok(Vec::new()), Sealed::finish)
    }
}

/// Adds the attempts on the network, and what will help the user to mend a failure.
fn reply(process: &mut Sealed, env: &Env, mut outcome: Result<Value, Failure>) -> Reply {
    let egress = process.take_attempts();
    if let Err(Failure { message, diagnostics, .. }) = &mut outcome {
        *message = process.portable(&env.masked(message));
        if diagnostics.is_empty() {
            *diagnostics = process.last_output();
        }
        let file_errors = ["PermissionError: [Errno 13]", "FileNotFoundError"];
        if file_errors.iter().any(|error| message.starts_with(error)) {
            *diagnostics += "  hint: an agent reads only its source and what `agent_files` lists, \
                and writes only to its empty working folder";
        }
    }
    Reply { outcome, egress }
}

/// Answers tool calls until the agent replies to request `id`, or fails to.
fn converse(
    process: &mut Sealed,
    id: u64,
    is_portfolio: bool,
    tools: &mut dyn Tools,
) -> Result<Ending> {
    use FailureCause::{Egress, Exited, Malformed, Raised, Timeout, Unsupported};
    let (cause, message) = loop {
        match process.receive(Message::parse)? {
            Ok(Ok(Message::Call { tool, arguments })) => {
                process.send(|send| tools.call_and_send(&tool, &arguments, send))?;
            }
            Ok(Ok(Message::Definitions)) => {
                process.send(|send| send(&json!({"tools": tools.definitions()}).to_string()));
            }
            Ok(Ok(Message::Answer { id: to, value, repeats_a_key })) if to == id => {
                // 0.1.0 took the last value in an answer of picks, which must go on working.
                return Ok(Ending::Replied(match repeats_a_key && is_portfolio {
                    true => Err(Failure::new(Malformed, "its answer gives a key twice")),
                    false => Ok(value),
                }));
            }
            Ok(Ok(Message::Error { id: to, message, traceback, malformed })) if to == id => {
                let cause = if malformed { Malformed } else { Raised };
                return Ok(Ending::Replied(Err(Failure {
                    cause,
                    message,
                    diagnostics: traceback,
                })));
            }
            Ok(Ok(Message::Unsupported { id: to })) if to == id => {
                let failure = Failure::new(Unsupported, "cannot answer this request");
                return Ok(Ending::Replied(Err(failure)));
            }
            Ok(Ok(_)) => break (Malformed, format!("replied with an id other than {id}")),
            Ok(Err(why)) => break (Malformed, format!("sent a line that is no message: {why}")),
            Err(Breach::Attempts(message)) => break (Egress, message),
            Err(Breach::Size(message)) => break (Malformed, message),
            Err(Breach::Time(message)) => break (Timeout, message),
            Err(Breach::Exit(message)) => break (Exited, message),
        }
    };
    Ok(Ending::Broke(Failure::new(cause, message)))
}
