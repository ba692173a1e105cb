//! The messages of one request to the built-in agent. They are only ever added to, which keeps a
//! provider's prompt cache and its signatures on reasoning valid.

use pit_base::Error;
use pit_guard::{Failure, FailureCause};
use serde_json::{Value, json};

use super::Halt;
use super::dialect::{self, Format, ToolCall, Turn};
use crate::Channel;
use crate::channel::Unanswered;
use crate::response::{GARBLED, OK, error_message};
use crate::settings::LlmSettings;

/// How many unusable answers are sent back for correction before the request fails.
const CORRECTIONS: usize = 2;

pub(super) struct Conversation<'a> {
    channel: &'a Channel,
    has_been_answered: &'a mut bool,
    messages: Vec<Value>,
    corrections: usize,
}

impl<'a> Conversation<'a> {
    pub(super) fn new(channel: &'a Channel, has_been_answered: &'a mut bool) -> Self {
        Self { channel, has_been_answered, messages: Vec::new(), corrections: 0 }
    }

    pub(super) fn settings(&self) -> &'a LlmSettings {
        &self.channel.settings().llm
    }

    pub(super) fn say(&mut self, text: String) {
        self.messages.push(json!({"role": "user", "content": text}));
    }

    pub(super) fn give_results(&mut self, results: &[(&ToolCall, String)]) {
        self.messages.extend(dialect::results(self.channel.settings().api(), results));
    }

    /// Has the model take its turn.
    pub(super) fn listen(&mut self, system: &str, format: Format<'_>) -> Result<Turn, Halt> {
        let settings = self.channel.settings();
        let body = dialect::request(settings, system, &self.messages, format);
        let response = match self.channel.post(settings.api().route(), &body) {
            Ok(response) => response,
            Err(Unanswered::Stopped(error)) => return Err(error.into()),
            Err(Unanswered::Refused(refusal)) => {
                let cause = match refusal {
                    crate::request::Refusal::Fetches(_) => FailureCause::Egress,
                    crate::request::Refusal::Unsupported(_) => FailureCause::Malformed,
                };
                return Err(Halt::Failed(Failure::new(cause, refusal.to_string())));
            }
        };
        // Garbled output reads as an empty turn, and is sent back like any other bad answer.
        if !matches!(response.status, OK | GARBLED) {
            return Err(self.rejected(response.status, error_message(&response.body)));
        }
        *self.has_been_answered = true;
        let (turn, messages) = dialect::read_turn(settings.api(), &response, self.messages.len());
        self.messages.extend(messages);
        Ok(turn)
    }

    /// Counts an unusable answer, and gives the words with which to send it back.
    pub(super) fn correct(&mut self, turn: &Turn, fault: &str) -> Result<String, Halt> {
        self.corrections += 1;
        if self.corrections <= CORRECTIONS {
            return Ok(format!("That answer cannot be used: {fault}. Please answer again."));
        }
        let fault = if turn.is_cut_off { "it was cut off at the limit on tokens" } else { fault };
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
        if *self.has_been_answered {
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
