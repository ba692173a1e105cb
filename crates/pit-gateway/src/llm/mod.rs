//! `--agent llm`: the declared model as an agent, with no code of the user's.

mod answers;
mod conversation;
mod dialect;
mod form;
mod research;

use std::sync::Arc;

use pit_base::{Error, Result};
use pit_guard::{Agent, Failure, FailureCause, Question, Reply, Request, Tools};
use serde_json::{Value, json};

use self::conversation::Conversation;
use self::dialect::Format;
use crate::settings::LlmMode;
use crate::{Channel, ModelSettings};

const DEFAULT_INSTRUCTIONS: &str = "You are an equity analyst. At each opening bell you read the \
    SEC filings that have just become public, and pick those whose company's stock you expect to \
    rise (long) or to fall (short). Pick only where a filing gives you a reason.";

/// The probe measures the model, so the user's instructions for trading are left out of it.
const PROBE_INSTRUCTIONS: &str =
    "Answer the multiple-choice question. If you do not know, give your best guess.";

/// A tool, as the model is told of it.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolDefinition {
    /// The name by which it is called.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

/// The built-in agent. Each request is a new conversation, so nothing carries over between bells.
pub struct LlmAgent {
    channel: Arc<Channel>,
    tools: Vec<ToolDefinition>,
    has_been_answered: bool,
}

/// Why a request ended without an answer.
enum Halt {
    Failed(Failure),
    Stopped(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

impl Halt {
    fn malformed(message: impl Into<String>, model_said: &str) -> Self {
        let diagnostics = crate::clip(model_said, 2000).to_owned();
        Self::Failed(Failure { diagnostics, ..Failure::new(FailureCause::Malformed, message) })
    }
}

impl LlmAgent {
    /// An agent for one cell, which offers `tools` to the model.
    pub fn new(channel: Arc<Channel>, mut tools: Vec<ToolDefinition>) -> Self {
        tools.push(research::submit_tool());
        Self { channel, tools, has_been_answered: false }
    }
}

impl Agent for LlmAgent {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        let settings = &self.channel.settings().llm;
        let instructions = settings.instructions.as_deref().unwrap_or(DEFAULT_INSTRUCTIONS);
        let conversation = Conversation::new(&self.channel, &mut self.has_been_answered);
        let outcome = match (request, settings.mode) {
            (Request::Decide { prompt, .. }, LlmMode::Tools) => {
                research::decide(conversation, instructions, prompt, &self.tools, tools)
            }
            (Request::Decide { facts, .. }, LlmMode::JsonSchema) => {
                form::decide(conversation, instructions, facts, tools)
            }
            (Request::Probe(question), _) => answer_probe(conversation, question),
        };
        match outcome {
            Ok(answer) => Ok(Ok(answer).into()),
            Err(Halt::Failed(failure)) => Ok(Err(failure).into()),
            Err(Halt::Stopped(error)) => Err(error),
        }
    }
}

fn answer_probe(mut conversation: Conversation<'_>, question: &Question) -> Result<Value, Halt> {
    let letters: Vec<char> = ('A'..='Z').take(question.options.len()).collect();
    let schema =
        dialect::closed_object([("answer".into(), json!({"type": "string", "enum": letters}))]);
    let (format, how) = match conversation.settings().mode {
        LlmMode::Tools => (Format::Text, "Reply with the letter alone."),
        LlmMode::JsonSchema => {
            (Format::Schema(&schema), "Reply in JSON, with the letter under \"answer\".")
        }
    };
    conversation.say(format!("{}\n\n{how}", question.text));
    conversation.ask_until_readable(PROBE_INSTRUCTIONS, format, |text| {
        let letter = answers::chosen_letter(text, &question.options);
        letter.map(|letter| json!(letter)).ok_or_else(|| "it names no single option".into())
    })
}

/// Refuses options of the built-in agent that the gateway would refuse at the first call.
pub(crate) fn check(settings: &ModelSettings) -> Result<()> {
    const OWN_FIELDS: [&str; 8] = [
        "model",
        "messages",
        "input",
        "system",
        "instructions",
        "tools",
        "stream",
        "response_format",
    ];
    const MOST_ROWS: usize = 1000;
    let llm = &settings.llm;
    if let Some(field) = OWN_FIELDS.iter().find(|field| llm.extra.contains_key(**field)) {
        return Err(Error::new(format!("`model.llm.extra` cannot set `{field}`"))
            .hint("remove it: the built-in agent writes that field"));
    }
    if llm.temperature.is_some_and(|temperature| !(0.0..=2.0).contains(&temperature)) {
        return Err(Error::new("`model.llm.temperature` must be from 0 to 2"));
    }
    if llm.max_rows.get() > MOST_ROWS {
        return Err(Error::new(format!("`model.llm.max_rows` may be at most {MOST_ROWS}")));
    }
    let body = dialect::request(settings, "", &[], Format::Text).to_string();
    let route = settings.api().route();
    crate::request::Request::new(route, None, &body, settings.model_name()).map(drop).map_err(
        |refusal| Error::new(format!("`model.llm.extra`: {refusal}")).hint("remove that field"),
    )
}
