//! Finding the JSON in what a model wrote.

use pit_base::unambiguous;
use serde_json::Value;

/// The text after a reasoning model's thoughts, which some servers leave in the answer.
pub(super) fn after_thoughts(text: &str) -> &str {
    text.rsplit_once("</think>").map_or(text, |(_, answer)| answer).trim()
}

/// The last JSON object or list in a text, which may have prose or a code fence around it.
pub(super) fn last_json(text: &str) -> Option<Value> {
    find_all_json(after_thoughts(text))?.pop().map(|found| found.json)
}

/// What a text holds if it is quoted JSON, as models often give a nested value; else the value itself.
pub(super) fn unquoted(value: &Value) -> Value {
    let inner = value.as_str().and_then(|text| serde_json::from_str(text).ok());
    inner.unwrap_or_else(|| value.clone())
}

/// Whether any JSON in a text gives a key twice, of which a parser would silently keep the last.
pub(super) fn repeats_a_key(text: &str) -> bool {
    fn in_json(json: &str) -> bool {
        let parsed = unambiguous::parse(json.as_bytes());
        parsed.map_or_else(|error| unambiguous::is_repeated_key(&error), |it| in_quotes(&it))
    }
    fn in_quotes(value: &Value) -> bool {
        match value {
            Value::String(text) => in_json(text),
            Value::Array(items) => items.iter().any(in_quotes),
            Value::Object(entries) => entries.values().any(in_quotes),
            _ => false,
        }
    }
    find_all_json(text).into_iter().flatten().any(|found| in_json(found.written))
}

pub(super) struct Found<'a> {
    before: &'a str,
    written: &'a str,
    pub(super) json: Value,
}

impl Found<'_> {
    /// Within a line of prose or of broken JSON, a bare value may be a mere part of what was meant.
    pub(super) fn begins_a_line(&self) -> bool {
        self.before.is_empty() || self.before.ends_with('\n')
    }
}

/// Every JSON object and list in a text, in order.
pub(super) fn find_all_json(text: &str) -> Option<Vec<Found<'_>>> {
    const MOST_FALSE_STARTS: usize = 100;
    let (mut rest, mut found, mut false_starts) = (text, Vec::new(), 0);
    while let Some(start) = rest.find(['{', '[']) {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        match values.next()? {
            Ok(json) => {
                let before = &text[..text.len() - rest.len() + start];
                let (written, after) = rest[start..].split_at(values.byte_offset());
                found.push(Found { before, written, json });
                rest = after;
            }
            // A piece of an answer that was cut off is not the answer.
            Err(error) if error.is_eof() || false_starts == MOST_FALSE_STARTS => return None,
            Err(_) => (false_starts, rest) = (false_starts + 1, &rest[start + 1..]),
        }
    }
    Some(found)
}
