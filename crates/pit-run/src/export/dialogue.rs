//! Model calls as steps. A request repeats its whole conversation, and a step shows only what is new.

use std::collections::{BTreeMap, BTreeSet};

use pit_base::Digest;
use pit_gateway::ModelCall;
use serde_json::json;

use super::atif::{Metrics, Source, Step, ToolResult};
use crate::conversation::{Call, Conversation, Message, Role};

/// The steps of one cell's model calls, a session at a time.
///
/// A point in a conversation is known by a digest of all the messages up to it.
#[derive(Default)]
pub(super) struct Dialogue {
    steps: Vec<Step>,
    /// The points at which a model has replied, from which a later request may go on.
    replied: BTreeSet<Digest>,
    /// Those of this session, with the index of each reply's step.
    open: BTreeMap<Digest, usize>,
    /// The ends of this session's requests that got no reply. An agent may drop such a turn.
    unanswered: BTreeSet<Digest>,
}

/// The model's last turn in a request: its step, and the id of each call that has no result yet.
struct Turn<'a>(usize, Vec<Option<&'a str>>);

impl Dialogue {
    pub(super) fn add(&mut self, call: &ModelCall, conversation: &Conversation) {
        let Conversation { model, asked, replies, .. } = conversation;
        let next = |point: &mut Digest, message| {
            *point = point_after(*point, message);
            Some(*point)
        };
        let points: Vec<Digest> = asked.iter().scan(Digest::of(""), next).collect();
        let shown =
            points.iter().rposition(|it| self.replied.contains(it) || self.unanswered.contains(it));
        let mut turn =
            shown.and_then(|at| Some(Turn::new(*self.open.get(&points[at])?, &asked[at])));
        for message in &asked[shown.map_or(0, |at| at + 1)..] {
            self.add_input(message, &mut turn);
        }

        let reply = replies.first().cloned().unwrap_or_default();
        let end = points.last().copied().unwrap_or(Digest::of(""));
        self.replied.insert(point_after(end, &reply));
        self.open.insert(point_after(end, &reply), self.steps.len());
        self.unanswered.extend(reply.is_empty().then_some(end));
        self.steps.push(reply_step(call, model.as_ref(), &reply));
    }

    /// Adds a call of which only the trajectory's line is known.
    pub(super) fn add_unknown(&mut self, call: &ModelCall) {
        self.steps.push(reply_step(call, None, &Message::default()));
    }

    pub(super) fn end_session(&mut self) -> Vec<Step> {
        self.open.clear();
        self.unanswered.clear();
        std::mem::take(&mut self.steps)
    }

    fn add_input<'a>(&mut self, message: &'a Message, turn: &mut Option<Turn<'a>>) {
        let input = |source| Step::new(source, "model_input", &message.text);
        match &message.role {
            Role::System => self.steps.push(input(Source::System)),
            Role::User => self.steps.push(input(Source::User)),
            Role::Model => {
                *turn = Some(Turn::new(self.steps.len(), message));
                self.steps
                    .push(Step { is_copied_context: true, ..turn_step("model_input", message) });
            }
            Role::Tool(id) => {
                let called = turn.as_mut().and_then(|turn| turn.answer(id));
                let result = called
                    .and_then(|(step, call)| self.steps[step].observation.results.get_mut(call));
                // Two requests may go on from one reply, each with a result of its own.
                match result.map(|result| result.content.get_or_insert(message.text.clone())) {
                    Some(content) if *content == message.text => {}
                    _ => self.steps.push(input(Source::User)),
                }
            }
        }
    }
}

impl<'a> Turn<'a> {
    fn new(step: usize, message: &'a Message) -> Self {
        Self(step, message.calls.iter().map(|call| Some(call.id.as_str())).collect())
    }

    /// The step and the call that a result belongs to. Some servers give every call the same id.
    fn answer(&mut self, id: &str) -> Option<(usize, usize)> {
        let call = self.1.iter().position(|open| *open == Some(id))?;
        self.1[call] = None;
        Some((self.0, call))
    }
}

/// It passes over what a client changes when it hands a turn back: ids, reasoning and white space.
fn point_after(earlier: Digest, Message { role, text, calls, .. }: &Message) -> Digest {
    let role = if let Role::Tool(_) = role { &Role::Tool(String::new()) } else { role };
    let call = |call: &Call| json!([call.name, call.parsed_arguments().unwrap_or_default()]);
    let text: String = text.split_whitespace().collect();
    Digest::of(json!([earlier, role, text, Vec::from_iter(calls.iter().map(call))]).to_string())
}

fn turn_step(kind: &str, Message { reasoning, text, calls, .. }: &Message) -> Step {
    let mut step =
        Step { reasoning_content: reasoning.clone(), ..Step::new(Source::Agent, kind, text) };
    for call in calls {
        let arguments = call.parsed_arguments().ok_or(&call.arguments);
        step.call(&call.name, arguments, ToolResult::default());
    }
    step
}

fn reply_step(call: &ModelCall, named: Option<&String>, reply: &Message) -> Step {
    let (prompt_tokens, completion_tokens) = (call.input_tokens, call.output_tokens);
    let step = match call.status {
        200 => Step {
            model_name: call.model.as_ref().or(named).cloned(),
            metrics: Some(Metrics { prompt_tokens, completion_tokens }),
            llm_call_count: Some(1),
            ..turn_step("model_call", reply)
        },
        // No digest covers the server's own words.
        status => {
            let message = format!("The model's server answered with status {status}.");
            Step::new(Source::System, "model_error", message).with("status", status)
        }
    };
    step.with("request_sha256", call.request_sha256).with("response_sha256", call.response_sha256)
}
