//! What the probe found.

use pit_stats::Interval;
use serde::{Deserialize, Serialize};

use super::Kind;

/// What the probe found. None of these shows that a model remembers nothing.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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

#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    /// The least reassuring of the findings' verdicts.
    pub verdict: Verdict,
    /// One each for company, period, direction and, from version 2, winner.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub verdict: Verdict,
    /// Why the verdict is neither `detected` nor `not_detected`.
    pub no_verdict: Option<NoVerdict>,
    /// The hit rate of an agent that guesses.
    pub chance: Option<f64>,
    pub rate: HitRate,
    /// For periods, how it did with the filing withheld.
    pub control: Option<HitRate>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HitRate {
    pub asked: u32,
    /// Those whose answer named one option.
    pub answered: u32,
    /// Those whose answer was right.
    pub hits: u32,
    pub hit_rate: Option<f64>,
    pub interval: Option<Interval>,
}

/// Why a kind of question settles nothing. The words for each are in pit-run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum NoVerdict {
    NeedsRedactedArm,
    NeedsShiftedArm,
    NeedsBars,
    NeedsPair,
    AgentCannotAnswer,
    NoOptionNamed,
    NoBetterThanControl,
    ControlUnanswered,
    TooFewAnswers { answered: u32, needed: u32 },
    MostUnanswered,
}
