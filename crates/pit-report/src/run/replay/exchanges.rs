//! What a model was asked and said, from a recording.

use std::collections::BTreeMap;
use std::path::Path;

use pit_base::{Digest, Result};
use pit_gateway::{ModelCall, Recording};
use pit_run::stored::v2::Body;
use serde_json::Value;

use super::allowance::BYTES;
use crate::words::{clip, spelled};

/// The recording's exchanges, by the digests that the trajectory has of them.
pub(super) struct Exchanges(BTreeMap<(Digest, Digest), Exchange>);

pub(super) struct Exchange {
    /// Its place in the recording. A trajectory sorts a session's calls by digest, not by time.
    pub(super) order: usize,
    /// The last message of the request.
    pub(super) asked: String,
    pub(super) said: String,
}

impl Exchanges {
    pub(super) fn read(body: &Body, recording: Option<&Path>) -> Result<Self> {
        let calls = body.model_use.as_ref().map_or(0, |model_use| model_use.calls);
        let most_chars = (BYTES / 8 / calls.max(1)).clamp(200, 4000);
        let mut exchanges = BTreeMap::new();
        if let Some(recording) = recording {
            Recording::visit(recording, |call, request, output| {
                let order = exchanges.len();
                let [asked, said] = [last_message(request), output]
                    .map(|part| clip(&words(part).join("\n"), most_chars));
                exchanges.entry(digests(call)).or_insert(Exchange { order, asked, said });
            })?;
        }
        Ok(Self(exchanges))
    }

    pub(super) fn of(&self, call: &ModelCall) -> Option<&Exchange> {
        self.0.get(&digests(call))
    }
}

fn digests(call: &ModelCall) -> (Digest, Digest) {
    (call.request_sha256, call.response_sha256)
}

fn last_message(request: &Value) -> &Value {
    let conversation = ["messages", "input", "prompt"].iter().find_map(|key| request.get(key));
    let conversation = conversation.unwrap_or(&Value::Null);
    conversation.as_array().and_then(|messages| messages.last()).unwrap_or(conversation)
}

/// The texts and tool calls in a message or an output, in any of the providers' layouts.
fn words(part: &Value) -> Vec<String> {
    const HOLDERS: [&str; 10] = [
        "message",
        "reasoning_content",
        "thinking",
        "summary",
        "content",
        "text",
        "refusal",
        "output",
        "tool_calls",
        "function",
    ];
    match (part, part["name"].as_str(), part.get("arguments").or(part.get("input"))) {
        (_, Some(tool), Some(arguments)) => vec![format!("{tool}({})", spelled(arguments))],
        (Value::String(text), ..) if !text.is_empty() => vec![text.clone()],
        (Value::Array(parts), ..) => parts.iter().flat_map(words).collect(),
        (Value::Object(_), ..) => HOLDERS.iter().flat_map(|key| words(&part[key])).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_providers_output_reads_alike() {
        let (name, arguments) = ("pit_list", r#"{"limit":5}"#);
        let call = json!({"id": "1", "function": {"name": name, "arguments": arguments}});
        let chat =
            json!([{"message": {"role": "assistant", "content": "Hm.", "tool_calls": [call]}}]);
        let responses = json!([
            {"type": "message", "content": [{"type": "output_text", "text": "Hm."}]},
            {"type": "function_call", "name": name, "arguments": arguments},
        ]);
        let messages = json!([
            {"type": "text", "text": "Hm."},
            {"type": "tool_use", "id": "1", "name": name, "input": {"limit": 5}},
        ]);
        for output in [chat, responses, messages] {
            assert_eq!(words(&output), ["Hm.", r#"pit_list({"limit":5})"#]);
        }
    }

    #[test]
    fn a_request_reads_as_its_last_message() {
        let result =
            json!({"role": "user", "content": [{"type": "tool_result", "content": "rows"}]});
        for request in
            [json!({"messages": [{"content": "first"}, result]}), json!({"input": "rows"})]
        {
            assert_eq!(words(last_message(&request)), ["rows"]);
        }
    }
}
