//! The file of one cell, or of the probe. It is written a session at a time, with a step on each
//! line, so a cell may be larger than memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::mem::take;

use jiff::civil::Date;
use pit_base::Result;
use pit_base::atomic::AtomicFile;
use pit_gateway::ModelCall;
use pit_release::Arm;
use serde_json::{Value, json};

use super::atif::{Source, Step};
use super::dialogue::Dialogue;
use super::drafts::Drafts;
use super::exchanges::Exchange;
use super::omissions::{Omission, Omissions};
use super::session;
use super::sources::Sources;
use crate::stored::v2::{Body, CellResult, Event, Place, ToolCall};

pub(super) struct CellFile<'a> {
    sources: &'a Sources,
    /// `None` for the probe.
    cell: Option<Place>,
    file: AtomicFile,
    session: Session,
    dialogue: Dialogue,
    steps: usize,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    models: BTreeSet<String>,
    /// The tools that a model was offered, by name.
    tools: BTreeMap<String, Value>,
    omissions: Omissions,
}

/// What has happened since the last decision or answer.
#[derive(Default)]
struct Session {
    date: Option<Date>,
    prompt: Option<Step>,
    tool_calls: Vec<ToolCall>,
    model_calls: Vec<ModelCall>,
    blocked: Vec<Step>,
}

impl<'a> CellFile<'a> {
    pub(super) fn start(
        cell: Option<Place>,
        sources: &'a Sources,
        drafts: &mut Drafts,
    ) -> Result<Self> {
        Ok(Self {
            file: drafts.start(&trajectory_id(&sources.receipt.body, cell.as_ref())?)?,
            sources,
            cell,
            session: Session::default(),
            dialogue: Dialogue::default(),
            steps: 0,
            input_tokens: None,
            output_tokens: None,
            models: BTreeSet::new(),
            tools: BTreeMap::new(),
            omissions: Omissions::default(),
        })
    }

    pub(super) fn add(&mut self, date: Option<Date>, event: Event) -> Result<()> {
        match event {
            Event::Prompt(prompt) => {
                self.end_session(None)?;
                (self.session.date, self.session.prompt) = (date, Some(session::prompt(prompt)));
            }
            Event::ToolCall(call) => self.session.tool_calls.push(call),
            Event::ModelCall(call) => self.session.model_calls.push(call),
            Event::EgressBlocked(egress) => self.session.blocked.push(session::blocked(egress)),
            Event::Decision(decision) => {
                let kind = self.sources.receipt.body.config.decision.unwrap_or_default();
                self.end_session(Some(session::decision(decision, kind)))?;
            }
            Event::ProbeAnswer(answer) => {
                let question =
                    session::question(answer.question_sha256, self.sources, &mut self.omissions)?;
                self.session.prompt = Some(question);
                self.end_session(Some(session::answer(answer)))?;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Omissions> {
        self.end_session(None)?;
        // ATIF has no empty trajectory.
        if self.steps == 0 {
            self.write(Step::new(Source::System, "empty", "The agent was asked nothing."))?;
        }
        let rest = without_nulls(self.summary()).to_string();
        writeln!(self.file, "\n],{}", &rest[1..])?;
        self.file.commit()?;
        Ok(self.omissions)
    }

    fn end_session(&mut self, outcome: Option<Step>) -> Result<()> {
        let Session { date, prompt, tool_calls, mut model_calls, blocked } =
            take(&mut self.session);
        self.sources.exchanges.sort(self.cell.as_ref(), &mut model_calls);
        model_calls.iter().try_for_each(|call| self.add_model_call(call))?;
        let dialogue = self.dialogue.end_session();
        let steps =
            session::arrange(prompt, tool_calls, dialogue, self.sources, &mut self.omissions)?;
        for step in steps.into_iter().chain(blocked).chain(outcome) {
            self.write(if date.is_some() { step.with("session_date", date) } else { step })?;
        }
        Ok(())
    }

    fn add_model_call(&mut self, call: &ModelCall) -> Result<()> {
        let sum = |a: Option<u64>, b| a.into_iter().chain(b).reduce(u64::saturating_add);
        self.input_tokens = sum(self.input_tokens, call.input_tokens);
        self.output_tokens = sum(self.output_tokens, call.output_tokens);
        match self.sources.exchanges.of(self.cell.as_ref(), call)? {
            Exchange::Conversation(conversation) => {
                self.dialogue.add(call, &conversation);
                let further = conversation.replies.len().saturating_sub(1);
                self.omissions.count(Omission::FurtherReply, further);
                for tool in conversation.tools {
                    let name = tool["name"].to_string();
                    self.tools.entry(name).or_insert(json!({"type": "function", "function": tool}));
                }
            }
            Exchange::Other => self.omissions.count(Omission::OtherCall, 1),
            Exchange::Unknown => {
                self.dialogue.add_unknown(call);
                self.omissions.count(Omission::Messages, 1);
            }
        }
        Ok(())
    }

    fn write(&mut self, step: Step) -> Result<()> {
        self.file.write_all(if self.steps == 0 { b"\n" } else { b",\n" })?;
        self.steps += 1;
        self.models.extend(step.model_name.clone());
        let step = step.numbered(self.steps);
        Ok(serde_json::to_writer(&mut self.file, &step).map_err(io::Error::from)?)
    }

    /// All of the trajectory but its name and its steps.
    fn summary(&self) -> Value {
        let Sources { receipt, is_recomputed, .. } = self.sources;
        let (body, cell) = (&receipt.body, self.cell.as_ref());
        let version = body.agent.source_sha256.map(|digest| digest.to_string());
        let result = match cell {
            Some(cell) => json!(body.cells.iter().find(|result| is_of(result, cell))),
            None => json!(body.metrics.probe),
        };
        let invalid = body.invalidated_by.iter().map(|why| format!("The run is invalid: {why}."));
        let notes: Vec<_> = invalid.chain(self.omissions.sentences()).collect();
        json!({
            "session_id": body.run_id,
            "agent": without_nulls(json!({
                "name": body.agent.name,
                "version": version.as_ref().unwrap_or(&body.harness_version),
                "model_name": self.models.first().filter(|_| self.models.len() == 1),
                "tool_definitions": (!self.tools.is_empty()).then(|| Vec::from_iter(self.tools.values())),
            })),
            "notes": (!notes.is_empty()).then(|| notes.join("\n")),
            "final_metrics": without_nulls(json!({
                "total_prompt_tokens": self.input_tokens,
                "total_completion_tokens": self.output_tokens,
                "total_steps": self.steps,
                "extra": result,
            })),
            "extra": {
                "body_sha256": receipt.body_sha256,
                "run_valid": body.run_valid,
                "recomputed": is_recomputed,
            },
        })
    }
}

/// It is the file's name too, so nothing in a receipt may make it a path.
fn trajectory_id(body: &Body, cell: Option<&Place>) -> Result<String> {
    let run: String = body.run_id.chars().filter(char::is_ascii_hexdigit).take(16).collect();
    let Some(Place { arm, clock, repeat, .. }) = cell else { return Ok(format!("{run}.probe")) };
    Arm::check_name(arm)?;
    Ok(format!("{run}.{arm}.{}.{repeat}", clock.name().replace(':', "-")))
}

fn is_of(result: &CellResult, cell: &Place) -> bool {
    (&result.arm, result.clock, result.repeat) == (&cell.arm, cell.clock, cell.repeat)
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
    object
}
