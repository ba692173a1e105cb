//! A model's turn, as each API spells it.

use pit_base::items;
use pit_gateway::{Api, Response};
use pit_world::ToolsVersion;
use serde_json::{Value, json};

use super::json_in_text::{after_thoughts, repeats_a_key};
use crate::decision::SUBMIT;

pub(super) struct Turn {
    pub(super) text: String,
    pub(super) calls: Vec<ToolCall>,
    /// Why the turn is not whole, if it is not.
    pub(super) stop: Option<Stop>,
}

impl Turn {
    /// 0.1.0 took what it could of a turn that was cut off.
    pub(super) fn heeded_stop(&self, version: ToolsVersion) -> Option<Stop> {
        self.stop.filter(|_| version != ToolsVersion::V1)
    }

    /// Refuses an answer that says two things under one key, such as two weights for a symbol. The
    /// answer is in the calls of `submit_decision` or, if there is no call, in the text.
    pub(super) fn check_keys(&self, version: ToolsVersion) -> Result<(), String> {
        let is_repeated = match self.calls.is_empty() {
            true => repeats_a_key(after_thoughts(&self.text)),
            false => self.calls.iter().any(|call| call.name == SUBMIT && call.repeats_a_key),
        };
        match is_repeated && version != ToolsVersion::V1 {
            true => Err("one of its JSON objects gives a key twice".to_owned()),
            false => Ok(()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    MaxTokens,
    Refusal,
    /// The server could not hold the model to a schema, and says to discard what it wrote.
    OffSchema,
}

impl Stop {
    pub(super) fn fault(self) -> &'static str {
        match self {
            Self::MaxTokens => "it was cut off at the limit on tokens",
            Self::Refusal => "it is a refusal",
            Self::OffSchema => "it does not keep to the schema",
        }
    }

    fn of(response: &Response, version: ToolsVersion) -> Option<Self> {
        let (whole, output) = (&response.whole, response.output());
        let (choice, is_v1) = (&whole["choices"][0], version == ToolsVersion::V1);
        let reasons = [
            &whole["stop_reason"],
            &whole["incomplete_details"]["reason"],
            &choice["finish_reason"],
        ];
        let mut parts = items(output).iter().flat_map(|item| items(&item["content"]));
        let says_so = parts.any(|part| part["type"] == "refusal")
            || choice["message"]["refusal"].as_str().is_some_and(|words| !words.is_empty());
        match reasons.into_iter().find_map(Value::as_str).unwrap_or_default() {
            "max_tokens" | "max_output_tokens" | "length" => Some(Self::MaxTokens),
            _ if is_v1 => None,
            "model_context_window_exceeded" => Some(Self::MaxTokens),
            "refusal" | "content_filter" => Some(Self::Refusal),
            "schema_enforcement_failed" => Some(Self::OffSchema),
            _ => says_so.then_some(Self::Refusal),
        }
    }
}

pub(super) struct ToolCall {
    pub(super) id: String,
    pub(super) name: String,
    /// `None` where the model wrote something other than a JSON object.
    pub(super) arguments: Option<Value>,
    repeats_a_key: bool,
}

/// Reads the model's turn, and gives the messages that stand for it in the next request. `position`
/// is the number of messages before it.
pub(super) fn read(
    api: Api,
    response: &Response,
    position: usize,
    version: ToolsVersion,
) -> (Turn, Vec<Value>) {
    let (output, stop) = (items(response.output()), Stop::of(response, version));
    let of_type = |kind: &'static str| output.iter().filter(move |item| item["type"] == kind);
    let (turn, mut messages) = match api {
        Api::Openai => {
            let (text, calls, message) =
                read_chat(&response.output()[0]["message"], position, version);
            return (Turn { text, calls, stop }, vec![message]);
        }
        Api::OpenaiResponses => {
            let turn = Turn {
                text: of_type("message").map(|message| text_of(&message["content"])).collect(),
                calls: of_type("function_call")
                    .map(|call| tool_call(&call["call_id"], &call["name"], &call["arguments"]))
                    .collect(),
                stop,
            };
            (turn, output.to_vec())
        }
        Api::Anthropic => {
            let turn = Turn {
                text: text_of(response.output()),
                calls: of_type("tool_use")
                    .map(|call| tool_call(&call["id"], &call["name"], &call["input"]))
                    .collect(),
                stop,
            };
            let blocks: Vec<_> = output.iter().filter(|block| block["text"] != "").collect();
            (turn, vec![json!({"role": "assistant", "content": blocks})])
        }
    };
    // Both APIs reject a turn that is empty, or is reasoning alone.
    if turn.text.trim().is_empty() && turn.calls.is_empty() {
        messages.clear();
    }
    (turn, messages)
}

fn read_chat(
    said: &Value,
    position: usize,
    version: ToolsVersion,
) -> (String, Vec<ToolCall>, Value) {
    let text = text_of(&said["content"]);
    let mut message = json!({"role": "assistant", "content": text});
    // A model wants its reasoning back beside its tool calls. vLLM and Ollama call it `reasoning`.
    let plain = (version != ToolsVersion::V1).then_some("reasoning");
    let keys = ["reasoning_content", "reasoning_details"].into_iter().chain(plain);
    for key in keys.filter(|key| !said[key].is_null()) {
        message[key] = said[key].clone();
    }
    let (mut calls, mut echoes) = (Vec::new(), Vec::new());
    for written in items(&said["tool_calls"]) {
        let function = &written["function"];
        let mut call = tool_call(&written["id"], &function["name"], &function["arguments"]);
        if call.id.is_empty() {
            call.id = format!("call_{position}_{}", calls.len());
        }
        // A server parses earlier calls again, and would reject the model's own broken JSON.
        let arguments = call.arguments.as_ref().map_or("{}".into(), Value::to_string);
        let function = json!({"name": call.name, "arguments": arguments});
        let mut echo = json!({"id": call.id, "type": "function", "function": function});
        if let Some(signature) = written.get("extra_content") {
            echo["extra_content"] = signature.clone();
        }
        echoes.push(echo);
        calls.push(call);
    }
    if !echoes.is_empty() {
        message["tool_calls"] = echoes.into();
    }
    (text, calls, message)
}

fn tool_call(id: &Value, name: &Value, arguments: &Value) -> ToolCall {
    let repeats_a_key = match arguments {
        Value::String(text) => repeats_a_key(text),
        other => repeats_a_key(&other.to_string()),
    };
    let arguments = match arguments {
        Value::Null => Some(json!({})),
        Value::String(text) if text.trim().is_empty() => Some(json!({})),
        Value::String(text) => serde_json::from_str(text).ok(),
        other => Some(other.clone()),
    };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let arguments = arguments.filter(Value::is_object);
    ToolCall { id: text(id), name: text(name), arguments, repeats_a_key }
}

/// The text of a string, or of a list of parts.
fn text_of(content: &Value) -> String {
    let parts = items(content).iter().filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect()
}
