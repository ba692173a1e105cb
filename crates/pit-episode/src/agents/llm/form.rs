//! A decision by a model that cannot call tools: it is shown the newest filings and fills in a form.
//!
//! The form has one required choice for each filing. Unlike a list of picks it cannot run on or
//! repeat itself, and it needs no `maxItems`, which Anthropic's API rejects.

use std::fmt::Write;

use pit_base::{Error, Result, clip, items};
use serde_json::{Value, json};

use super::conversation::{Conversation, Halt};
use super::dialect::{Format, closed_object};
use super::json_in_text::last_json;
use crate::SessionFacts;
use crate::agents::Tools;
use crate::prompt::introduce_filings;

const CHOICES: [&str; 3] = ["long", "short", "pass"];

pub(super) fn decide(
    mut conversation: Conversation<'_>,
    instructions: &str,
    facts: SessionFacts,
    tools: &mut dyn Tools,
) -> Result<Value, Halt> {
    let settings = &conversation.model.settings;
    let list = call(tools, "pit_list", &json!({"new_only": true, "limit": settings.max_rows}))?;
    let rows = items(&list["rows"]);
    if rows.is_empty() {
        return Ok(json!([]));
    }

    // Equal widths keep the labels in order as keys of the schema.
    let width = rows.len().to_string().len();
    let labels: Vec<String> = (1..=rows.len()).map(|n| format!("filing_{n:0width$}")).collect();
    let mut message = introduce_filings(facts);
    for (label, row) in labels.iter().zip(rows) {
        let reading = call(tools, "pit_read", &json!({"row_key": row["row_key"]}))?;
        let text = reading["row"]["text"].as_str().unwrap_or_default();
        let text = clip(text, settings.context_chars.get() / rows.len());
        write!(message, "\n{label}: {}\n{text}\n", heading(row)).expect("a string takes any text");
    }
    conversation.say(
        message
            + "\nReply in JSON, with \"long\", \"short\" or \"pass\" under each filing's label.",
    );

    let choice = json!({"type": "string", "enum": CHOICES});
    let schema = closed_object(labels.iter().map(|label| (label.clone(), choice.clone())));
    conversation.ask_until_readable(instructions, Format::Schema(&schema), |text| {
        let form = last_json(text).ok_or("it holds no JSON object")?;
        let mut picks = Vec::new();
        for (label, row) in labels.iter().zip(rows) {
            match form[label].as_str().map(str::to_lowercase).as_deref() {
                Some("pass") => {}
                Some(side @ ("long" | "short")) => {
                    picks.push(json!({"row_key": row["row_key"], "side": side}))
                }
                _ => return Err(format!("`{label}` must be long, short or pass")),
            }
        }
        Ok(picks.into())
    })
}

/// Calls a tool. A refusal here is the harness's fault, and must not pass for a day without filings.
fn call(tools: &mut dyn Tools, tool: &str, arguments: &Value) -> Result<Value> {
    let answer = tools.call(tool, arguments)?;
    (serde_json::from_str(&answer).ok())
        .filter(|answer: &Value| answer["error"].is_null())
        .ok_or_else(|| Error::new(format!("{tool} refused the built-in agent: {answer}")))
}

fn heading(row: &Value) -> String {
    let facts =
        [&row["company"], &row["form"], &row["filed_date"]].into_iter().chain(items(&row["items"]));
    facts.filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
}
