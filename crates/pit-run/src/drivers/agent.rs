//! Lets one fresh agent drive an episode or answer the probe, and writes down what it does.

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::Arc;

use pit_base::{Digest, Result, canonical};
use pit_episode::agents::{Agent, Failure, NoTools, Reply, Request, Tools};
use pit_episode::decision::Decision;
use pit_episode::probe::Question;
use pit_episode::{Episode, FailureCause, Spec};
use pit_gateway::{Activity, Channel};
use pit_guard::Egress;
use pit_world::Definition;
use serde_json::Value;

use crate::scratch::{ScratchFile, finish_writing};
use crate::stored::v2::{self, Event, Pick, Place, ProbeAnswer, ToolCall};
use crate::trajectory::write_line;
use crate::{Observer, Progress, words};

/// How much one decision's tool calls may add to the trajectory, so that a loop cannot fill a disk.
const MAX_TOOL_CALL_BYTES: usize = 128 << 20;

/// The name and repeat under which a recording holds the calls of a cell, or of the probe.
pub(crate) fn recording_key(place: Option<&Place>) -> (String, u32) {
    place.map_or(("probe".to_owned(), 1), |it| (format!("{}/{}", it.arm, it.clock), it.repeat))
}

pub(crate) struct AgentDriver<'a> {
    agent: Box<dyn Agent + 'a>,
    log: Log<'a>,
}

struct Log<'a> {
    /// `None` in the probe.
    place: Option<Place>,
    lines: ScratchFile,
    channel: Option<Arc<Channel>>,
    observer: &'a Observer<'a>,
    saw_egress: bool,
    saw_unknown_symbol: bool,
    causes_shown: BTreeSet<FailureCause>,
}

impl<'a> AgentDriver<'a> {
    pub(crate) fn start(
        agent: Box<dyn Agent + 'a>,
        channel: Option<Arc<Channel>>,
        place: Option<Place>,
        lines: ScratchFile,
        observer: &'a Observer,
    ) -> Result<Self> {
        let (saw_egress, saw_unknown_symbol, causes_shown) = Default::default();
        let mut log =
            Log { place, lines, channel, observer, saw_egress, saw_unknown_symbol, causes_shown };
        log.write(if log.place.is_some() { Event::CellStart {} } else { Event::ProbeStart {} })?;
        Ok(Self { agent, log })
    }

    pub(crate) fn saw_egress(&self) -> bool {
        self.log.saw_egress
    }

    /// Has the agent make the episode's next decision, if it has one left.
    pub(crate) fn decide(&mut self, episode: &mut Episode, spec: &Spec) -> Result<()> {
        let Some((day, prompt)) = episode.observe() else { return Ok(()) };
        self.log.place.iter_mut().for_each(|place| place.session_date = Some(day));
        self.log.write(Event::Prompt((&prompt).into()))?;

        let mut tools = LoggedTools { episode, log: &mut self.log, bytes: 0 };
        let reply = self.agent.ask(Request::Decide(&prompt), &mut tools)?;
        let has_flooded = tools.bytes > MAX_TOOL_CALL_BYTES;
        let decision = self.log.settle(reply)?.and_then(|value| {
            let decision = match has_flooded {
                true => {
                    Err("its tool calls in one decision took more than 128 MiB to record".into())
                }
                false => spec.read_decision(&value),
            };
            decision.map_err(|fault| Failure::new(FailureCause::Malformed, fault))
        });

        let rejected = episode.decide(decision.as_ref().map_err(|failure| failure.cause));
        let mut stored = v2::Decision::default();
        match decision {
            Ok(Decision::Picks(picks)) => {
                for (index, pick) in picks.into_iter().enumerate() {
                    let is_rejected = rejected.binary_search(&index).is_ok();
                    if is_rejected { &mut stored.rejected } else { &mut stored.picks }
                        .push(Pick(pick));
                }
            }
            Ok(Decision::Weights(weights)) => stored.weights = Some(weights),
            Ok(Decision::Scores(scores)) => stored.scores = Some(scores),
            Ok(Decision::Keep) => {}
            Err(failure) => stored.error = Some(self.log.show(&failure)),
        }
        if !self.log.saw_unknown_symbol
            && let Some(warning) = words::unknown_symbol(episode, day)
        {
            self.log.saw_unknown_symbol = true;
            (self.log.observer)(Progress::Warning(warning));
        }
        self.log.write(Event::Decision(stored)).map(drop)
    }

    pub(crate) fn answer(&mut self, Question { text, options, .. }: &Question) -> Result<()> {
        let reply = self.agent.ask(Request::Probe { text, options }, &mut NoTools)?;
        let (answer, error) = match self.log.settle(reply)? {
            Ok(answer) => (canonical::as_recorded(&answer), None),
            Err(failure) => (Value::Null, Some(self.log.show(&failure))),
        };
        let question_sha256 = Digest::of(text);
        self.log.write(Event::ProbeAnswer(ProbeAnswer { question_sha256, answer, error })).map(drop)
    }

    /// Ends the agent, and gives its lines and whether it ever tried the network.
    pub(crate) fn finish(self) -> Result<(File, bool)> {
        let Self { agent, mut log } = self;
        log.place.iter_mut().for_each(|place| place.session_date = None);
        log.side_effects(agent.finish()?)?;
        log.write(if log.place.is_some() { Event::CellEnd {} } else { Event::ProbeEnd {} })?;
        Ok((finish_writing(log.lines)?, log.saw_egress))
    }
}

impl Log<'_> {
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
            let Activity { calls, egress, warnings } = channel.drain()?;
            warnings.into_iter().map(Progress::Warning).for_each(self.observer);
            attempts.extend(egress);
            calls.into_iter().try_for_each(|call| self.write(Event::ModelCall(call)).map(drop))?;
        }
        for attempt in &attempts {
            self.write(Event::EgressBlocked(attempt.into()))?;
            self.saw_egress = true;
        }
        Ok(!attempts.is_empty())
    }

    /// Tells the user of this agent's first failure of each kind.
    fn show(&mut self, failure: &Failure) -> v2::Failure {
        let Failure { cause, message, diagnostics } = failure;
        if *cause != FailureCause::Unsupported && self.causes_shown.insert(*cause) {
            let (name, repeat) = recording_key(self.place.as_ref());
            let repeat = if repeat > 1 { format!(" repeat {repeat}") } else { String::new() };
            let day = self.place.as_ref().and_then(|place| place.session_date);
            let day = day.map(|day| format!(" on {day}")).unwrap_or_default();
            let text = format!("the agent failed in {name}{repeat}{day}: {message}\n{diagnostics}");
            (self.observer)(Progress::Warning(text.trim_end().to_owned()));
        }
        failure.into()
    }

    fn write(&mut self, event: Event) -> Result<usize> {
        write_line(self.place.clone(), event, &mut self.lines)
    }
}

struct LoggedTools<'a, 'study, 'log> {
    episode: &'a mut Episode<'study>,
    log: &'a mut Log<'log>,
    bytes: usize,
}

impl Tools for LoggedTools<'_, '_, '_> {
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
        let arguments = canonical::as_recorded(arguments);
        let answer = self.episode.call(tool, &arguments)?;
        send(&answer.json);
        self.bytes += self.log.write(Event::ToolCall(ToolCall::new(tool, arguments, answer)))?;
        Ok(())
    }

    fn definitions(&self) -> Vec<Definition> {
        self.episode.definitions()
    }
}
