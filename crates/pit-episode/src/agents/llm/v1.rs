//! How version 1 of the tools reads a model's answers. What it sends back for correction is in the
//! requests of 0.1.0's recordings, so it never changes, although it overlooks a misspelt key.

use pit_base::clip;
use serde_json::{Value, json};

use super::json_in_text::{after_thoughts, last_json};

pub(super) fn pick(written: &Value) -> Result<Value, String> {
    if written.is_string() {
        return Ok(written.clone());
    }
    let row_key = written["row_key"].as_str().ok_or("each pick needs a `row_key`")?;
    let side = match written["side"].as_str().map(|side| side.trim().to_lowercase()) {
        Some(side) if side == "long" || side == "short" => side,
        _ => return Err("each pick needs a `side` of long or short".into()),
    };
    let mut pick = json!({"row_key": row_key, "side": side});
    let number =
        |key: &str| written[key].as_f64().or_else(|| written[key].as_str()?.trim().parse().ok());
    if !written["weight"].is_null() {
        let weight = number("weight").filter(|weight| weight.is_finite() && *weight >= 1e-6);
        pick["weight"] = json!(weight.ok_or("`weight` must be a number above 0")?);
    }
    if !written["confidence"].is_null() {
        let confidence = number("confidence").filter(|confidence| (0.0..=1.0).contains(confidence));
        pick["confidence"] = json!(confidence.ok_or("`confidence` must be a number from 0 to 1")?);
    }
    if let Some(note) = written["note"].as_str() {
        pick["note"] = json!(clip(note, 1000));
    }
    Ok(pick)
}

/// The letter of the one option that an answer names.
pub(super) fn chosen_letter(text: &str, options: &[String]) -> Option<char> {
    let json = last_json(text).unwrap_or_default();
    let answer = json["answer"].as_str().unwrap_or(after_thoughts(text));
    let plain = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let named_by = |line: &str| {
        let line = plain(line);
        let choice = line.rsplit_once("answer").map_or(&line[..], |(_, rest)| rest);
        let choice =
            plain(plain(choice).strip_prefix("is").filter(|_| choice != line).unwrap_or(choice));
        ('A'..='Z').zip(options).filter_map(move |(letter, option)| {
            let after_letter = choice.strip_prefix(letter.to_ascii_lowercase());
            let by_letter = after_letter.is_some_and(|rest| {
                rest.is_empty()
                    || (rest.starts_with(['.', ')', ':', '*', ' ']) && plain(rest) == plain(option))
            });
            (by_letter || choice == plain(option)).then_some(letter)
        })
    };
    let mut named = answer.lines().flat_map(named_by);
    let first = named.next()?;
    named.all(|letter| letter == first).then_some(first)
}
