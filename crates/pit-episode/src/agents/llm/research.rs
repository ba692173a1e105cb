//! A decision by a model that calls the tools itself.

use pit_base::{Result, clip};
use serde_json::Value;

use super::conversation::{CellModel, Conversation, Halt};
use super::dialect::Format;
use super::{answers, instructions};
use crate::Prompt;
use crate::agents::Tools;
use crate::decision::{DecisionKind, SUBMIT};

/// A model that is stuck in a loop can write hundreds of calls in one turn.
const MOST_CALLS_A_TURN: usize = 32;

pub(super) fn decide(
    mut conversation: Conversation<'_>,
    kind: DecisionKind,
    Prompt { text, facts }: &Prompt,
    tools: &mut dyn Tools,
) -> Result<Value, Halt> {
    let CellModel { settings, version, .. } = conversation.model;
    let mut definitions = tools.definitions();
    let system = instructions::with_tools(settings, kind, facts.kinds, &definitions);
    definitions.push(kind.submit_tool(facts.kinds));
    let steps = settings.max_steps.get();
    let mut room = Room::new(settings.context_chars.get());
    conversation.say(text.clone());

    for step in 1..=steps {
        let turn = conversation.listen(&system, Format::Tools(&definitions))?;
        let correction = match answers::decision(&turn, kind, *version) {
            Some(Ok(decision)) => return Ok(decision),
            Some(Err(fault)) => conversation.correct(&turn, &fault)?,
            None => String::new(),
        };
        if step == steps {
            conversation.fail_if_stopped(&turn)?;
            break;
        }
        // Within the last message, since some chat templates allow no user's turn after a tool's.
        let warning = if step + 1 == steps {
            format!("\n\nThis is your last turn: call {SUBMIT} now.")
        } else {
            String::new()
        };
        if turn.calls.is_empty() {
            conversation.say(correction + &warning);
            continue;
        }
        let mut results = Vec::new();
        for (position, call) in turn.calls.iter().enumerate() {
            let result = match &call.arguments {
                _ if call.name == SUBMIT || turn.heeded_stop(*version).is_some() => {
                    correction.clone()
                }
                _ if position >= MOST_CALLS_A_TURN => {
                    format!("Not run: a turn has at most {MOST_CALLS_A_TURN} calls.")
                }
                None => "Not run: the arguments are not a JSON object.".into(),
                Some(arguments) => room.fill(&call.name, || tools.call(&call.name, arguments))?,
            };
            results.push((
                call,
                if position + 1 == turn.calls.len() { result + &warning } else { result },
            ));
        }
        conversation.give_results(&results);
    }
    Err(Halt::malformed(format!("the model gave no decision within `max_steps` ({steps})")))
}

/// The characters of tools' answers that the model may still be shown.
struct Room {
    left: usize,
    most_at_once: usize,
}

impl Room {
    fn new(chars: usize) -> Self {
        Self { left: chars, most_at_once: chars.div_ceil(3) }
    }

    fn fill(&mut self, tool: &str, call_tool: impl FnOnce() -> Result<String>) -> Result<String> {
        if self.left == 0 {
            return Ok(format!("Not run: there is no room to read more. Call {SUBMIT} now."));
        }
        let answer = call_tool()?;
        let shown = clip(&answer, self.left.min(self.most_at_once));
        self.left -= shown.chars().count();
        Ok(match shown.len() == answer.len() {
            true => answer,
            false => format!("{shown}\n[Cut here for want of room.{}]", how_to_get_less(tool)),
        })
    }
}

fn how_to_get_less(tool: &str) -> &'static str {
    match tool {
        "pit_bars" => " Ask for fewer `symbols`, `sessions` or `fields`.",
        "pit_facts" => " Ask for fewer `concepts`, or give a lower `limit`.",
        "pit_universe" | "pit_portfolio" => "",
        _ => " A lower `limit` gives less.",
    }
}
