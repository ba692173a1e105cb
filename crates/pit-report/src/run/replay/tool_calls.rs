//! A tool call as the page's script gets it.

use pit_base::Result;
use pit_run::stored::v2::ToolCall;
use serde::Serialize;
use serde_json::Value;

use super::allowance::Abridged;
use super::filings::{FilingsAt, ShownRow};
use crate::words::{clip, counted, spelled};

const READ_TOOL: &str = "pit_read";

#[derive(Serialize)]
pub(super) struct ToolStep {
    tool: String,
    arguments: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    /// What a tool that gives no filings was asked for. A trajectory has only its answer's digest.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<String>,
    pub(super) rows: Abridged<ShownRow>,
}

pub(super) fn tool_step(call: &ToolCall, chars: usize, filings: FilingsAt) -> Result<ToolStep> {
    let is_first_page = call.arguments["page"].as_f64().is_none_or(|page| page == 1.0);
    let text_chars = if call.tool == READ_TOOL && is_first_page { chars } else { 0 };
    let mut rows = Abridged::new(4 * chars);
    for key in &call.row_keys {
        rows.offer(|| filings.describe(&key.to_string(), text_chars))?;
    }
    Ok(ToolStep {
        tool: clip(&call.tool, 60),
        arguments: clip(&call.arguments.to_string(), chars),
        refusal: call.error.as_ref().map(spelled),
        subject: subject(call),
        rows,
    })
}

fn subject(ToolCall { tool, arguments, .. }: &ToolCall) -> Option<String> {
    match tool.as_str() {
        "pit_bars" => Some(clip(&bars_asked_for(arguments), 120)),
        "pit_facts" => Some(match &arguments["symbol"] {
            Value::Null => "series of the economy".to_owned(),
            symbol => format!("figures of {}", clip(&spelled(symbol), 100)),
        }),
        "pit_universe" => Some("the day's symbols".to_owned()),
        "pit_portfolio" => Some("cash, positions and the last orders".to_owned()),
        _ => None,
    }
}

fn bars_asked_for(arguments: &Value) -> String {
    let symbols = match &arguments["symbols"] {
        Value::Null => "the universe".to_owned(),
        Value::Array(symbols) if symbols.len() == 1 => spelled(&symbols[0]),
        Value::Array(symbols) => counted(symbols.len(), "symbol"),
        symbol => spelled(symbol),
    };
    let sessions = arguments["sessions"].as_f64().map(|it| format!(", {}", counted(it, "session")));
    let day = |key: &str, word: &str| arguments[key].as_str().map(|day| format!(" {word} {day}"));
    [Some(symbols), sessions, day("start", "from"), day("end", "to")]
        .into_iter()
        .flatten()
        .collect()
}
