//! What the built-in agents that have no model share.

use pit_base::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::contract::{Failure, Reply, Request, Tools};
use crate::{FailureCause, Prompt};

/// The reply of an agent that makes decisions, and has no memory for the probe to ask about.
pub(super) fn decide(
    request: Request<'_>,
    decision: impl FnOnce(&Prompt) -> Result<Value>,
) -> Result<Reply> {
    let unsupported = || Failure::new(FailureCause::Unsupported, "this agent answers no questions");
    Ok(Reply::from(match request {
        Request::Decide(prompt) => Ok(decision(prompt)?),
        Request::Probe { .. } => Err(unsupported()),
    }))
}

pub(super) fn call<T: DeserializeOwned>(
    tools: &mut dyn Tools,
    tool: &str,
    arguments: &Value,
) -> Result<T> {
    serde_json::from_str(&tools.call(tool, arguments)?)
        .map_err(|error| Error::new(format!("the built-in agent cannot use `{tool}`: {error}")))
}
