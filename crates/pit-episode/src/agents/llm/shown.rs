//! What the harness looks up for a model that cannot call tools.

use pit_base::{Error, Result, clip, items};
use serde_json::{Value, json};

use super::LlmSettings;
use crate::agents::Tools;

/// Calls a tool. A refusal here is the harness's fault, and must not pass for an empty answer.
pub(super) fn call(tools: &mut dyn Tools, tool: &str, arguments: &Value) -> Result<Value> {
    let answer = tools.call(tool, arguments)?;
    (serde_json::from_str(&answer).ok())
        .filter(|answer: &Value| answer["error"].is_null())
        .ok_or_else(|| Error::new(format!("{tool} refused the built-in agent: {answer}")))
}

pub(super) fn is_offered(tools: &dyn Tools, tool: &str) -> bool {
    tools.definitions().iter().any(|it| it.name == tool)
}

/// The answer of `pit_list` with the newest of the filings that have just become knowable.
pub(super) fn new_filings(tools: &mut dyn Tools, settings: &LlmSettings) -> Result<Value> {
    call(tools, "pit_list", &json!({"new_only": true, "limit": settings.max_rows}))
}

pub(super) fn heading(row: &Value) -> String {
    let facts =
        [&row["company"], &row["form"], &row["filed_date"]].into_iter().chain(items(&row["items"]));
    facts.filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
}

/// The start of a filing, which shares the room equally with the rest of `count`.
pub(super) fn excerpt(
    tools: &mut dyn Tools,
    settings: &LlmSettings,
    row: &Value,
    count: usize,
) -> Result<String> {
    let reading = call(tools, "pit_read", &json!({"row_key": row["row_key"]}))?;
    let text = reading["row"]["text"].as_str().unwrap_or_default();
    Ok(clip(text, settings.context_chars.get() / count).to_owned())
}
