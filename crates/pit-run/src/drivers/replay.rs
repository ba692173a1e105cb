//! Lets a trajectory drive every episode of its study.
//!
//! Every line must stand where a run would have put it, so a session or a cell that went badly
//! cannot be left out.

use jiff::civil::Date;
use pit_base::{Digest, Error, Result, interrupt};
use pit_episode::decision::{Decision, DecisionKind};
use pit_episode::findings::Methods;
use pit_episode::probe::Answer;
use pit_episode::{Cell, CellResult, Episode, FailureCause, Findings, Spec, Study};
use pit_gateway::ModelCall;
use serde::Serialize;
use serde_json::json;

use crate::TrajectoryReader;
use crate::difference::agree;
use crate::recovered::Recovered;
use crate::stored::v1;
use crate::stored::v2::{
    self, Attempt, Event, Followed, Header, Line, Place, ProbeAnswer, ToolCall,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answers {
    /// Believe them, since this very run gave them.
    Trust,
    /// Ask again. A refusal must have the same code, and any other answer the same bytes.
    AskAgain,
    /// Ask again, and hold a refusal to its bytes too, as version 1 does.
    AskAgainWordForWord,
}

/// Follows a trajectory to its end, and derives the findings from the episodes that it drove.
/// Each answer and question that is made again on the way goes into `recovered`.
pub(crate) fn follow(
    study: &Study,
    header: Header,
    lines: TrajectoryReader,
    answers: Answers,
    recovered: Option<&mut Recovered>,
) -> Result<Followed> {
    let (attempts, model_calls) = Default::default();
    let mut replay = Replay { study, lines, answers, recovered, attempts, model_calls };
    let mut cells = Vec::new();
    for cell in study.spec.cells() {
        if !replay.is_aborted() {
            cells.push(replay.cell(cell)?);
        }
    }
    let probe =
        if study.spec.config.probe && !replay.is_aborted() { replay.probe()? } else { None };
    replay.expect(&None, Event::RunEnd { aborted: replay.is_aborted() })?;
    if replay.lines.next().is_some() {
        return Err(replay.mismatch("a line follows `run_end`"));
    }
    let Replay { lines, attempts, model_calls, .. } = replay;
    let methods = if header.schema_version == v1::VERSION { Methods::V1 } else { Methods::V2 };
    let findings = Findings::derive(study, cells, probe.as_deref(), attempts.len(), methods)?;
    Ok(Followed { header, record: lines.finish(), findings, attempts, model_calls })
}

/// The decision of a line, with its rejected picks last. An edited one must keep to the rules too.
pub(super) fn read_decision(spec: &Spec, recorded: v2::Decision) -> Result<Decision, String> {
    let v2::Decision { picks, rejected, weights, scores, .. } = recorded;
    let picks: Vec<_> = picks.into_iter().chain(rejected).map(|pick| pick.0).collect();
    match (spec.config.decision, weights, scores) {
        (DecisionKind::Picks, None, None) => Ok(Decision::Picks(picks)),
        (DecisionKind::Weights, given, None) | (DecisionKind::Scores, None, given)
            if picks.is_empty() =>
        {
            spec.read_decision(&json!(given))
        }
        _ => Err("this is another kind of decision than the config's".to_owned()),
    }
}

struct Replay<'a> {
    study: &'a Study,
    lines: TrajectoryReader,
    answers: Answers,
    recovered: Option<&'a mut Recovered>,
    attempts: Vec<Attempt>,
    model_calls: Vec<ModelCall>,
}

impl Replay<'_> {
    fn cell(&mut self, cell: Cell) -> Result<CellResult> {
        let whole = Place::from(&cell);
        let place = |session_date: Option<Date>| Some(Place { session_date, ..whole.clone() });
        let mut episode = Episode::new(self.study, cell)?;
        self.expect(&place(None), Event::CellStart {})?;
        while let Some((day, prompt)) = episode.observe().filter(|_| !self.is_aborted()) {
            interrupt::check()?;
            let place = place(Some(day));
            self.expect(&place, Event::Prompt((&prompt).into()))?;
            let attempts_before = self.attempts.len();
            let decision = loop {
                match self.next_at(&place)? {
                    Event::ToolCall(call) => self.call(&mut episode, &call)?,
                    Event::Decision(decision) => break decision,
                    _ => return Err(self.mismatch("this session has no `decision`")),
                }
            };
            self.decide(&mut episode, decision, self.attempts.len() > attempts_before)?;
        }
        self.expect(&place(None), Event::CellEnd {})?;
        Ok(episode.finish())
    }

    fn call(&mut self, episode: &mut Episode, recorded: &ToolCall) -> Result<()> {
        if self.answers == Answers::Trust {
            episode.count_call(recorded.error);
            return Ok(());
        }
        let arguments = pit_base::canonical::as_recorded(&recorded.arguments);
        let answer = episode.call(&recorded.tool, &arguments)?;
        self.recover(&answer.json)?;
        let mut derived = ToolCall::new(&recorded.tool, arguments, answer);
        if derived.error.is_some() && self.answers == Answers::AskAgain {
            derived.answer_sha256 = recorded.answer_sha256;
        }
        self.compare(recorded, &derived)
    }

    fn decide(
        &self,
        episode: &mut Episode,
        recorded: v2::Decision,
        was_blocked: bool,
    ) -> Result<()> {
        let v2::Decision { picks, rejected, weights, scores, error } = &recorded;
        let (accepted, cause) = (picks.len(), error.as_ref().map(|failure| failure.cause));
        let has_picks = accepted + rejected.len() > 0;
        if cause.is_some() && (has_picks || weights.is_some() || scores.is_some()) {
            return Err(self.mismatch("a decision that failed has picks, weights or scores"));
        }
        // Such a failure does not count towards `max_failed_share`.
        if cause == Some(FailureCause::Egress) && !was_blocked {
            return Err(self.mismatch("a decision failed by `egress` with no `egress_blocked`"));
        }
        let decision =
            read_decision(&self.study.spec, recorded).map_err(|it| self.mismatch(&it))?;
        let rejected = episode.decide(cause.map_or(Ok(&decision), Err));
        let Decision::Picks(picks) = decision else { return Ok(()) };
        for (index, pick) in picks.iter().enumerate() {
            let was_knowable = rejected.binary_search(&index).is_err();
            if was_knowable != (index < accepted) {
                let was = if was_knowable { "was" } else { "was not" };
                return Err(
                    self.mismatch(&format!("{} {was} knowable", pick.row_key.escape_debug()))
                );
            }
        }
        Ok(())
    }

    /// The answers, unless the run ended before the probe did.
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
            self.recover(&question.text)?;
            answers.push(match error.map(|failure| failure.cause) {
                None => Answer::Given(answer),
                Some(FailureCause::Unsupported) => Answer::Unsupported,
                Some(_) => Answer::Failed,
            });
        }
        self.expect(&None, Event::ProbeEnd {})?;
        Ok((answers.len() == self.study.questions.len()).then_some(answers))
    }

    fn recover(&mut self, text: &str) -> Result<()> {
        self.recovered.as_mut().map_or(Ok(()), |recovered| recovered.keep(text))
    }

    fn is_aborted(&self) -> bool {
        self.study.spec.is_aborted(!self.attempts.is_empty())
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
        agree(recorded, derived).map_err(|error| self.lines.locate(error))
    }

    fn mismatch(&self, cause: &str) -> Error {
        self.lines.locate(Error::failed_check(cause))
    }
}
