//! What a tool gives back.

use pit_release::RowKey;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// What the agent receives: a JSON object on one line.
    pub json: String,
    pub row_keys: Vec<RowKey>,
    pub refusal: Option<Refusal>,
}

/// The values of an answer's `error`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// The row exists, and its clock has not passed.
    NotYetKnowable,
    NotFound,
    InvalidArguments,
    UnknownTool,
}

impl Refusal {
    /// Whether the call was wrongly made, as against rightly made and answered with a no.
    pub fn is_callers_mistake(self) -> bool {
        matches!(self, Self::InvalidArguments | Self::UnknownTool)
    }
}

impl Answer {
    pub fn new(content: &impl Serialize, row_keys: Vec<RowKey>) -> Self {
        const USUAL_ROW_BYTES: usize = 400;
        let mut json = Vec::with_capacity(USUAL_ROW_BYTES * (row_keys.len() + 1));
        serde_json::to_writer(&mut json, content).expect("answers have only string keys");
        Self { json: String::from_utf8(json).expect("JSON is UTF-8"), row_keys, refusal: None }
    }

    /// `detail` must be our own words, never a library's: see [`crate::ToolsVersion`].
    pub(crate) fn refusing(refusal: Refusal, detail: &str, row_key: Option<&str>) -> Self {
        let mut content = json!({"detail": detail, "error": refusal});
        if let Some(row_key) = row_key {
            content["row_key"] = row_key.into();
        }
        Self { refusal: Some(refusal), ..Self::new(&content, Vec::new()) }
    }

    pub fn invalid(detail: &str) -> Self {
        Self::refusing(Refusal::InvalidArguments, detail, None)
    }
}
