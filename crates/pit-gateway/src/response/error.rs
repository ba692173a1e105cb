//! The error in a response.

use pit_base::clip;
use serde_json::{Value, json};

use super::events;

/// What a server said was wrong, on one short line.
pub(crate) fn error_message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"]];
    let message = places.into_iter().find_map(Value::as_str).unwrap_or(body);
    clip(message.trim(), 400).replace(char::is_control, " ")
}

/// A server that has already said 200 reports a failure in the body. This is the part that does.
pub(super) fn failed_part(body: &Value) -> Option<&Value> {
    [body, &body["response"], &body["choices"][0]]
        .into_iter()
        .find(|part| !part["error"].is_null() || part["type"] == "error")
}

/// Such a failure as the body of an error, with any count of tokens and none of the model's words.
pub(crate) fn reported_failure(body: &str) -> Option<Value> {
    events::json_parts(body).find_map(|whole| {
        let part = failed_part(&whole)?;
        let message = || json!({"message": error_message(&part.to_string())});
        let error = if part["error"].is_object() { part["error"].clone() } else { message() };
        Some(json!({"error": error, "usage": whole["usage"]}))
    })
}
