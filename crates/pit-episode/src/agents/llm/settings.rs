//! The options of the built-in agent.

use std::num::{NonZeroU32, NonZeroUsize};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::decision::DecisionKind;

/// The most that `max_rows` may be.
pub(super) const MOST_ROWS: usize = 1000;

/// The keys of `model.llm`. `docs/models.md` explains each key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LlmSettings {
    pub instructions: Option<String>,
    pub mode: LlmMode,
    pub max_steps: NonZeroUsize,
    pub max_rows: NonZeroUsize,
    pub context_chars: NonZeroUsize,
    pub max_tokens: Option<NonZeroU32>,
    pub temperature: Option<f64>,
    pub extra: Map<String, Value>,
}

impl Default for LlmSettings {
    fn default() -> Self {
        let count = |count| NonZeroUsize::new(count).expect("the defaults are above zero");
        Self {
            instructions: None,
            mode: LlmMode::Tools,
            max_steps: count(12),
            max_rows: count(20),
            context_chars: count(100_000),
            max_tokens: None,
            temperature: None,
            extra: Map::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LlmMode {
    /// It calls the tools itself.
    Tools,
    /// It is shown the newest filings or the universe, and fills in a form.
    JsonSchema,
}

impl LlmMode {
    /// The tools without which there would be nothing to show the model.
    pub(crate) fn needs(self, kind: DecisionKind) -> &'static [&'static str] {
        match (self, kind) {
            (Self::Tools, _) => &[],
            (Self::JsonSchema, DecisionKind::Picks) => &["pit_list", "pit_read"],
            (Self::JsonSchema, _) => &["pit_bars"],
        }
    }
}
