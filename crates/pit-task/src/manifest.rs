//! `tests/task.json`: what marks a folder as an exported task, and how it is scored.

use std::path::Path;

use pit_base::{Error, Result, did_you_mean};
use pit_input::settings;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

pub(crate) const PATH: &str = "tests/task.json";

/// Raise it only if `verify` has to call new verifiers differently, and keep the old call.
const SCHEMA_VERSION: u64 = 1;

/// How a task turns an answer into a reward.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", parse_err_ty = Error, parse_err_fn = no_such_scoring)]
pub enum Scoring {
    /// Three metrics and their weighted sum.
    #[default]
    Weighted,
    /// One reward, which is 1 only if all three metrics are 1 and the statistics agree.
    Strict,
}

fn no_such_scoring(text: &str) -> Error {
    Error::new("no such scoring").hint(did_you_mean(text, Scoring::VARIANTS.iter().copied()))
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TaskManifest {
    schema_version: u64,
    pub(crate) seed: u64,
    pub(crate) scoring: Scoring,
    exported_by: String,
}

impl TaskManifest {
    pub(crate) fn new(seed: u64, scoring: Scoring) -> Self {
        let exported_by = format!("pit-harness {}", pit_base::VERSION);
        Self { schema_version: SCHEMA_VERSION, seed, scoring, exported_by }
    }

    pub(crate) fn read(task: &Path) -> Result<Self> {
        let path = task.join(PATH);
        if !path.is_file() {
            return Err(Error::new(format!("this is not an exported task: it has no {PATH}"))
                .in_file(task)
                .hint("name a folder that `task export` wrote, or one task inside a dataset"));
        }
        let value = settings::read_value(&path)?;
        let version = value["schema_version"].as_u64().unwrap_or(SCHEMA_VERSION);
        pit_base::check_format_version("task", version, SCHEMA_VERSION)
            .and_then(|()| settings::from_value(value))
            .map_err(|error| error.in_file(path))
    }
}
