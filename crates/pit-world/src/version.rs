//! The version of all that an agent is shown.

use pit_base::{Error, Result, check_format_version};
use serde::{Deserialize, Serialize};

/// Fixes every byte that can reach a model: prompts, tools, refusals and the probe's questions, and
/// how a model's answers are read. A recording holds requests by their digests, so it replays only
/// under the version that made it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
pub enum ToolsVersion {
    /// That of pit-harness 0.1.0.
    V1 = 1,
    /// That of new runs.
    #[default]
    V2 = 2,
}

impl From<ToolsVersion> for u64 {
    fn from(version: ToolsVersion) -> Self {
        version as Self
    }
}

impl TryFrom<u64> for ToolsVersion {
    type Error = Error;

    fn try_from(number: u64) -> Result<Self> {
        check_format_version("run's set of tools", number, Self::default().into())?;
        let known = [Self::V1, Self::V2].into_iter().find(|known| u64::from(*known) == number);
        known.ok_or_else(|| Error::new("the versions of the tools start at 1"))
    }
}
