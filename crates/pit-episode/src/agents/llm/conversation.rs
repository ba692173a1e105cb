//! The messages of one request to the built-in agent. They are only ever added to, which keeps a
//! provider's prompt cache and its signatures on reasoning valid.

use std::cell::Cell;
use std::sync::Arc;

use pit_base::{Error, clip};
use pit_gateway::{Channel, Refusal, Unanswered};
use pit_world::ToolsVersion;
use serde_json::{Value, json};

use super::LlmSettings;
use super::dialect::{self, Format, ToolCall, Turn};
use crate::FailureCause;
use crate::agents::Failure;

/// How many unusable answers are sent back for correction before the request fails.
const CORRECTIONS: usize = 2;

/// The model, as one cell's agent knows it.
pub(super) struct Model {
    pub(super) channel: Arc<Channel>,
    pub(super) settings: LlmSettings,
    pub(super) version: ToolsVersion,
    pub(super) has_answered: Cell<bool>,
}

pub(super) enum Halt {
    Failed(Failure),
    Stopped(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

impl Halt {
    pub(super) fn malformed(message: impl Into<String>, model_said: &str) -> Self {
        let diagnostics = clip(model_said, 2000).to_owned();
        Self::Failed(Failure { diagnostics, ..Failure::new(FailureCause::Malformed, message) })
    }
}

pub(super) struct Conversation<'a> {
    pub(super) model: &'a Model,
    messages: Vec<Value>,
    corrections: usize,
}

impl<'a> Conversation<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, messages: Vec::new(), corrections: 0 }
    }

    pub(super) fn say(&mut self, text: String) {
        self.messages.push(json!({"role": "user", "content": text}));
    }

    pub(super) fn give_results(&mut self, results: &[(&ToolCall, String)]) {
        self.messages.extend(dialect::results(self.model.channel.connection().api, results));
    }

    /// Has the model take its turn.
    pub(super) fn listen(&mut self, system: &str, format: Format<'_>) -> Result<Turn, Halt> {
        let Model { channel, settings, has_answered, .. } = self.model;
        let body = dialect::request(channel.connection(), settings, system, &self.messages, format);
        let response = match channel.post(&body) {
            Ok(response) => response,
            Err(Unanswered::Stopped(error)) => return Err(error.into()),
            Err(Unanswered::Refused(refusal)) => {
                let cause = match refusal {
                    Refusal::Fetches(_) => FailureCause::Egress,
                    Refusal::Unsupported(_) => FailureCause::Malformed,
                };
                return Err(Halt::Failed(Failure::new(cause, refusal.to_string())));
            }
        };
        // Garbled output reads as an empty turn, and is sent back like any other bad answer.
        if let Some(reason) = response.rejection() {
            return Err(self.rejected(response.status, reason));
        }
        has_answered.set(true);
        let api = channel.connection().api;
        let (turn, messages) = dialect::read_turn(api, &response, self.messages.len());
        self.messages.extend(messages);
        Ok(turn)
    }

    /// Counts an unusable answer, and gives the words with which to send it back.
    pub(super) fn correct(&mut self, turn: &Turn, fault: &str) -> Result<String, Halt> {
        self.corrections += 1;
        if self.corrections <= CORRECTIONS {
            return Ok(format!("That answer cannot be used: {fault}. Please answer again."));
        }
        let fault = if turn.is_cut_off { Turn::CUT_OFF } else { fault };
        Err(Halt::malformed(format!("the model's answer cannot be used: {fault}"), &turn.text))
    }

    /// Asks until `read` accepts the model's text, or the corrections run out.
    pub(super) fn ask_until_readable(
        &mut self,
        system: &str,
        format: Format<'_>,
        read: impl Fn(&str) -> Result<Value, String>,
    ) -> Result<Value, Halt> {
        loop {
            let turn = self.listen(system, format)?;
            match read(&turn.text) {
                Ok(answer) => return Ok(answer),
                Err(fault) => {
                    let correction = self.correct(&turn, &fault)?;
                    self.say(correction);
                }
            }
        }
    }

    /// A server that rejects a cell's very first request will reject them all, so the run stops.
    fn rejected(&self, status: u16, reason: String) -> Halt {
        if self.model.has_answered.get() {
            let message = format!("the server rejected the request with status {status}");
            return Halt::Failed(Failure {
                diagnostics: reason,
                ..Failure::new(FailureCause::Raised, message)
            });
        }
        Error::new(format!(
            "the server rejected the built-in agent's first request ({status}): {reason}"
        ))
        .hint(
            "check `model.llm`: a model that cannot call tools needs \"mode\": \"json_schema\", \
                 and a short context needs a lower `context_chars`",
        )
        .into()
    }
}
