//! A tool call as the page's script gets it.

use pit_base::Result;
use pit_run::stored::v2::ToolCall;
use serde::Serialize;
use serde_json::Value;

use super::allowance::{Abridged, chars_each};
use super::filings::{FilingsAt, ShownRow};
use crate::words::{clip, counted, spelled};

const READ_TOOL: &str = "pit_read";
/// A call that names more symbols than this counts as one about the whole market.
const MOST_SYMBOLS: usize = 50;

#[derive(Serialize)]
pub(super) struct ToolStep {
    tool: String,
    arguments: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    /// What a tool that gives no filings was asked for. A trajectory has only its answer's digest.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<String>,
    /// Those that it asked about, as the agent spelled them.
    symbols: Vec<String>,
    pub(super) rows: Abridged<ShownRow>,
}

/// The calls come first, and their rows share what is left of `room`.
pub(super) fn tool_steps(
    calls: &[ToolCall],
    filings: FilingsAt,
    room: &mut usize,
) -> Result<Abridged<ToolStep>> {
    let chars = chars_each(*room / 2, calls.len());
    let mut steps = Abridged::new(calls.iter().map(|it| Ok(tool_step(it, chars))), *room, room)?;
    let chars = chars_each(*room, calls.iter().filter(|call| reads_text(call)).count());
    let mut with_rows = Vec::from_iter(steps.shown.iter_mut().zip(calls));
    with_rows.retain(|(_, call)| !call.row_keys.is_empty());
    // The shortest lists go first, so that what they leave goes to the longer ones.
    with_rows.sort_by_key(|(_, call)| call.row_keys.len());
    for (left, (step, call)) in (1..=with_rows.len()).rev().zip(with_rows) {
        let text_chars = if reads_text(call) { chars } else { 0 };
        let rows = call.row_keys.iter().map(|key| filings.describe(&key.to_string(), text_chars));
        step.rows = Abridged::new(rows, *room / left, room)?;
    }
    Ok(steps)
}

fn reads_text(call: &ToolCall) -> bool {
    call.tool == READ_TOOL && call.arguments["page"].as_f64().is_none_or(|page| page == 1.0)
}

/// As yet without its rows.
fn tool_step(call: &ToolCall, chars: usize) -> ToolStep {
    ToolStep {
        tool: clip(&call.tool, 60),
        arguments: clip(&call.arguments.to_string(), chars),
        refusal: call.error.as_ref().map(spelled),
        subject: subject(call),
        symbols: symbols(&call.arguments),
        rows: Abridged::default(),
    }
}

fn symbols(arguments: &Value) -> Vec<String> {
    let named = ["symbol", "symbols"].into_iter().flat_map(|key| match &arguments[key] {
        Value::Null => &[],
        Value::Array(symbols) if symbols.len() > MOST_SYMBOLS => &[],
        Value::Array(symbols) => &symbols[..],
        symbol => std::slice::from_ref(symbol),
    });
    named.map(|symbol| clip(&spelled(symbol), 100)).collect()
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
