//! `--agent llm`: the declared model as an agent, with no code of the user's.
//!
//! All that it says to a model is in hashed requests, so new words need a new [`ToolsVersion`].

mod answers;
mod check;
mod conversation;
mod dialect;
mod instructions;
mod json_in_text;
mod picks_form;
mod portfolio_answers;
mod portfolio_form;
mod research;
mod settings;
mod shown;
mod turn;
mod universe_table;
mod v1;

use std::sync::Arc;

use pit_base::Result;
use pit_gateway::Channel;
use pit_world::ToolsVersion;
use serde_json::{Value, json};

pub(crate) use self::check::check_options;
pub(super) use self::check::check_temperature;
use self::conversation::{CellModel, Conversation, Halt};
use self::dialect::Format;
pub use self::settings::{LlmMode, LlmSettings};
use super::{Agent, Reply, Request, Tools};
use crate::decision::DecisionKind;
use crate::prompt::Schedule;
use crate::{Config, Prompt};

/// The probe measures the model, so the user's instructions for trading are left out of it.
const PROBE_INSTRUCTIONS: &str =
    "Answer the multiple-choice question. If you do not know, give your best guess.";

/// The built-in agent. Each request is a new conversation, so nothing carries over between bells.
pub struct LlmAgent {
    model: CellModel,
    schedule: Schedule,
}

impl LlmAgent {
    pub fn new(channel: Arc<Channel>, config: &Config, version: ToolsVersion) -> Self {
        let settings = config.first_model().llm.clone();
        let (has_answered, lacks_schemas) = Default::default();
        let model = CellModel { channel, settings, version, has_answered, lacks_schemas };
        Self { model, schedule: Schedule::of(config) }
    }

    fn decide(
        &self,
        prompt @ Prompt { facts, .. }: &Prompt,
        tools: &mut dyn Tools,
    ) -> Result<Value, Halt> {
        let conversation = Conversation::new(&self.model);
        let kind = facts.run.map_or(DecisionKind::Picks, |run| run.decision);
        match (self.model.settings.mode, kind) {
            (LlmMode::Tools, _) => research::decide(conversation, kind, prompt, tools),
            (LlmMode::JsonSchema, DecisionKind::Picks) => {
                picks_form::decide(conversation, *facts, tools)
            }
            (LlmMode::JsonSchema, _) => portfolio_form::decide(
                conversation,
                (kind, facts.kinds),
                &self.schedule.introduce(*facts),
                tools,
            ),
        }
    }
}

impl Agent for LlmAgent {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        let outcome = match request {
            Request::Decide(prompt) => self.decide(prompt, tools),
            Request::Probe { text, options } => {
                answer_probe(Conversation::new(&self.model), text, options)
            }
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
    let CellModel { settings, version, .. } = conversation.model;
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
