//! The kinds of decision, and the one reader of them.

use pit_world::ToolsVersion;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::picks::{self, Pick};
use super::symbols::{self, BySymbol};

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DecisionKind {
    /// The agent names documents, and the run buys their companies or sells them short.
    #[default]
    Picks,
    /// The agent gives each symbol's share of its equity, which is negative for a short position.
    Weights,
    /// The agent scores the symbols, and the run buys the top fifth and shorts the bottom fifth.
    Scores,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Picks(Vec<Pick>),
    /// Shares of equity. `None` keeps a position as it is.
    Weights(BySymbol),
    Scores(BySymbol),
    /// Every position stays as it is.
    Keep,
}

impl DecisionKind {
    pub fn is_portfolio(self) -> bool {
        self != Self::Picks
    }

    /// Reads what any agent returned. The error is one line, fit for a trajectory or a model.
    pub fn read(self, returned: &Value, version: ToolsVersion) -> Result<Decision, String> {
        match self {
            Self::Picks => {
                if version != ToolsVersion::V1 {
                    picks::refuse_portfolio(returned)?;
                }
                picks::read(returned, version).map(Decision::Picks)
            }
            _ if returned.is_null() => Ok(Decision::Keep),
            Self::Weights => symbols::weights(returned).map(Decision::Weights),
            Self::Scores => symbols::scores(returned).map(Decision::Scores),
        }
    }
}
