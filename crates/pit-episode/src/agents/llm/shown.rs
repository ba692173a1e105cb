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

/// The answer of `pit_list` with the newest of the documents that have just become knowable.
pub(super) fn new_documents(tools: &mut dyn Tools, settings: &LlmSettings) -> Result<Value> {
    call(tools, "pit_list", &json!({"new_only": true, "limit": settings.max_rows}))
}

pub(super) fn heading(row: &Value) -> String {
    let is_story = row["symbols"].is_array();
    let facts =
        [&row[if is_story { "title" } else { "company" }], &row["form"], &row["filed_date"]];
    let facts = facts.into_iter().chain(items(&row[if is_story { "symbols" } else { "items" }]));
    facts.filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
}

/// The start of a document, which shares the room equally with the rest of `count`.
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

/// A line for each symbol with its latest figures, if `pit_facts` is on offer and has any.
pub(super) fn reported_figures(
    tools: &mut dyn Tools,
    symbols: &[&String],
) -> Result<Option<String>> {
    const CONCEPTS: [&str; 5] = ["revenue", "net_income", "eps_diluted", "assets", "equity"];
    let (mut lines, is_offered) = (Vec::new(), is_offered(tools, "pit_facts"));
    for symbol in symbols.iter().filter(|_| is_offered) {
        let arguments =
            json!({"symbol": symbol, "concepts": CONCEPTS, "period": "quarter", "limit": 1});
        let figure = |fact: &Value| {
            let [concept, unit, end] =
                ["concept", "unit", "end"].map(|key| fact[key].as_str().unwrap_or_default());
            let split =
                fact["predates_split"].as_f64().map(|ratio| format!(", before a split of {ratio}"));
            format!("{concept} {} {unit} ({end}{})", fact["value"], split.unwrap_or_default())
        };
        let figures: Vec<String> =
            items(&call(tools, "pit_facts", &arguments)?["facts"]).iter().map(figure).collect();
        lines.extend((!figures.is_empty()).then(|| format!("{symbol}: {}", figures.join("; "))));
    }
    Ok((!lines.is_empty()).then(|| {
        format!(
            "The latest quarter's figures, each with the day on which it ended:\n{}",
            lines.join("\n")
        )
    }))
}
