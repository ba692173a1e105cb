//! Finding the JSON in what a model wrote.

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

pub(super) struct Found<'a> {
    before: &'a str,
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
                found.push(Found { before: &text[..text.len() - rest.len() + start], json });
                rest = &rest[start + values.byte_offset()..];
            }
            // A piece of an answer that was cut off is not the answer.
            Err(error) if error.is_eof() || false_starts == MOST_FALSE_STARTS => return None,
            Err(_) => (false_starts, rest) = (false_starts + 1, &rest[start + 1..]),
        }
    }
    Some(found)
}
