//! One session as the page's script gets it, cut to its allowance.

use jiff::civil::Date;
use pit_base::Result;
use pit_episode::decision::Side;
use pit_gateway::ModelCall;
use pit_run::stored::v2::{Decision, Egress, Event, Pick, Prompt, ToolCall};
use serde::Serialize;

use super::allowance::Abridged;
use super::exchanges::Exchanges;
use super::filings::{FilingsAt, ShownRow};
use crate::words::{clip, spelled};

const READ_TOOL: &str = "pit_read";

#[derive(Serialize)]
pub(super) struct Session {
    date: Date,
    /// Where it starts in the trajectory.
    line: u64,
    prompt: String,
    tools: Abridged<ToolStep>,
    model: Abridged<ModelStep>,
    blocked: Abridged<String>,
    picks: Abridged<PickStep>,
    failure: Option<String>,
}

#[derive(Serialize)]
struct ToolStep {
    tool: String,
    arguments: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    rows: Abridged<ShownRow>,
}

#[derive(Serialize)]
struct ModelStep {
    status: u16,
    tokens: Option<(u64, u64)>,
    asked: Option<String>,
    said: Option<String>,
}

#[derive(Serialize)]
struct PickStep {
    #[serde(flatten)]
    filing: ShownRow,
    side: Side,
    weight: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rejected: bool,
}

impl Session {
    pub(super) fn is_abridged(&self) -> bool {
        let Self { tools, model, blocked, picks, .. } = self;
        let rows = tools.shown.iter().map(|step| step.rows.left_out);
        let lists = [tools.left_out, model.left_out, blocked.left_out, picks.left_out];
        lists.into_iter().chain(rows).any(|left_out| left_out > 0)
    }
}

/// A session whose decision is still to come.
pub(super) struct Draft<'a> {
    session: Session,
    model_calls: Vec<ModelCall>,
    /// The most characters of any one text.
    chars: usize,
    filings: FilingsAt<'a>,
    exchanges: &'a Exchanges,
}

impl<'a> Draft<'a> {
    /// Tool calls may fill half of `bytes`. The model and then the picks get what is left.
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
            picks: Abridged::new(half),
            failure: None,
        };
        let chars = (half / 16).clamp(80, 2000);
        Self { session, model_calls: Vec::new(), chars, filings, exchanges }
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

    pub(super) fn decide(
        self,
        Decision { picks, rejected, error, .. }: Decision,
    ) -> Result<Session> {
        let Self { mut session, mut model_calls, chars, filings, exchanges } = self;
        let room = session.tools.room + session.picks.room;
        session.model.room = room / 2;
        model_calls.sort_by_key(|call| exchanges.of(call).map(|exchange| exchange.order));
        for call in &model_calls {
            session.model.offer(|| Ok(model_step(call, exchanges)))?;
        }

        session.picks.room = room / 2 + session.model.room;
        // Rejected picks go first, so that they are the last to be left out.
        for (picks, rejected) in [(rejected, true), (picks, false)] {
            for Pick(pick) in picks {
                session.picks.offer(|| {
                    Ok(PickStep {
                        filing: filings.describe(&pick.row_key, 0)?,
                        side: pick.side,
                        weight: pick.weight,
                        confidence: pick.confidence,
                        note: pick.note.map(|note| clip(&note, chars)),
                        rejected,
                    })
                })?;
            }
        }
        session.failure =
            error.map(|it| format!("{}: {}", spelled(&it.cause), clip(&it.message, chars)));
        Ok(session)
    }
}

fn tool_step(call: &ToolCall, chars: usize, filings: FilingsAt) -> Result<ToolStep> {
    let is_first_page = call.arguments["page"].as_f64().is_none_or(|page| page == 1.0);
    let text_chars = if call.tool == READ_TOOL && is_first_page { chars } else { 0 };
    let mut rows = Abridged::new(4 * chars);
    for key in &call.row_keys {
        rows.offer(|| filings.describe(&key.to_string(), text_chars))?;
    }
    Ok(ToolStep {
        tool: clip(&call.tool, 60),
        arguments: clip(&call.arguments.to_string(), chars),
        refusal: call.error.as_ref().map(spelled),
        rows,
    })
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
