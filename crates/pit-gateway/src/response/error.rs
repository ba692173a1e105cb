//! The error in a response.

use pit_base::clip;
use serde_json::Value;

/// What a server said was wrong, on one short line.
pub(crate) fn error_message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"]];
    let message = places.into_iter().find_map(Value::as_str).unwrap_or(body);
    clip(message.trim(), 400).replace(char::is_control, " ")
}
