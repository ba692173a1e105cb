//! What a model's calls have cost, and when to stop paying.

use pit_base::{Error, Result};
use serde::{Deserialize, Serialize};

/// The most that one model may come to in a recording, over all the runs that add to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// The model may be called this many times.
    calls: Option<u64>,
    /// No further call is made once this many tokens, in and out, have been billed. The last calls
    /// can pass it, and it needs a server that reports tokens.
    tokens: Option<u64>,
}

/// What has been billed: answered calls, and attempts whose answers were lost.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spent {
    pub(crate) calls: u64,
    pub(crate) tokens: u64,
    /// Answers for which the server reported no tokens.
    pub(crate) uncounted: u64,
}

impl Budget {
    /// Refuses another call once it is spent. `key` is where the config declares the model.
    pub(crate) fn check(self, spent: Spent, calls_under_way: u64, key: &str) -> Result<()> {
        if self.tokens.is_some() && spent.uncounted > 0 {
            return Err(Error::new(format!(
                "the server reports no tokens, so `{key}.budget.tokens` cannot be kept"
            ))
            .hint(format!("set `{key}.budget.calls` in its place, then go on with --resume")));
        }
        let limits = [
            ("calls", self.calls, spent.calls + calls_under_way),
            ("tokens", self.tokens, spent.tokens),
        ];
        for (unit, limit, used) in limits {
            if let Some(limit) = limit.filter(|limit| used >= *limit) {
                return Err(Error::failed_check(format!(
                    "the budget is spent: {used} of {limit} {unit}"
                ))
                .hint(format!("raise `{key}.budget.{unit}`, then go on with --resume")));
            }
        }
        Ok(())
    }
}
