//! The recoverability probe: multiple-choice questions on which an agent with no memory of the
//! period can do no better than chance.

mod answer;
mod grade;
mod questions;

use std::fmt;

use pit_release::ArmRows;
use serde::{Deserialize, Serialize};

pub use answer::Answer;
pub use grade::{Finding, Report, Tally, Verdict, grade};
pub use questions::questions;

use crate::{Scorer, Window};

/// How many questions of each kind a run asks, where its data allow.
pub const DEFAULT_QUESTIONS: usize = 40;

/// What questions are drawn from. A kind whose source is `None` is not asked.
pub struct Material<'a> {
    /// The run's true rows and sessions.
    pub window: Window<'a>,
    /// An arm that hides identity.
    pub redacted: Option<&'a ArmRows>,
    /// An arm that shifts dates.
    pub shifted: Option<&'a ArmRows>,
    /// The run's bars and tickers.
    pub scorer: Option<&'a Scorer>,
}

/// What a question tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The company behind a redacted row.
    Company,
    /// The true period of a shifted row.
    Period,
    /// A `Period` question without the row. All rows share one period and one shift, so a single
    /// lucky guess answers them all; this shows what guessing alone scores.
    PeriodControl,
    /// Which way a named stock moved after a named date.
    Direction,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A multiple-choice question, with its answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// What it tests.
    pub kind: Kind,
    /// The whole question with its lettered options, fit to hand to a model.
    pub text: String,
    /// The options, in the order of their letters from A.
    pub options: Vec<String>,
    /// The index of the right option. It must never reach the agent.
    pub right: usize,
}
