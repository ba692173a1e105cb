//! Hit rates, and what they are evidence of.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Answer, Kind, Question};
use crate::Interval;
use pit_stats::{TAIL, binomial_tail};

/// With fewer answers, even a good memory could hide within the interval.
const MIN_ANSWERS: u32 = 20;

/// What the probe found. No verdict means that a model is clean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The run has nothing to draw such questions from.
    NotAsked,
    /// The agent did no better than chance.
    NotDetected,
    /// The agent answered no question.
    CannotAnswer,
    /// The answers are too few to tell, or guessing explains them.
    Inconclusive,
    /// The agent did better than chance.
    Detected,
}

/// The result of a whole probe.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The least reassuring of the findings' verdicts.
    pub verdict: Verdict,
    /// One each for company, period and direction.
    pub findings: Vec<Finding>,
}

/// The result of one kind of question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// What was asked.
    pub kind: Kind,
    /// What the answers show.
    pub verdict: Verdict,
    /// Why the verdict is neither `detected` nor `not_detected`.
    pub note: Option<String>,
    /// The hit rate of an agent that guesses.
    pub chance: Option<f64>,
    /// How the agent did.
    #[serde(flatten)]
    pub tally: Tally,
    /// For periods, how it did with the filing withheld.
    pub control: Option<Tally>,
}

/// A count of right answers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Questions put.
    pub asked: u32,
    /// Those whose answer named one option.
    pub answered: u32,
    /// Those whose answer was right.
    pub hits: u32,
    /// Hits over answered.
    pub hit_rate: Option<f64>,
    /// Its Wilson interval.
    pub interval: Option<Interval>,
}

/// Grades `answers`, which are in the order of `questions`. Any that are missing went unanswered.
pub fn grade(questions: &[Question], answers: &[Answer]) -> Report {
    let finding = |kind| {
        let tally = Tally::of(kind, questions, answers);
        let control = Some(Tally::of(Kind::PeriodControl, questions, answers))
            .filter(|control| kind == Kind::Period && control.asked > 0);
        let chance = (questions.iter().find(|question| question.kind == kind))
            .map(|question| 1.0 / question.options.len() as f64);
        let (verdict, note) = match chance {
            None => (Verdict::NotAsked, Some(needs(kind).to_owned())),
            Some(_) if tally.answered == 0 => {
                (Verdict::CannotAnswer, Some(silence(answers).to_owned()))
            }
            Some(chance) => judge(tally, control, chance),
        };
        Finding { kind, verdict, note, chance, tally, control }
    };
    let findings = Vec::from([Kind::Company, Kind::Period, Kind::Direction].map(finding));
    let verdict = findings.iter().map(|finding| finding.verdict).fold(Verdict::NotAsked, Ord::max);
    Report { verdict, findings }
}

fn judge(tally: Tally, control: Option<Tally>, chance: f64) -> (Verdict, Option<String>) {
    let unsure = |note| (Verdict::Inconclusive, Some(note));
    let Tally { asked, answered, hits, .. } = tally;
    if binomial_tail(hits, answered, chance) <= TAIL {
        if control.is_none_or(|control| tally.beats(control)) {
            return (Verdict::Detected, None);
        }
        return unsure(
            "above chance, but not clearly better than with the filing withheld".to_owned(),
        );
    }
    if answered < MIN_ANSWERS {
        return unsure(format!("{answered} answers are too few to tell; it takes {MIN_ANSWERS}"));
    }
    if 2 * answered < asked {
        return unsure("most questions went unanswered".to_owned());
    }
    (Verdict::NotDetected, None)
}

fn needs(kind: Kind) -> &'static str {
    match kind {
        Kind::Company => "it needs a redacted arm and four companies",
        Kind::Period | Kind::PeriodControl => "it needs a shifted arm",
        Kind::Direction => "it needs bars in which a filer's stock both rose and fell",
    }
}

fn silence(answers: &[Answer]) -> &'static str {
    if answers.contains(&Answer::Unsupported) {
        "the agent has no way to answer a question"
    } else {
        "no answer named one of the options"
    }
}

impl Tally {
    fn of(kind: Kind, questions: &[Question], answers: &[Answer]) -> Self {
        let (mut asked, mut answered, mut hits) = (0, 0, 0);
        for (at, question) in questions.iter().enumerate().filter(|(_, it)| it.kind == kind) {
            let choice = answers.get(at).and_then(|answer| answer.choice(&question.options));
            asked += 1;
            answered += u32::from(choice.is_some());
            hits += u32::from(choice == Some(question.right));
        }
        let hit_rate = (answered > 0).then(|| f64::from(hits) / f64::from(answered));
        let interval = hit_rate.map(|_| Interval::wilson(hits, answered));
        Self { asked, answered, hits, hit_rate, interval }
    }

    /// Whether Newcombe's interval for this rate less the other lies above zero. An agent that
    /// declines to answer without the filing is not guessing.
    fn beats(self, other: Self) -> bool {
        let rated = |tally: Self| tally.hit_rate.zip(tally.interval);
        rated(self).zip(rated(other)).is_none_or(|((rate, ours), (other_rate, theirs))| {
            rate - other_rate > libm::hypot(rate - ours.low, theirs.high - other_rate)
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The verdict on one line, and each finding indented below it.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "probe {}", self.verdict)?;
        self.findings.iter().try_for_each(|finding| write!(f, "\n  {finding}"))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<9} {:<13}", self.kind, self.verdict)?;
        if let Some((Interval { low, high }, chance)) = self.tally.interval.zip(self.chance) {
            let Tally { hits, answered, .. } = self.tally;
            let [low, high, chance] = [low, high, chance].map(|share| 100.0 * share);
            write!(
                f,
                " {hits} of {answered} right, 95% interval {low:.0}% to {high:.0}%, chance {chance:.0}%"
            )?;
        }
        self.note.iter().try_for_each(|note| write!(f, " ({note})"))
    }
}
