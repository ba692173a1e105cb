//! Takes a model's weights or scores out of their wrapping, for the reader that every agent's get.
//!
//! A symbol that is left out is sold, so whatever may be only a part of what was meant is a fault.

use serde_json::{Map, Value};

use super::json_in_text::{Found, after_thoughts, find_all_json, unquoted};
use crate::decision::{DecisionKind, SUBMIT};

/// The keys of a record that say nothing of the position. Any other, such as `side`, might.
const REMARKS: [&str; 6] = ["company", "confidence", "note", "rationale", "reason", "reasoning"];

/// The decisions that a model wrote out instead of calling the tool, each as the arguments of a call.
pub(super) fn in_text(kind: DecisionKind, text: &str) -> Vec<Value> {
    let as_arguments = |decision| Value::from_iter([(kind.to_string(), decision)]);
    let text = after_thoughts(text);
    if text.trim_matches('`').trim_start_matches("json").trim() == "null" {
        return vec![as_arguments(Value::Null)];
    }
    let (mut calls, mut answers) = (Vec::new(), Vec::new());
    for found in find_all_json(text).unwrap_or_default() {
        let Found { json, .. } = &found;
        if json["name"] == SUBMIT {
            calls.push(unquoted(json.get("arguments").unwrap_or(&json["parameters"])));
        } else if kind.submitted(json).is_ok() {
            answers.push(Some(found.json));
        } else if is_about_symbols(json) {
            answers.push(found.begins_a_line().then(|| as_arguments(found.json)));
        }
    }
    // A call whose JSON is broken holds a part of the decision.
    if !calls.is_empty() && calls.len() < text.matches(&format!("\"{SUBMIT}\"")).count() {
        return Vec::new();
    }
    answers.dedup();
    // Two answers may be a draft and its revision, or the longs and the shorts.
    if calls.is_empty() && answers.len() == 1 { Vec::from_iter(answers.remove(0)) } else { calls }
}

/// Tells a bare decision from the arguments or the answer of another tool.
fn is_about_symbols(json: &Value) -> bool {
    match json {
        Value::Object(entries) => {
            !entries.is_empty() && entries.keys().all(|key| !key.contains(char::is_lowercase))
        }
        _ => symbol_of(&json[0]).is_some(),
    }
}

/// The decision of all these calls together. A model may submit each symbol in a call of its own.
pub(super) fn merged(kind: DecisionKind, calls: &[&Value]) -> Result<Value, String> {
    let parts = calls.iter().map(|it| unwrapped(kind, it)).collect::<Result<Vec<_>, _>>()?;
    if parts.iter().all(Value::is_null) {
        return Ok(Value::Null);
    }
    let mut numbers = Map::new();
    for part in parts {
        let entries = match &part {
            Value::Null => {
                return Err(format!("one call keeps everything and another gives {kind}"));
            }
            Value::Array(records) if !records.is_empty() => {
                records.iter().map(|record| entry(kind, record)).collect::<Result<_, _>>()?
            }
            record if symbol_of(record).is_some() => vec![entry(kind, record)?],
            Value::Object(entries) => entries.clone().into_iter().collect(),
            // The reader says what is wrong with it.
            _ => return Ok(part),
        };
        for (symbol, number) in entries {
            let differs = |it: &Value| {
                *it != number && (it.as_f64().is_none() || it.as_f64() != number.as_f64())
            };
            if numbers.get(&symbol).is_some_and(differs) {
                return Err(format!("`{symbol}` is given two different {kind}"));
            }
            numbers.insert(symbol, number);
        }
    }
    Ok(numbers.into())
}

fn unwrapped(kind: DecisionKind, arguments: &Value) -> Result<Value, String> {
    let given = kind.submitted(arguments)?;
    let mut others = arguments.as_object().into_iter().flatten().filter(|it| it.1 != given);
    // Text is a remark. Anything else may be the rest of the decision.
    if let Some((key, _)) = others.find(|it| !it.1.is_null() && !unquoted(it.1).is_string()) {
        return Err(format!("give the whole decision under `{kind}`, and leave out `{key}`"));
    }
    let decision = unquoted(given);
    if kind.submitted(&decision).is_ok() { unwrapped(kind, &decision) } else { Ok(decision) }
}

fn symbol_of(record: &Value) -> Option<(&'static str, &str)> {
    ["symbol", "ticker"].into_iter().find_map(|key| Some((key, record[key].as_str()?)))
}

/// Reads a record such as `{"symbol": "AAPL", "weight": 0.1}`.
fn entry(kind: DecisionKind, record: &Value) -> Result<(String, Value), String> {
    let number_key = if kind == DecisionKind::Scores { "score" } else { "weight" };
    let fault =
        || format!("each item of a list needs a `symbol` and a `{number_key}`, and no more");
    let ((symbol_key, symbol), number) =
        symbol_of(record).zip(record.get(number_key)).ok_or_else(fault)?;
    let is_known = |key: &str| key == symbol_key || key == number_key || REMARKS.contains(&key);
    match record.as_object().into_iter().flatten().all(|(key, _)| is_known(key)) {
        true => Ok((symbol.to_owned(), number.clone())),
        false => Err(fault()),
    }
}
