//! Takes a model's answer out of its wrapping, and hands it to the reader that every agent's gets.

use pit_world::ToolsVersion;
use serde_json::Value;

use super::json_in_text::{after_thoughts, find_last_json};
use super::v1;
use crate::decision::DecisionKind;
use crate::probe::plainly_chosen;

/// The decision of a model that wrote it out instead of calling the tool, if it did.
pub(super) fn decision_in_text(text: &str) -> Option<Value> {
    let (before, json) = find_last_json(after_thoughts(text))?;
    let decision = [&json["arguments"], &json["parameters"], &json]
        .into_iter()
        .find(|value| value.get("picks").is_some() || value.as_array().is_some())?;
    // Within a line of prose or of broken JSON, a bare list may be a mere part of what was meant.
    let stands_alone = before.is_empty() || before.ends_with('\n');
    (decision.is_object() || stands_alone).then(|| decision.clone())
}

/// The picks of all `decisions` together, each of which is `{"picks": […]}` or a bare list. A model
/// may submit each pick in a call of its own.
pub(super) fn picks<'a>(
    decisions: impl IntoIterator<Item = Option<&'a Value>>,
    version: ToolsVersion,
) -> Result<Value, String> {
    let mut picks = Vec::new();
    for decision in decisions {
        let decision = decision.ok_or("the arguments are not a JSON object")?;
        let list = decision.get("picks").unwrap_or(decision);
        // Models often quote a nested list.
        let unquoted = list.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        for pick in unquoted.as_ref().unwrap_or(list).as_array().ok_or("`picks` must be a list")? {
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
            let found = picks([decision_in_text(&text).as_ref()], ToolsVersion::V2);
            assert_eq!(found, Ok(list.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn a_part_of_an_answer_is_not_a_decision() {
        for text in
            [r#"{"picks": [], "shorts": ["#, r#"{'forms': ["8-K"]}"#, "I saw [] and will go on"]
        {
            assert_eq!(decision_in_text(text), None, "{text}");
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
