//! The options of the built-in agent.

use std::num::{NonZeroU32, NonZeroUsize};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::config::limits::{self, within};
use crate::decision::DecisionKind;

/// The keys of `model.llm`. Their doc comments are the manual's, as a config's are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LlmSettings {
    /// This is the model's system prompt. The default is a short brief for the run's kind of
    /// decision. The probe does not use it.
    pub instructions: Option<String>,
    /// This says how the model gets its data and gives its answer.
    pub mode: LlmMode,
    /// In `tools` mode, the model has this many turns for one decision.
    pub max_steps: NonZeroUsize,
    /// In `json_schema` mode, the model is shown at most this many documents at one decision.
    /// A universe with more symbols than this stops the run.
    #[schemars(transform = within(limits::MAX_ROWS))]
    pub max_rows: NonZeroUsize,
    /// The model is shown at most this many characters of tools' answers, or of documents' text,
    /// at one decision.
    pub context_chars: NonZeroUsize,
    /// The model may write this many tokens in one turn. The default is the server's own, or 8,192
    /// with the `anthropic` API.
    pub max_tokens: Option<NonZeroU32>,
    /// The model samples at this temperature. The default is the server's own. Anthropic's own
    /// host takes at most 1.
    #[schemars(transform = within(limits::TEMPERATURE))]
    pub temperature: Option<f64>,
    /// These fields are added to each request, as in `{"reasoning_effort": "low"}`.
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LlmMode {
    /// The model calls the tools itself.
    Tools,
    /// The model is shown the newest documents or a table of the universe, and fills in a form.
    /// Use this for a model that cannot call tools.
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
