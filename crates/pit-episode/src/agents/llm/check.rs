//! What the built-in agent's options may not be.

use pit_base::{Error, Result};
use pit_gateway::Connection;

use super::LlmSettings;
use super::dialect::{self, Format};
use super::settings::MOST_ROWS;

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
    if let Some(field) = OWN_FIELDS.iter().find(|field| llm.extra.contains_key(**field)) {
        return Err(Error::new(format!("`model.llm.extra` cannot set `{field}`"))
            .hint("remove it: the built-in agent writes that field"));
    }
    if llm.temperature.is_some_and(|temperature| !(0.0..=2.0).contains(&temperature)) {
        return Err(Error::new("`model.llm.temperature` must be from 0 to 2"));
    }
    if llm.max_rows.get() > MOST_ROWS {
        return Err(Error::new(format!("`model.llm.max_rows` may be at most {MOST_ROWS}")));
    }
    let body = dialect::request(connection, llm, "", &[], Format::Text);
    connection.objection_to(&body).map_or(Ok(()), |refusal| {
        Err(Error::new(format!("`model.llm.extra`: {refusal}")).hint("remove that field"))
    })
}
