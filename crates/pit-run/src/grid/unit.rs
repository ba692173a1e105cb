//! Takes one fresh agent through one cell, or through the probe, and writes down what it does.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufWriter;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::interrupt;
use pit_base::{Digest, Result, canonical};
use pit_gateway::{Activity, Channel};
use pit_guard::{Agent, Egress, Failure, FailureCause, NoTools, Question, Reply, Request, Tools};
use pit_world::Toolbox;
use serde_json::{Value, json};

use super::{Finished, Grid, finish_writing, scratch_file};
use crate::Progress;
use crate::study::{Cell, Unit, recording_key};
use crate::trajectory::{Decision, Event, Line, Place, ProbeAnswer, Prompt, ToolCall};

/// How much one decision's tool calls may add to the trajectory, so that a loop cannot fill a disk.
const MAX_TOOL_CALL_BYTES: usize = 128 << 20;

impl Grid<'_> {
    pub(super) fn run_unit(&self, index: usize) -> Result<Finished> {
        let unit = &self.study.units[index];
        let (name, repeat) = recording_key(Place::of(unit, None).as_ref());
        let channel = self.gateway.as_ref().map(|gateway| gateway.channel(&name, repeat));
        let mut agent = self.agents.start(channel.clone());
        let mut log = Log {
            grid: self,
            index,
            channel,
            lines: scratch_file(&self.orders.scratch)?,
            session_date: None,
            saw_egress: false,
            causes_shown: BTreeSet::new(),
        };

        let (start, end) = match unit {
            Unit::Cell(_) => (Event::CellStart {}, Event::CellEnd {}),
            Unit::Probe => (Event::ProbeStart {}, Event::ProbeEnd {}),
        };
        log.write(start)?;
        for request in 0..self.study.requests(unit) {
            interrupt::check()?;
            if !self.is_wanted(index) || (log.saw_egress && self.study.aborts_on_egress()) {
                break;
            }
            match unit {
                Unit::Cell(cell) => log.decide(agent.as_mut(), cell, request)?,
                Unit::Probe => log.question(agent.as_mut(), request)?,
            }
            self.advance(1, 0);
        }
        log.session_date = None;
        log.side_effects(agent.finish()?)?;
        log.write(end)?;
        Ok(Finished { saw_egress: log.saw_egress, lines: finish_writing(log.lines)? })
    }
}

/// A unit's part of the trajectory, as it is written.
struct Log<'a> {
    grid: &'a Grid<'a>,
    index: usize,
    channel: Option<Arc<Channel>>,
    lines: BufWriter<File>,
    session_date: Option<Date>,
    saw_egress: bool,
    causes_shown: BTreeSet<FailureCause>,
}

impl Log<'_> {
    fn decide(&mut self, agent: &mut dyn Agent, cell: &Cell, session: usize) -> Result<()> {
        let study = self.grid.study;
        let toolbox = study.toolbox(cell, session);
        let prompt = Prompt::new(&toolbox, study.config.scoring.hold_sessions);
        self.session_date = Some(study.sessions.days[session]);
        self.write(Event::Prompt(prompt.clone()))?;

        let mut tools = LoggedTools { toolbox: &toolbox, log: self, bytes: 0 };
        let request = Request::Decide { prompt: &prompt.text, facts: &prompt.facts() };
        let reply = agent.ask(request, &mut tools)?;
        let has_flooded = tools.bytes > MAX_TOOL_CALL_BYTES;

        let malformed = |message: &str| Failure::new(FailureCause::Malformed, message);
        let outcome = self.settle(reply)?.and_then(|value| match has_flooded {
            true => {
                Err(malformed("its tool calls in one decision took more than 128 MiB to record"))
            }
            false => pit_episode::parse_decision(&value).map_err(|error| malformed(error.cause())),
        });
        let decision = match outcome {
            Ok(picks) => Decision::of(picks, &toolbox),
            Err(failure) => Decision { error: Some(self.show(failure)), ..Decision::default() },
        };
        self.write(Event::Decision(decision)).map(drop)
    }

    fn question(&mut self, agent: &mut dyn Agent, number: usize) -> Result<()> {
        let asked = &self.grid.study.questions[number];
        let question = Question { text: asked.text.clone(), options: asked.options.clone() };
        let reply = agent.ask(Request::Probe(&question), &mut NoTools)?;
        let (answer, error) = match self.settle(reply)? {
            Ok(answer) => (canonical::as_recorded(&answer), None),
            Err(failure) => (Value::Null, Some(self.show(failure))),
        };
        let question_sha256 = Digest::of(&question.text);
        self.write(Event::ProbeAnswer(ProbeAnswer { question_sha256, answer, error })).map(drop)
    }

    /// Records what came with a reply. A failure beside a blocked attempt is the guard's doing.
    fn settle(&mut self, reply: Reply) -> Result<Result<Value, Failure>> {
        let was_blocked = self.side_effects(reply.egress)?;
        Ok(reply.outcome.map_err(|failure| match was_blocked {
            true => Failure { cause: FailureCause::Egress, ..failure },
            false => failure,
        }))
    }

    /// Records the model calls and blocked attempts since last time, and says if any was blocked.
    fn side_effects(&mut self, mut attempts: Vec<Egress>) -> Result<bool> {
        if let Some(channel) = &self.channel {
            let Activity { calls, egress } = channel.drain()?;
            attempts.extend(egress);
            calls.into_iter().try_for_each(|call| self.write(Event::ModelCall(call)).map(drop))?;
        }
        let was_blocked = !attempts.is_empty();
        if was_blocked {
            self.saw_egress = true;
            self.grid.note_egress(self.index);
        }
        attempts
            .into_iter()
            .try_for_each(|attempt| self.write(Event::EgressBlocked(attempt)).map(drop))?;
        Ok(was_blocked)
    }

    /// Tells the user of a unit's first failure of each kind.
    fn show(&mut self, failure: Failure) -> Failure {
        if failure.cause != FailureCause::Unsupported && self.causes_shown.insert(failure.cause) {
            let unit = &self.grid.study.units[self.index];
            let when = self.session_date.map(|day| format!(" on {day}")).unwrap_or_default();
            let Failure { message, diagnostics, .. } = &failure;
            let warning = format!("the agent failed in {unit}{when}: {message}\n{diagnostics}");
            (self.grid.observer)(Progress::Warning(warning.trim_end().to_owned()));
        }
        failure
    }

    fn write(&mut self, event: Event) -> Result<usize> {
        let place = Place::of(&self.grid.study.units[self.index], self.session_date);
        Line::write(place, event, &mut self.lines)
    }
}

struct LoggedTools<'a, 'log> {
    toolbox: &'a Toolbox,
    log: &'a mut Log<'log>,
    bytes: usize,
}

impl Tools for LoggedTools<'_, '_> {
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<String> {
        let mut kept = String::new();
        self.call_and_send(tool, arguments, &mut |answer| kept.push_str(answer))?;
        Ok(kept)
    }

    fn call_and_send(
        &mut self,
        tool: &str,
        arguments: &Value,
        send: &mut dyn FnMut(&str),
    ) -> Result<()> {
        if self.bytes > MAX_TOOL_CALL_BYTES {
            send(
                r#"{"detail":"this decision has made too many tool calls","error":"unavailable"}"#,
            );
            return Ok(());
        }
        let call = ToolCall::make(self.toolbox, tool, arguments, send)?;
        self.bytes += self.log.write(Event::ToolCall(call))?;
        Ok(())
    }

    fn definitions(&self) -> Value {
        json!(pit_world::definitions())
    }
}
