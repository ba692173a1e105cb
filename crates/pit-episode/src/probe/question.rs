//! What the probe asks, and what it gets back.

use pit_release::{ArmRows, Window};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::portfolio::MarketData;
use crate::scoring::{Scope, Scorer};

/// What questions are drawn from. A kind whose source is `None` is not asked.
pub struct Material<'a> {
    pub scope: Scope<'a>,
    /// An arm that hides identity.
    pub redacted: Option<&'a ArmRows>,
    /// An arm that shifts dates.
    pub shifted: Option<&'a ArmRows>,
    /// The prices of a run of picks.
    pub scorer: Option<&'a Scorer>,
    /// The prices of a portfolio run, and its window.
    pub portfolio: Option<(&'a MarketData, Window)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    /// Which of two named stocks did better over the window.
    Winner,
}

/// A multiple-choice question, with its answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Question {
    pub kind: Kind,
    /// The whole question with its lettered options, fit to hand to a model.
    pub text: String,
    /// The options, in the order of their letters from A.
    pub options: Vec<String>,
    /// The index of the right option. It must never reach the agent.
    pub right: usize,
}

/// How an agent met one question.
#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    /// It returned this: a letter, an option's text, a sentence, or an object with an `answer`.
    Given(Value),
    /// It raised, timed out or ended.
    Failed,
    /// It has no way to answer a question.
    Unsupported,
}
