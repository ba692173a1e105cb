//! The line protocol of docs/agents.md: one JSON object a line, each way.

use pit_base::unambiguous;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::contract::Request;

pub(super) fn request_line(id: u64, request: Request<'_>) -> String {
    match request {
        Request::Decide(prompt) => {
            json!({"type": "decide", "id": id, "prompt": prompt.text, "facts": prompt.facts})
        }
        Request::Probe { text, options } => {
            json!({"type": "probe", "id": id, "prompt": text, "options": options})
        }
    }
    .to_string()
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Message {
    Call {
        tool: String,
        #[serde(default = "no_arguments")]
        arguments: Value,
    },
    Definitions,
    Answer {
        id: u64,
        value: Value,
        /// Only the last of its values is then in `value`.
        #[serde(skip)]
        repeats_a_key: bool,
    },
    Error {
        id: u64,
        message: String,
        #[serde(default)]
        traceback: String,
        /// The agent did return, but something that JSON cannot hold.
        #[serde(default)]
        malformed: bool,
    },
    Unsupported {
        id: u64,
    },
}

fn no_arguments() -> Value {
    json!({})
}

impl Message {
    pub(super) fn parse(line: &[u8]) -> Result<Self, String> {
        // serde would also take an array, as a tag and then the fields in order.
        if !line.trim_ascii_start().starts_with(b"{") {
            return Err("it is not a JSON object".into());
        }
        let mut message = serde_json::from_slice(line).map_err(|error| error.to_string())?;
        if let Self::Answer { value: Value::Object(_), repeats_a_key, .. } = &mut message {
            *repeats_a_key = unambiguous::parse::<IgnoredAny>(line).is_err();
        }
        Ok(message)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::value::RawValue;

    use super::*;

    #[test]
    fn only_objects_of_the_protocol_are_messages() {
        let deep = format!(r#"{{"type":"answer","id":1,"value":{}}}"#, "[".repeat(100_000));
        for line in [
            r#"["answer",1,[]]"#,
            r#"{"type":"answer","id":1}"#,
            r#"{"type":"answer","id":1,"value":NaN}"#,
            r#"{"type":"answer","id":1,"value":[],"value":["a"]}"#,
            r#"{"type":"answer","id":1,"value":[]} {}"#,
            r#"{"type":1,"id":1,"value":[]}"#,
            &deep,
        ] {
            assert!(Message::parse(line.as_bytes()).is_err(), "{line:.60}");
        }
    }

    const SAMPLES: &[&str] = &[
        r#"{"type":"call","tool":"pit_list","arguments":{"limit":5,"forms":["8-K"]}}"#,
        r#"{"type":"answer","id":1,"value":[{"row_key":"é\u00e9","weight":1e-3}]}"#,
        r#"{"type":"error","id":2,"message":"at '/a/b/c' <x at 0x7f00deadbeef>","traceback":""}"#,
    ];

    #[test]
    fn fuzzed_lines_are_messages_only_if_they_are_json() {
        let pieces =
            [r#""type":"#, r#""id":"#, "{", "}", "[", "]", r"\ud800", "1e999", "null", " /a/"];
        for mut random in pit_test_support::cases("protocol", 2000) {
            let sample = *random.choose(SAMPLES);
            let line = pit_test_support::mutate(&mut random, sample, &pieces);
            assert!(
                Message::parse(&line).is_err()
                    || serde_json::from_slice::<&RawValue>(&line).is_ok()
            );
        }
    }
}
