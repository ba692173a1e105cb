//! What the built-in agent's options may not be.

use pit_base::{Error, Result};
use pit_gateway::Connection;
use serde_json::Value;

use super::LlmSettings;
use super::dialect::{self, Format};
use crate::config::limits;

/// Refuses options of the built-in agent that the gateway would refuse at the first call.
pub(crate) fn check_options(llm: &LlmSettings, connection: &Connection) -> Result<()> {
    const OWN_FIELDS: [&str; 8] = [
        "model",
        "messages",
        "input",
        "system",
        "instructions",
        "tools",
        "stream",
        "response_format",
    ];
    let key = &connection.config_key;
    if let Some(field) = OWN_FIELDS.iter().find(|field| llm.extra.contains_key(**field)) {
        return Err(Error::new(format!("`{key}.llm.extra` cannot set `{field}`"))
            .hint("remove it: the built-in agent writes that field"));
    }
    if let Some(temperature) = llm.temperature {
        limits::check(&format!("{key}.llm.temperature"), temperature, limits::TEMPERATURE)?;
    }
    limits::check(&format!("{key}.llm.max_rows"), llm.max_rows.get(), limits::MAX_ROWS)?;
    let body = dialect::request(connection, llm, "", &[], Format::Text);
    connection.objection_to(&body).map_or(Ok(()), |refusal| {
        Err(Error::new(format!("`{key}.llm.extra`: {refusal}")).hint("remove that field"))
    })
}

/// Anthropic's own range is narrower than that of other servers which speak its API.
pub(crate) fn check_temperature(llm: &LlmSettings, connection: &Connection) -> Result<()> {
    let temperature = llm.temperature.or(llm.extra.get("temperature").and_then(Value::as_f64));
    match temperature.filter(|it| *it > 1.0 && connection.endpoint.is_anthropic()) {
        Some(temperature) => Err(Error::new(format!(
            "`{}.llm.temperature` is {temperature}, and Anthropic takes at most 1",
            connection.config_key
        ))
        .hint("lower it, or leave it out")),
        None => Ok(()),
    }
}
