//! `--agent llm`: the declared model as an agent, with no code of the user's.
//!
//! All that it says to a model is in hashed requests, so new words need a new [`ToolsVersion`].

mod answers;
mod check;
mod conversation;
mod dialect;
mod form;
mod json_in_text;
mod research;
mod settings;
mod v1;

use std::sync::Arc;

use pit_base::Result;
use pit_gateway::Channel;
use pit_world::ToolsVersion;
use serde_json::{Value, json};

pub(crate) use self::check::check_options;
use self::conversation::{Conversation, Halt, Model};
use self::dialect::Format;
pub use self::settings::{LlmMode, LlmSettings};
use super::{Agent, Reply, Request, Tools};

const DEFAULT_INSTRUCTIONS: &str = "You are an equity analyst. At each opening bell you read the \
    SEC filings that have just become public, and pick those whose company's stock you expect to \
    rise (long) or to fall (short). Pick only where a filing gives you a reason.";

/// The probe measures the model, so the user's instructions for trading are left out of it.
const PROBE_INSTRUCTIONS: &str =
    "Answer the multiple-choice question. If you do not know, give your best guess.";

/// The built-in agent. Each request is a new conversation, so nothing carries over between bells.
pub struct LlmAgent(Model);

impl LlmAgent {
    pub fn new(channel: Arc<Channel>, settings: LlmSettings, version: ToolsVersion) -> Self {
        Self(Model { channel, settings, version, has_answered: false.into() })
    }
}

impl Agent for LlmAgent {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        let (settings, conversation) = (&self.0.settings, Conversation::new(&self.0));
        let instructions = settings.instructions.as_deref().unwrap_or(DEFAULT_INSTRUCTIONS);
        let outcome = match (request, settings.mode) {
            (Request::Decide(prompt), LlmMode::Tools) => {
                research::decide(conversation, instructions, &prompt.text, tools)
            }
            (Request::Decide(prompt), LlmMode::JsonSchema) => {
                form::decide(conversation, instructions, prompt.facts, tools)
            }
            (Request::Probe { text, options }, _) => answer_probe(conversation, text, options),
        };
        match outcome {
            Ok(answer) => Ok(Ok(answer).into()),
            Err(Halt::Failed(failure)) => Ok(Err(failure).into()),
            Err(Halt::Stopped(error)) => Err(error),
        }
    }
}

fn answer_probe(
    mut conversation: Conversation<'_>,
    question: &str,
    options: &[String],
) -> Result<Value, Halt> {
    let Model { settings, version, .. } = conversation.model;
    let letters: Vec<char> = ('A'..='Z').take(options.len()).collect();
    let schema =
        dialect::closed_object([("answer".into(), json!({"type": "string", "enum": letters}))]);
    let (format, how) = match settings.mode {
        LlmMode::Tools => (Format::Text, "Reply with the letter alone."),
        LlmMode::JsonSchema => {
            (Format::Schema(&schema), "Reply in JSON, with the letter under \"answer\".")
        }
    };
    conversation.say(format!("{question}\n\n{how}"));
    conversation.ask_until_readable(PROBE_INSTRUCTIONS, format, |text| {
        let letter = answers::letter(text, options, *version);
        letter.map(|letter| json!(letter)).ok_or_else(|| "it names no single option".into())
    })
}
