//! The steps of one session, or of one question of the probe.

use std::collections::BTreeMap;

use pit_base::{Digest, Result, canonical};
use pit_episode::decision::DecisionKind;
use serde_json::{Value, json};

use super::atif::{Answered, Source, Step, ToolResult};
use super::omissions::{Omission, Omissions};
use super::sources::Sources;
use crate::stored::v2::{Decision, Egress, Failure, ProbeAnswer, Prompt, ToolCall};

pub(super) fn prompt(Prompt { text, as_of, .. }: Prompt) -> Step {
    Step::new(Source::User, "prompt", text).with("as_of", as_of)
}

pub(super) fn question(
    digest: Digest,
    sources: &Sources,
    omissions: &mut Omissions,
) -> Result<Step> {
    let text = sources.recovered.get(digest)?;
    omissions.count(Omission::Question, usize::from(text.is_none()));
    Ok(Step::new(Source::User, "question", text.unwrap_or_default())
        .with("question_sha256", digest))
}

pub(super) fn blocked(egress: Egress) -> Step {
    let message = format!("The guard blocked: {} {}", egress.operation, egress.target);
    Step::new(Source::System, "egress_blocked", message).with("attempt", egress)
}

pub(super) fn decision(decision: Decision, kind: DecisionKind) -> Step {
    let Decision { picks, rejected, weights, scores, error } = decision;
    let decided = match kind {
        DecisionKind::Picks if rejected.is_empty() => json!({"picks": picks}),
        DecisionKind::Picks => json!({"picks": picks, "rejected": rejected}),
        DecisionKind::Weights | DecisionKind::Scores => {
            json!({kind.to_string(): weights.or(scores)})
        }
    };
    error.map_or_else(|| Step::of_code("decision", decided.to_string()), failure)
}

pub(super) fn answer(ProbeAnswer { answer, error, .. }: ProbeAnswer) -> Step {
    let text = answer.as_str().map_or_else(|| answer.to_string(), str::to_owned);
    error.map_or_else(|| Step::of_code("answer", text), failure)
}

fn failure(Failure { cause, message }: Failure) -> Step {
    Step::new(Source::System, "failure", format!("The agent failed: {message}"))
        .with("cause", cause)
}

/// The prompt, the tool calls that no model asked for, and then the model's steps with the answers
/// to theirs. A trajectory does not keep the order between calls of tools and calls of a model.
pub(super) fn arrange(
    mut prompt: Option<Step>,
    tool_calls: Vec<ToolCall>,
    mut dialogue: Vec<Step>,
    sources: &Sources,
    omissions: &mut Omissions,
) -> Result<Vec<Step>> {
    let mut requested = requested_calls(&mut dialogue);
    let mut by_code = Vec::new();
    for call in tool_calls {
        let asked_for = requested.get_mut(&key(&call.tool, &call.arguments)).and_then(Vec::pop);
        match asked_for {
            Some(result) => give_answer(result, &call, sources, omissions)?,
            None => {
                let (mut step, mut result) =
                    (Step::of_code("tool_call", ""), ToolResult::default());
                give_answer(&mut result, &call, sources, omissions)?;
                let arguments = call.arguments.as_object().cloned().ok_or(&call.arguments);
                step.call(&call.tool, arguments, result);
                by_code.push(step);
            }
        }
    }
    // A prompt that went to the model as it was is shown once, after the model's instructions.
    if by_code.is_empty()
        && let Some(first) = dialogue.iter_mut().find(|step| step.source != Source::System)
        && let Some(prompt) =
            prompt.take_if(|it| first.source == it.source && first.message == it.message)
    {
        *first = prompt;
    }
    Ok(prompt.into_iter().chain(by_code).chain(dialogue).collect())
}

/// The results of the calls that a model asked for, by tool and arguments, from last to first.
fn requested_calls(dialogue: &mut [Step]) -> BTreeMap<String, Vec<&mut ToolResult>> {
    let mut requested = BTreeMap::<_, Vec<_>>::new();
    for step in dialogue.iter_mut().filter(|step| !step.is_copied_context).rev() {
        let calls = step.tool_calls.iter().zip(&mut step.observation.results);
        for (call, result) in calls.filter(|(call, _)| call.extra.is_none()).rev() {
            let key = key(&call.function_name, &json!(call.arguments));
            requested.entry(key).or_default().push(result);
        }
    }
    requested
}

fn key(tool: &str, arguments: &Value) -> String {
    canonical::to_string(&(tool, canonical::as_recorded(arguments)))
}

/// The content stays what a model was handed, if it was handed anything.
fn give_answer(
    result: &mut ToolResult,
    call: &ToolCall,
    sources: &Sources,
    omissions: &mut Omissions,
) -> Result<()> {
    let ToolCall { row_keys, error, answer_sha256, .. } = call.clone();
    let mut answer = None;
    if result.content.as_ref().map(Digest::of) != Some(answer_sha256) {
        answer = sources.recovered.get(answer_sha256)?;
        let why = if sources.is_recomputed { Omission::RewordedRefusal } else { Omission::Answer };
        omissions.count(why, usize::from(answer.is_none()));
    }
    result.content = result.content.take().or_else(|| answer.take());
    result.extra = Some(Answered { answer_sha256, row_keys, error, answer });
    Ok(())
}
