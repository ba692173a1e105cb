//! What an agent answers with, checked and put in one form.

mod picks;

use serde_json::Value;

pub use self::picks::{Choice, Pick, Side};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecisionKind {
    Picks,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Picks(Vec<Pick>),
}

impl DecisionKind {
    /// Reads what any agent returned. The error is one line, fit for a trajectory or a model.
    pub fn read(self, returned: &Value) -> Result<Decision, String> {
        match self {
            Self::Picks => picks::read(returned).map(Decision::Picks),
        }
    }
}
