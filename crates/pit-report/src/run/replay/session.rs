//! One session as the page's script gets it, cut to its allowance.

use jiff::civil::Date;
use pit_base::Result;
use pit_episode::scoring::Outcome;
use pit_gateway::ModelCall;
use pit_run::stored::v2::{Decision, Egress, Event, Prompt, ToolCall};
use serde::Serialize;

use super::allowance::{Abridged, chars_each};
use super::decision::ShownDecision;
use super::exchanges::Exchanges;
use super::filings::FilingsAt;
use super::tool_calls::{ToolStep, tool_steps};
use crate::words::clip;

#[derive(Serialize)]
pub(super) struct Session {
    date: Date,
    /// Where it starts in the trajectory.
    line: u64,
    prompt: String,
    tools: Abridged<ToolStep>,
    model: Abridged<ModelStep>,
    blocked: Abridged<String>,
    decision: ShownDecision,
}

/// What the menu of days needs of a session.
#[derive(Serialize)]
pub(super) struct Outline {
    pub(super) date: Date,
    kind: &'static str,
    size: usize,
    blocked: bool,
    /// Whether it gave a portfolio new targets.
    #[serde(skip)]
    pub(super) rebalances: bool,
    #[serde(skip)]
    pub(super) is_abridged: bool,
}

#[derive(Serialize)]
struct ModelStep {
    status: u16,
    tokens: Option<(u64, u64)>,
    asked: Option<String>,
    said: Option<String>,
}

impl Session {
    pub(super) fn outline(&self) -> Outline {
        let Self { date, tools, model, blocked, decision, .. } = self;
        let (size, left_out) = decision.sizes();
        let rows = tools.shown.iter().map(|step| step.rows.left_out);
        let lists = [tools.left_out, model.left_out, blocked.left_out, left_out];
        Outline {
            date: *date,
            kind: decision.into(),
            size,
            blocked: blocked.len() > 0,
            rebalances: matches!(decision, ShownDecision::Weights(_) | ShownDecision::Scores(_)),
            is_abridged: lists.into_iter().chain(rows).any(|left_out| left_out > 0),
        }
    }
}

/// A session whose decision is still to come.
pub(super) struct Draft {
    pub(super) date: Date,
    line: u64,
    prompt: String,
    tool_calls: Vec<ToolCall>,
    model_calls: Vec<ModelCall>,
    blocked: Vec<Egress>,
}

/// What is known of a session from outside the trajectory.
pub(super) struct Context<'a> {
    pub(super) is_portfolio: bool,
    pub(super) filings: FilingsAt<'a>,
    pub(super) exchanges: &'a Exchanges,
    /// What became of its picks.
    pub(super) outcomes: &'a [Outcome],
}

impl Draft {
    pub(super) fn new(date: Date, line: u64, Prompt { text, .. }: Prompt) -> Self {
        let (tool_calls, model_calls, blocked) = Default::default();
        Self { date, line, prompt: text, tool_calls, model_calls, blocked }
    }

    pub(super) fn add(&mut self, event: Event) {
        match event {
            Event::ToolCall(call) => self.tool_calls.push(call),
            Event::ModelCall(call) => self.model_calls.push(call),
            Event::EgressBlocked(egress) => self.blocked.push(egress),
            _ => {}
        }
    }

    /// The decision has the first claim on `room`, then the model, and tool calls get what is left.
    pub(super) fn decide(
        self,
        decision: Decision,
        Context { is_portfolio, filings, exchanges, outcomes }: Context,
        room: usize,
    ) -> Result<Session> {
        let Self { date, line, prompt, tool_calls, mut model_calls, blocked } = self;
        let prompt = clip(&prompt, 2000);
        let room = &mut room.saturating_sub(prompt.len());
        let blocked = Abridged::new(blocked.iter().map(|it| Ok(attempt(it))), *room / 8, room)?;
        let decision = ShownDecision::new(decision, is_portfolio, outcomes, filings, room)?;

        model_calls.sort_by_key(|call| exchanges.of(call).map(|exchange| exchange.order));
        let chars = chars_each(*room / 2, model_calls.len());
        let steps = model_calls.iter().map(|call| Ok(model_step(call, exchanges, chars)));
        let model = Abridged::new(steps, *room * 2 / 3, room)?;
        let tools = tool_steps(&tool_calls, filings, room)?;
        Ok(Session { date, line, prompt, tools, model, blocked, decision })
    }
}

fn attempt(Egress { operation, target, call_site }: &Egress) -> String {
    let site = call_site.as_ref().map(|site| format!(" at {site}")).unwrap_or_default();
    clip(&format!("{operation} {target}{site}"), 1000)
}

fn model_step(call: &ModelCall, exchanges: &Exchanges, chars: usize) -> ModelStep {
    let texts = exchanges.of(call).map(|it| (clip(&it.asked, chars), clip(&it.said, chars)));
    let (asked, said) = texts.unzip();
    ModelStep {
        status: call.status,
        tokens: call.input_tokens.zip(call.output_tokens),
        asked,
        said,
    }
}
