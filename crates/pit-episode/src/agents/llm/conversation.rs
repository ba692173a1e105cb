//! The messages of one request to the built-in agent. They are only ever added to, which keeps a
//! provider's prompt cache and its signatures on reasoning valid.

use std::cell::Cell;
use std::sync::Arc;

use pit_base::{Error, clip};
use pit_gateway::{Channel, Refusal, Response, Unanswered};
use pit_world::ToolsVersion;
use serde_json::{Value, json};

use super::LlmSettings;
use super::dialect::{self, Format};
use super::turn::{self, Stop, ToolCall, Turn};
use crate::FailureCause;
use crate::agents::Failure;

/// How many unusable answers are sent back for correction before the request fails.
const CORRECTIONS: usize = 2;

/// The model, as one cell's agent knows it.
pub(super) struct CellModel {
    pub(super) channel: Arc<Channel>,
    pub(super) settings: LlmSettings,
    pub(super) version: ToolsVersion,
    pub(super) has_answered: Cell<bool>,
    /// Whether its server has said that it takes no `json_schema`.
    pub(super) lacks_schemas: Cell<bool>,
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
    pub(super) fn malformed(message: String) -> Self {
        Self::Failed(Failure::new(FailureCause::Malformed, message))
    }

    fn unusable(cause: FailureCause, fault: &str, turn: &Turn) -> Self {
        let failure = Failure::new(cause, format!("the model's answer cannot be used: {fault}"));
        Self::Failed(Failure { diagnostics: clip(&turn.text, 2000).to_owned(), ..failure })
    }
}

pub(super) struct Conversation<'a> {
    pub(super) model: &'a CellModel,
    messages: Vec<Value>,
    corrections: usize,
}

impl<'a> Conversation<'a> {
    pub(super) fn new(model: &'a CellModel) -> Self {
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
        let CellModel { channel, version, has_answered, lacks_schemas, .. } = self.model;
        let response = match format {
            Format::Schema(schema) if lacks_schemas.get() => self.post(
                &format!("{system}\n\nReply with JSON of this schema: {schema}"),
                Format::Json,
            )?,
            _ => self.post(system, format)?,
        };
        // Garbled output reads as an empty turn, and is sent back like any other bad answer.
        if let Some(reason) = response.rejection() {
            let may_fall_back = matches!(format, Format::Schema(_)) && *version != ToolsVersion::V1;
            if may_fall_back && says_no_schemas(&reason) && !lacks_schemas.replace(true) {
                return self.listen(system, format);
            }
            return Err(self.rejected(&response, reason));
        }
        has_answered.set(true);
        let (turn, messages) =
            turn::read(channel.connection().api, &response, self.messages.len(), *version);
        self.messages.extend(messages);
        // To ask again would be to argue with it.
        if turn.stop == Some(Stop::Refusal) {
            self.fail_if_stopped(&turn)?;
        }
        Ok(turn)
    }

    fn post(&self, system: &str, format: Format<'_>) -> Result<Arc<Response>, Halt> {
        let CellModel { channel, settings, version, .. } = self.model;
        let mut body =
            dialect::request(channel.connection(), settings, system, &self.messages, format);
        // Only a conversation with tools comes back to its start. Writing to the cache costs extra.
        if matches!(format, Format::Tools(_)) && *version != ToolsVersion::V1 {
            dialect::ask_to_cache(channel.connection().api, &mut body);
        }
        channel.post(&body).map_err(|unanswered| match unanswered {
            Unanswered::Stopped(error) => error.into(),
            Unanswered::Refused(refusal @ Refusal::Fetches(_)) => {
                Halt::Failed(Failure::new(FailureCause::Egress, refusal.to_string()))
            }
            Unanswered::Refused(refusal) => Halt::malformed(refusal.to_string()),
        })
    }

    /// Counts an unusable answer, and gives the words with which to send it back.
    pub(super) fn correct(&mut self, turn: &Turn, fault: &str) -> Result<String, Halt> {
        self.corrections += 1;
        if self.corrections <= CORRECTIONS {
            let fault = turn.heeded_stop(self.model.version).map_or(fault, |stop| stop.fault());
            return Ok(format!("That answer cannot be used: {fault}. Please answer again."));
        }
        self.fail_if_stopped(turn)?;
        Err(Halt::unusable(
            FailureCause::Malformed,
            turn.stop.map_or(fault, |stop| stop.fault()),
            turn,
        ))
    }

    /// Fails with the server's own reason, if it ended the turn early.
    pub(super) fn fail_if_stopped(&self, turn: &Turn) -> Result<(), Halt> {
        let Some(stop) = turn.heeded_stop(self.model.version) else { return Ok(()) };
        let cause = match stop {
            Stop::MaxTokens => FailureCause::MaxTokens,
            Stop::Refusal => FailureCause::Refusal,
            Stop::OffSchema => FailureCause::Malformed,
        };
        Err(Halt::unusable(cause, stop.fault(), turn))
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
            match turn.check_keys(self.model.version).and_then(|()| read(&turn.text)) {
                Ok(answer) => return Ok(answer),
                Err(fault) => {
                    let correction = self.correct(&turn, &fault)?;
                    self.say(correction);
                }
            }
        }
    }

    /// A server that rejects a cell's very first request will reject them all, so the run stops.
    fn rejected(&self, response: &Response, reason: String) -> Halt {
        let status = response.status;
        let failed = |cause, message: String| {
            Halt::Failed(Failure { diagnostics: reason.clone(), ..Failure::new(cause, message) })
        };
        if response.is_flagged() {
            return failed(FailureCause::Refusal, "a moderator rejected the request".into());
        }
        if self.model.has_answered.get() {
            let message = format!("the server rejected the request with status {status}");
            return failed(FailureCause::Raised, message);
        }
        Error::new(format!(
            "the server rejected the built-in agent's first request ({status}): {reason}"
        ))
        .hint(format!(
            "check `{}.llm`: a model that cannot call tools needs \"mode\": \"json_schema\", \
             and a short context needs a lower `context_chars`",
            self.model.channel.connection().config_key
        ))
        .into()
    }
}

/// How DeepSeek says that it has `json_object` and no `json_schema`.
fn says_no_schemas(reason: &str) -> bool {
    reason.contains("response_format") && reason.contains("unavailable")
}
