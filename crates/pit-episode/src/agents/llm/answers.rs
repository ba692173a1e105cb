//! Takes a model's answer out of its wrapping, and hands it to the reader that every agent's gets.

use pit_world::ToolsVersion;
use serde_json::Value;

use super::json_in_text::{after_thoughts, find_all_json, unquoted};
use super::turn::Turn;
use super::{portfolio_answers, v1};
use crate::decision::{DecisionKind, SUBMIT};
use crate::probe::plainly_chosen;

const NOT_AN_OBJECT: &str = "the arguments are not a JSON object";

/// The decision in a model's turn, or its fault; `None` if the turn only calls other tools.
pub(super) fn decision(
    turn: &Turn,
    kind: DecisionKind,
    version: ToolsVersion,
) -> Option<Result<Value, String>> {
    // What was still to come is lost: more picks, a tool's arguments, or symbols that would be sold.
    if let Some(stop) = turn.heeded_stop(version) {
        return Some(Err(stop.fault().to_owned()));
    }
    let written = match (turn.calls.is_empty(), kind.is_portfolio()) {
        (false, _) => Vec::new(),
        (true, false) => Vec::from_iter(picks_in_text(&turn.text)),
        (true, true) => portfolio_answers::in_text(kind, &turn.text),
    };
    let submitted = turn.calls.iter().filter(|call| call.name == SUBMIT);
    let parts: Vec<_> =
        submitted.map(|call| call.arguments.as_ref()).chain(written.iter().map(Some)).collect();
    if parts.is_empty() {
        return turn.calls.is_empty().then(|| Err(format!("it does not call {SUBMIT}")));
    }
    Some(turn.check_keys(version).and_then(|()| match kind {
        DecisionKind::Picks => picks(parts, version),
        _ => portfolio(parts, kind, version),
    }))
}

fn portfolio(
    parts: Vec<Option<&Value>>,
    kind: DecisionKind,
    version: ToolsVersion,
) -> Result<Value, String> {
    let parts: Vec<&Value> = parts.into_iter().collect::<Option<_>>().ok_or(NOT_AN_OBJECT)?;
    let decision = portfolio_answers::merged(kind, &parts)?;
    kind.read(&decision, version).map(|_| decision)
}

/// The picks of a model that wrote them out instead of calling the tool, if it did.
fn picks_in_text(text: &str) -> Option<Value> {
    let found = find_all_json(after_thoughts(text))?.pop()?;
    let json = &found.json;
    let decision = [&json["arguments"], &json["parameters"], json]
        .into_iter()
        .find(|value| value.get("picks").is_some() || value.as_array().is_some())?;
    (decision.is_object() || found.begins_a_line()).then(|| decision.clone())
}

/// The picks of all `decisions` together, each of which is `{"picks": […]}` or a bare list. A model
/// may submit each pick in a call of its own.
fn picks<'a>(
    decisions: impl IntoIterator<Item = Option<&'a Value>>,
    version: ToolsVersion,
) -> Result<Value, String> {
    let mut picks = Vec::new();
    for decision in decisions {
        let decision = decision.ok_or(NOT_AN_OBJECT)?;
        let list = unquoted(decision.get("picks").unwrap_or(decision));
        for pick in list.as_array().ok_or("`picks` must be a list")? {
            picks.push(if version == ToolsVersion::V1 { v1::pick(pick)? } else { pick.clone() });
        }
    }
    let picks = Value::Array(picks);
    if version != ToolsVersion::V1 {
        DecisionKind::Picks.read(&picks, version)?;
    }
    Ok(picks)
}

/// The letter of the one option that an answer to the probe names.
pub(super) fn letter(text: &str, options: &[String], version: ToolsVersion) -> Option<char> {
    match version {
        ToolsVersion::V1 => v1::chosen_letter(text, options),
        ToolsVersion::V2 => ('A'..='Z').nth(plainly_chosen(after_thoughts(text), options)?),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn picks_are_found_however_they_are_wrapped() {
        let list = r#"[{"row_key": "k", "side": "Short", "weight": 2, "note": null}]"#;
        for text in [
            list.to_owned(),
            format!("My picks:\n```json\n{list}\n```\nGood luck."),
            format!("See [item 2] and [1]: {{\"picks\": {list}}} Good luck."),
            format!(
                "<tool_call>{{\"name\": \"submit_decision\", \"arguments\": {{\"picks\": {list}}}}}"
            ),
            json!({"picks": list}).to_string(),
        ] {
            let found = picks([picks_in_text(&text).as_ref()], ToolsVersion::V2);
            assert_eq!(found, Ok(list.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn a_part_of_an_answer_is_not_a_decision() {
        for text in
            [r#"{"picks": [], "shorts": ["#, r#"{'forms': ["8-K"]}"#, "I saw [] and will go on"]
        {
            assert_eq!(picks_in_text(text), None, "{text}");
        }
    }

    #[test]
    fn only_version_1_overlooks_a_misspelt_key() {
        let decision = json!([{"row_key": "k", "side": "long", "wieght": 5}]);
        let read = |version| picks([Some(&decision)], version);
        assert_eq!(read(ToolsVersion::V1), Ok(json!([{"row_key": "k", "side": "long"}])));
        assert!(read(ToolsVersion::V2).unwrap_err().ends_with("did you mean `weight`?"));
    }
}
