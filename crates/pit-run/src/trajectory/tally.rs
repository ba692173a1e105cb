//! Follows a trajectory through the grid that its config describes, and counts what happened.
//!
//! Every line must stand where a run would have put it, so a session or a cell that went badly
//! cannot be left out.

use std::collections::BTreeMap;

use pit_base::{Digest, Error, Result};
use pit_episode::Choice;
use pit_episode::probe::Answer;
use pit_gateway::ModelCall;
use pit_guard::{Failure, FailureCause};
use pit_world::{Refusal, Toolbox};
use serde::Serialize;
use serde_json::json;

use super::{Decision, Event, Line, Place, ProbeAnswer, Prompt, Reader, ToolCall};
use crate::receipt::{Attempt, TrajectoryRecord};
use crate::study::{Cell, Study, Unit};
use crate::verify::first_difference;

/// All that a receipt needs of a trajectory.
pub(crate) struct Tally<'a> {
    pub(crate) record: TrajectoryRecord,
    pub(crate) cells: Vec<CellTally<'a>>,
    /// `None` if the run ended before its probe did.
    pub(crate) probe: Option<Vec<Answer>>,
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) model_calls: Vec<ModelCall>,
}

pub(crate) struct CellTally<'a> {
    pub(crate) cell: &'a Cell,
    /// Each session's picks, and then those that were rejected.
    pub(crate) choices: Vec<Vec<Choice>>,
    pub(crate) failures: BTreeMap<FailureCause, u64>,
    pub(crate) tool_calls: u64,
    pub(crate) future_reads: u64,
}

/// Whether to take the recorded answers of the tools on trust.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answers {
    JustGiven,
    AskAgain,
}

pub(crate) fn tally(study: &Study, lines: Reader, answers: Answers) -> Result<Tally<'_>> {
    let mut walk = Walk { study, lines, answers, attempts: Vec::new(), model_calls: Vec::new() };
    let (mut cells, mut probe) = (Vec::new(), None);
    for unit in &study.units {
        if walk.is_aborted() {
            break;
        }
        match unit {
            Unit::Cell(cell) => cells.push(walk.cell(unit, cell)?),
            Unit::Probe => probe = walk.probe()?,
        }
    }
    walk.expect(&None, Event::RunEnd { aborted: walk.is_aborted() })?;
    if walk.lines.next().is_some() {
        return Err(walk.mismatch("a line follows `run_end`"));
    }
    let Walk { lines, attempts, model_calls, .. } = walk;
    let (sha256, events) = lines.finish();
    Ok(Tally { record: TrajectoryRecord { sha256, events }, cells, probe, attempts, model_calls })
}

struct Walk<'a> {
    study: &'a Study,
    lines: Reader,
    answers: Answers,
    attempts: Vec<Attempt>,
    model_calls: Vec<ModelCall>,
}

impl<'a> Walk<'a> {
    fn cell(&mut self, unit: &Unit, cell: &'a Cell) -> Result<CellTally<'a>> {
        let (choices, failures) = Default::default();
        let mut tally = CellTally { cell, choices, failures, tool_calls: 0, future_reads: 0 };
        self.expect(&Place::of(unit, None), Event::CellStart {})?;
        for (session, day) in self.study.sessions.days.iter().enumerate() {
            if self.is_aborted() {
                break;
            }
            self.session(
                &Place::of(unit, Some(*day)),
                &self.study.toolbox(cell, session),
                &mut tally,
            )?;
        }
        self.expect(&Place::of(unit, None), Event::CellEnd {})?;
        Ok(tally)
    }

    fn session(
        &mut self,
        place: &Option<Place>,
        tools: &Toolbox,
        tally: &mut CellTally,
    ) -> Result<()> {
        pit_base::interrupt::check()?;
        self.expect(
            place,
            Event::Prompt(Prompt::new(tools, self.study.config.scoring.hold_sessions)),
        )?;
        let attempts_before = self.attempts.len();
        let decision = loop {
            match self.next_at(place)? {
                Event::ToolCall(call) => {
                    if self.answers == Answers::AskAgain {
                        self.compare(
                            &call,
                            &ToolCall::make(tools, &call.tool, &call.arguments, &mut |_| ())?,
                        )?;
                    }
                    tally.tool_calls += 1;
                    tally.future_reads += u64::from(call.error == Some(Refusal::NotYetKnowable));
                }
                Event::Decision(decision) => break decision,
                _ => return Err(self.mismatch("this session has no `decision`")),
            }
        };

        let Decision { picks, rejected, error } = decision;
        if error.is_some() && !picks.is_empty() {
            return Err(self.mismatch("a decision that failed has picks"));
        }
        // Such a failure does not count towards `max_failed_share`.
        if error.as_ref().is_some_and(|failure| failure.cause == FailureCause::Egress)
            && self.attempts.len() == attempts_before
        {
            return Err(self.mismatch("a decision failed by `egress` with no `egress_blocked`"));
        }
        let mut choices = Vec::with_capacity(picks.len() + rejected.len());
        for (picks, are_knowable) in [(&picks, true), (&rejected, false)] {
            for pick in picks {
                let row = tools.locate(&pick.row_key).ok();
                if row.is_some() != are_knowable {
                    let was = if are_knowable { "was not" } else { "was" };
                    let key = pick.row_key.escape_debug();
                    return Err(self.mismatch(&format!("{key} {was} knowable")));
                }
                choices.push(pick.resolved(row));
            }
        }
        tally.choices.push(choices);
        if let Some(Failure { cause, .. }) = error {
            *tally.failures.entry(cause).or_default() += 1;
        }
        Ok(())
    }

    fn probe(&mut self) -> Result<Option<Vec<Answer>>> {
        self.expect(&None, Event::ProbeStart {})?;
        let mut answers = Vec::new();
        for question in &self.study.questions {
            if self.is_aborted() {
                break;
            }
            let Event::ProbeAnswer(ProbeAnswer { question_sha256, answer, error }) =
                self.next_at(&None)?
            else {
                return Err(self.mismatch("a question of the probe has no `probe_answer`"));
            };
            if question_sha256 != Digest::of(&question.text) {
                return Err(self.mismatch("this answers another question than the probe asks"));
            }
            answers.push(match error.map(|failure| failure.cause) {
                None => Answer::Given(answer),
                Some(FailureCause::Unsupported) => Answer::Unsupported,
                Some(_) => Answer::Failed,
            });
        }
        self.expect(&None, Event::ProbeEnd {})?;
        Ok((answers.len() == self.study.questions.len()).then_some(answers))
    }

    fn is_aborted(&self) -> bool {
        self.study.aborts_on_egress() && !self.attempts.is_empty()
    }

    /// The next event, which must be at `place`. Calls of the model and attempts on the network can
    /// come at any point, and are counted on the way.
    fn next_at(&mut self, place: &Option<Place>) -> Result<Event> {
        loop {
            let Some(line) = self.lines.next() else {
                return Err(self.mismatch("the trajectory stops before `run_end`"));
            };
            let Line { place: recorded_place, event } = line?;
            self.compare(&recorded_place, place)?;
            match event {
                Event::ModelCall(call) => self.model_calls.push(call),
                Event::EgressBlocked(egress) => {
                    self.attempts.push(Attempt { place: recorded_place, egress })
                }
                event => return Ok(event),
            }
        }
    }

    fn expect(&mut self, place: &Option<Place>, derived: Event) -> Result<()> {
        let recorded = self.next_at(place)?;
        self.compare(&recorded, &derived)
    }

    fn compare<T: PartialEq + Serialize>(&self, recorded: &T, derived: &T) -> Result<()> {
        if recorded == derived {
            return Ok(());
        }
        Err(self.mismatch(&first_difference(&json!(recorded), &json!(derived)).unwrap_or_default()))
    }

    fn mismatch(&self, cause: &str) -> Error {
        self.lines.locate(Error::failed_check(cause))
    }
}
