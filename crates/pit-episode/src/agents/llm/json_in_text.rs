//! Finding the JSON in what a model wrote.

use serde_json::Value;

/// The text after a reasoning model's thoughts, which some servers leave in the answer.
pub(super) fn after_thoughts(text: &str) -> &str {
    text.rsplit_once("</think>").map_or(text, |(_, answer)| answer).trim()
}

/// The last JSON object or list in a text, which may have prose or a code fence around it.
pub(super) fn last_json(text: &str) -> Option<Value> {
    find_last_json(after_thoughts(text)).map(|(_, json)| json)
}

/// Also gives the text before it.
pub(super) fn find_last_json(text: &str) -> Option<(&str, Value)> {
    const MOST_FALSE_STARTS: usize = 100;
    let (mut rest, mut last, mut false_starts) = (text, None, 0);
    while let Some(start) = rest.find(['{', '[']) {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        match values.next()? {
            Ok(value) => {
                last = Some((&text[..text.len() - rest.len() + start], value));
                rest = &rest[start + values.byte_offset()..];
            }
            // A piece of an answer that was cut off is not the answer.
            Err(error) if error.is_eof() || false_starts == MOST_FALSE_STARTS => return None,
            Err(_) => (false_starts, rest) = (false_starts + 1, &rest[start + 1..]),
        }
    }
    last
}
