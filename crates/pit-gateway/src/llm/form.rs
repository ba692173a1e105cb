//! A decision by a model that cannot call tools: it is shown the newest filings and fills in a form.
//!
//! The form has one required choice for each filing. Unlike a list of picks it cannot run on or
//! repeat itself, and it needs no `maxItems`, which Anthropic's API rejects.

use std::fmt::Write;

use pit_base::{Error, Result};
use pit_guard::Tools;
use serde_json::{Map, Value, json};

use super::conversation::Conversation;
use super::dialect::{Format, closed_object};
use super::{Halt, answers};
use crate::{clip, items};

const CHOICES: [&str; 3] = ["long", "short", "pass"];

pub(super) fn decide(
    mut conversation: Conversation<'_>,
    instructions: &str,
    facts: &Map<String, Value>,
    tools: &mut dyn Tools,
) -> Result<Value, Halt> {
    let settings = conversation.settings();
    let listing = call(tools, "pit_list", &json!({"new_only": true, "limit": settings.max_rows}))?;
    let rows = items(&listing["rows"]);
    if rows.is_empty() {
        return Ok(json!([]));
    }

    // Equal widths keep the labels in order as keys of the schema.
    let width = rows.len().to_string().len();
    let labels: Vec<String> = (1..=rows.len()).map(|n| format!("filing_{n:0width$}")).collect();
    let mut message = introduction(facts);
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
        let form = answers::last_json(text).ok_or("it holds no JSON object")?;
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

/// Stands in for the session's prompt, which speaks of tools and asks for a list.
fn introduction(facts: &Map<String, Value>) -> String {
    let date = facts.get("session_date").and_then(Value::as_str).unwrap_or("a trading day");
    let held = facts.get("hold_sessions").and_then(Value::as_u64).unwrap_or(1);
    let sessions = if held == 1 { "session" } else { "sessions" };
    format!(
        "It is 09:30 in New York on {date}, and the stock market is opening. A pick is entered at \
         this open and held for {held} {sessions}. These SEC filings are new since the last bell.\n"
    )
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
