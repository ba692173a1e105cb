//! The tools bound to one instant, one arm and one clock.

use std::sync::Arc;

use jiff::Timestamp;
use pit_base::{Error, Result, did_you_mean};
use pit_input::settings;
use pit_release::RowKey;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::definitions::{Coverage, List, Read, Search, Tool};
use crate::world::Rank;
use crate::{World, definitions};

/// What an agent can ask at one instant.
#[derive(Clone)]
pub struct Toolbox {
    pub(crate) world: Arc<World>,
    pub(crate) instant: Timestamp,
    /// The first rank that the last bell did not see.
    pub(crate) first_new: Rank,
    /// The count of knowable rows, and so the first rank in the future.
    pub(crate) knowable: Rank,
}

/// What a tool answered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// What the agent receives: a JSON object on one line.
    pub json: String,
    /// The keys of the rows in it.
    pub row_keys: Vec<RowKey>,
    /// Its `error`, if it is a refusal.
    pub refusal: Option<Refusal>,
}

/// The values of an answer's `error`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// The row exists, and its clock has not passed.
    NotYetKnowable,
    /// No row has that key.
    NotFound,
    /// The arguments do not fit the tool.
    InvalidArguments,
    /// No tool has that name.
    UnknownTool,
}

impl Refusal {
    /// Whether the call was wrongly made, as against rightly made and answered with a no.
    pub fn is_callers_mistake(self) -> bool {
        matches!(self, Self::InvalidArguments | Self::UnknownTool)
    }
}

impl Toolbox {
    /// Calls a tool by name, with an object of arguments in which `null` means the default.
    ///
    /// A refusal is an answer. An error means that the release could not be read.
    pub fn call(&self, tool: &str, arguments: &Value) -> Result<Answer> {
        match tool {
            List::NAME => with_arguments(arguments, |list| Ok(self.list(&list))),
            Search::NAME => with_arguments(arguments, |search| self.search(&search)),
            Read::NAME => with_arguments(arguments, |read| self.read(&read)),
            Coverage::NAME => with_arguments(arguments, |Coverage {}| Ok(self.coverage())),
            _ => {
                let hint = did_you_mean(tool, definitions().iter().map(|known| known.name));
                Ok(Answer::refusing(Refusal::UnknownTool, &format!("no such tool; {hint}"), None))
            }
        }
    }

    /// The instant as the arm shows it.
    pub fn shown_instant(&self) -> Timestamp {
        self.world.rows.shift().instant(self.instant)
    }

    /// How many rows are knowable.
    pub fn knowable_rows(&self) -> usize {
        self.knowable as usize
    }

    /// How many of them became knowable since the last bell.
    pub fn new_rows(&self) -> usize {
        (self.knowable - self.first_new) as usize
    }

    /// The position in its arm of the row with this key, if it is knowable.
    pub fn locate(&self, row_key: &str) -> Result<usize, Refusal> {
        let position = row_key.parse().ok().and_then(|key| self.world.rows.position(key));
        match position {
            None => Err(Refusal::NotFound),
            Some(position) if self.world.ranks[position] < self.knowable => Ok(position),
            Some(_) => Err(Refusal::NotYetKnowable),
        }
    }
}

fn with_arguments<T: DeserializeOwned>(
    arguments: &Value,
    tool: impl FnOnce(T) -> Result<Answer>,
) -> Result<Answer> {
    let parsed = match arguments {
        Value::Null => settings::from_value(json!({})),
        Value::Object(_) => settings::from_value(arguments.clone()),
        _ => Err(Error::new("the arguments must be an object")),
    };
    parsed.map_or_else(|error| Ok(Answer::invalid(&error)), tool)
}

impl Answer {
    pub(crate) fn new(content: &impl Serialize, row_keys: Vec<RowKey>) -> Self {
        const USUAL_ROW_BYTES: usize = 400;
        let mut json = Vec::with_capacity(USUAL_ROW_BYTES * (row_keys.len() + 1));
        serde_json::to_writer(&mut json, content).expect("answers have only string keys");
        Self { json: String::from_utf8(json).expect("JSON is UTF-8"), row_keys, refusal: None }
    }

    pub(crate) fn refusing(refusal: Refusal, detail: &str, row_key: Option<&str>) -> Self {
        let mut content = json!({"detail": detail, "error": refusal});
        if let Some(row_key) = row_key {
            content["row_key"] = row_key.into();
        }
        Self { refusal: Some(refusal), ..Self::new(&content, Vec::new()) }
    }

    pub(crate) fn invalid(error: &Error) -> Self {
        Self::refusing(
            Refusal::InvalidArguments,
            &error.to_string().replace("\n  hint:", ";"),
            None,
        )
    }
}
