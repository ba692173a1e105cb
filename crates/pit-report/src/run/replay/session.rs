//! One session as the page's script gets it, cut to its allowance.

use jiff::civil::Date;
use pit_base::Result;
use pit_gateway::ModelCall;
use pit_run::stored::v2::{Decision, Egress, Event, Prompt};
use serde::Serialize;

use super::allowance::Abridged;
use super::decision::ShownDecision;
use super::exchanges::Exchanges;
use super::filings::FilingsAt;
use super::tool_calls::{ToolStep, tool_step};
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

#[derive(Serialize)]
struct ModelStep {
    status: u16,
    tokens: Option<(u64, u64)>,
    asked: Option<String>,
    said: Option<String>,
}

impl Session {
    pub(super) fn is_abridged(&self) -> bool {
        let Self { tools, model, blocked, decision, .. } = self;
        let rows = tools.shown.iter().map(|step| step.rows.left_out);
        let lists = [tools.left_out, model.left_out, blocked.left_out, decision.left_out()];
        lists.into_iter().chain(rows).any(|left_out| left_out > 0)
    }
}

/// A session whose decision is still to come.
pub(super) struct Draft<'a> {
    session: Session,
    model_calls: Vec<ModelCall>,
    /// The bytes that tool calls cannot take.
    reserved: usize,
    /// The most characters of any one text.
    chars: usize,
    filings: FilingsAt<'a>,
    exchanges: &'a Exchanges,
}

impl<'a> Draft<'a> {
    /// Tool calls may fill half of `bytes`. The model and then the decision get what is left.
    pub(super) fn new(
        date: Date,
        line: u64,
        prompt: &Prompt,
        bytes: usize,
        filings: FilingsAt<'a>,
        exchanges: &'a Exchanges,
    ) -> Self {
        let prompt = clip(&prompt.text, 1000);
        let half = bytes.saturating_sub(prompt.len()) / 2;
        let session = Session {
            date,
            line,
            prompt,
            tools: Abridged::new(half),
            model: Abridged::new(0),
            blocked: Abridged::new(half / 8),
            decision: ShownDecision::Kept,
        };
        let chars = (half / 16).clamp(80, 2000);
        Self { session, model_calls: Vec::new(), reserved: half, chars, filings, exchanges }
    }

    pub(super) fn add(&mut self, event: Event) -> Result<()> {
        let (chars, filings) = (self.chars, self.filings);
        match event {
            Event::ToolCall(call) => self.session.tools.offer(|| tool_step(&call, chars, filings)),
            Event::EgressBlocked(Egress { operation, target, call_site }) => {
                let site = call_site.map(|site| format!(" at {site}")).unwrap_or_default();
                self.session
                    .blocked
                    .offer(|| Ok(clip(&format!("{operation} {target}{site}"), chars)))
            }
            Event::ModelCall(call) => {
                self.model_calls.push(call);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn decide(self, decision: Decision, is_portfolio: bool) -> Result<Session> {
        let Self { mut session, mut model_calls, reserved, chars, filings, exchanges } = self;
        let room = session.tools.room + reserved;
        session.model.room = room / 2;
        model_calls.sort_by_key(|call| exchanges.of(call).map(|exchange| exchange.order));
        for call in &model_calls {
            session.model.offer(|| Ok(model_step(call, exchanges)))?;
        }

        let room = room / 2 + session.model.room;
        session.decision = ShownDecision::new(decision, is_portfolio, (room, chars), filings)?;
        Ok(session)
    }
}

fn model_step(call: &ModelCall, exchanges: &Exchanges) -> ModelStep {
    let (asked, said) = exchanges.of(call).map(|it| (it.asked.clone(), it.said.clone())).unzip();
    ModelStep {
        status: call.status,
        tokens: call.input_tokens.zip(call.output_tokens),
        asked,
        said,
    }
}
