//! Server-sent events.

use serde_json::Value;

/// The data with which an OpenAI-style stream ends.
pub(super) const DONE: &str = "[DONE]";

pub(super) struct Event<'a> {
    /// The event as it was sent, with its closing blank line.
    pub(super) text: &'a str,
    /// Its `data` lines, joined; empty for a comment.
    pub(super) data: String,
}

/// The events of a stream. One that is cut short is left out, as a client leaves it out.
pub(super) fn split(mut stream: &str) -> impl Iterator<Item = Event<'_>> {
    std::iter::from_fn(move || {
        let (mut length, mut data, mut closed) = (0, Vec::new(), false);
        for line in stream.split_inclusive('\n') {
            length += line.len();
            closed = matches!(line, "\n" | "\r\n");
            if closed {
                break;
            }
            data.extend(line.strip_prefix("data:").map(str::trim));
        }
        let text;
        (text, stream) = stream.split_at(length);
        (closed || data == [DONE]).then(|| Event { text, data: data.join("\n") })
    })
}

/// The JSON in a body that may be broken: that of each event, or else the body itself.
pub(super) fn json_parts(body: &str) -> impl Iterator<Item = Value> {
    let texts = split(body).map(|event| event.data).chain([body.to_owned()]);
    texts.filter_map(|text| serde_json::from_str(&text).ok())
}
