//! How each API spells a request, a model's turn and a tool's result.

use pit_base::items;
use pit_gateway::{Api, Connection, Response};
use pit_world::Definition;
use serde_json::{Map, Value, json};

use super::LlmSettings;

/// Anthropic's API has no default.
const ANTHROPIC_MAX_TOKENS: u32 = 8192;

#[derive(Clone, Copy)]
pub(super) enum Format<'a> {
    Text,
    Tools(&'a [Definition]),
    Schema(&'a Value),
}

pub(super) struct Turn {
    pub(super) text: String,
    pub(super) calls: Vec<ToolCall>,
    pub(super) is_cut_off: bool,
}

impl Turn {
    pub(super) const CUT_OFF: &str = "it was cut off at the limit on tokens";
}

pub(super) struct ToolCall {
    id: String,
    pub(super) name: String,
    /// `None` where the model wrote something other than a JSON object.
    pub(super) arguments: Option<Value>,
}

/// The schema of an object with just these members, in the subset that strict modes accept.
pub(super) fn closed_object(members: impl IntoIterator<Item = (String, Value)>) -> Value {
    let properties: Map<String, Value> = members.into_iter().collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "required": required, "properties": properties, "additionalProperties": false})
}

pub(super) fn request(
    connection: &Connection,
    llm: &LlmSettings,
    system: &str,
    messages: &[Value],
    format: Format<'_>,
) -> Value {
    let api = connection.api;
    let mut body = Value::Object(llm.extra.clone());
    body["model"] = json!(connection.model);
    match api {
        Api::Openai => {
            let system = json!({"role": "system", "content": system});
            body["messages"] = [&system].into_iter().chain(messages).cloned().collect();
        }
        Api::OpenaiResponses => {
            (body["instructions"], body["input"]) = (json!(system), json!(messages))
        }
        Api::Anthropic => (body["system"], body["messages"]) = (json!(system), json!(messages)),
    }
    if let Some(temperature) = llm.temperature {
        body["temperature"] = json!(temperature);
    }
    if let Some(max_tokens) = llm.max_tokens {
        body[max_tokens_field(connection)] = json!(max_tokens);
    } else if api == Api::Anthropic && body["max_tokens"].is_null() {
        body["max_tokens"] = json!(ANTHROPIC_MAX_TOKENS);
    }
    match format {
        Format::Text => {}
        Format::Tools(tools) => {
            body["tools"] = tools.iter().map(|tool| define(api, tool)).collect()
        }
        Format::Schema(schema) => constrain(api, &mut body, schema),
    }
    body
}

/// OpenAI's reasoning models reject `max_tokens`, and Ollama ignores its successor.
fn max_tokens_field(connection: &Connection) -> &'static str {
    let is_openai =
        [".openai.com", ".azure.com"].iter().any(|it| connection.endpoint.host().ends_with(it));
    match connection.api {
        Api::Openai if is_openai => "max_completion_tokens",
        Api::OpenaiResponses => "max_output_tokens",
        Api::Openai | Api::Anthropic => "max_tokens",
    }
}

fn define(api: Api, Definition { name, description, parameters }: &Definition) -> Value {
    match api {
        Api::Openai => json!({
            "type": "function",
            "function": {"name": name, "description": description, "parameters": parameters},
        }),
        Api::OpenaiResponses => json!({
            "type": "function", "name": name, "description": description, "parameters": parameters,
            "strict": false,
        }),
        Api::Anthropic => {
            json!({"name": name, "description": description, "input_schema": parameters})
        }
    }
}

fn constrain(api: Api, body: &mut Value, schema: &Value) {
    let mut named = json!({"name": "answer", "strict": true, "schema": schema});
    let (field, format) = match api {
        Api::Openai => {
            body["response_format"] = json!({"type": "json_schema", "json_schema": named});
            return;
        }
        Api::OpenaiResponses => {
            named["type"] = json!("json_schema");
            ("text", named)
        }
        Api::Anthropic => ("output_config", json!({"type": "json_schema", "schema": schema})),
    };
    // The user may have set other members of the same object.
    let mut options = body[field].as_object().cloned().unwrap_or_default();
    options.insert("format".into(), format);
    body[field] = options.into();
}

/// Reads the model's turn, and gives the messages that stand for it in the next request. `position`
/// is the number of messages before it.
pub(super) fn read_turn(api: Api, response: &Response, position: usize) -> (Turn, Vec<Value>) {
    let output = items(response.output());
    let of_type = |kind: &'static str| output.iter().filter(move |item| item["type"] == kind);
    let (turn, mut messages) = match api {
        Api::Openai => return read_chat_turn(&response.output()[0], position),
        Api::OpenaiResponses => {
            let turn = Turn {
                text: of_type("message").map(|message| text_of(&message["content"])).collect(),
                calls: of_type("function_call")
                    .map(|call| tool_call(&call["call_id"], &call["name"], &call["arguments"]))
                    .collect(),
                is_cut_off: response.whole["incomplete_details"]["reason"] == "max_output_tokens",
            };
            (turn, output.to_vec())
        }
        Api::Anthropic => {
            let turn = Turn {
                text: text_of(response.output()),
                calls: of_type("tool_use")
                    .map(|call| tool_call(&call["id"], &call["name"], &call["input"]))
                    .collect(),
                is_cut_off: response.whole["stop_reason"] == "max_tokens",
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

fn read_chat_turn(choice: &Value, position: usize) -> (Turn, Vec<Value>) {
    let said = &choice["message"];
    let text = text_of(&said["content"]);
    let mut message = json!({"role": "assistant", "content": text});
    // Some providers want their model's reasoning back beside its tool calls.
    for key in
        ["reasoning_content", "reasoning_details"].into_iter().filter(|key| !said[key].is_null())
    {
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
    (Turn { text, calls, is_cut_off: choice["finish_reason"] == "length" }, vec![message])
}

fn tool_call(id: &Value, name: &Value, arguments: &Value) -> ToolCall {
    let arguments = match arguments {
        Value::Null => Some(json!({})),
        Value::String(text) if text.trim().is_empty() => Some(json!({})),
        Value::String(text) => serde_json::from_str(text).ok(),
        other => Some(other.clone()),
    };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    ToolCall { id: text(id), name: text(name), arguments: arguments.filter(Value::is_object) }
}

/// The text of a string, or of a list of parts.
fn text_of(content: &Value) -> String {
    let parts = items(content).iter().filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect()
}

pub(super) fn results(api: Api, results: &[(&ToolCall, String)]) -> Vec<Value> {
    let spelled = results.iter().map(|(ToolCall { id, .. }, result)| match api {
        Api::Openai => json!({"role": "tool", "tool_call_id": id, "content": result}),
        Api::OpenaiResponses => {
            json!({"type": "function_call_output", "call_id": id, "output": result})
        }
        Api::Anthropic => json!({"type": "tool_result", "tool_use_id": id, "content": result}),
    });
    match api {
        Api::Openai | Api::OpenaiResponses => spelled.collect(),
        Api::Anthropic => vec![json!({"role": "user", "content": spelled.collect::<Value>()})],
    }
}
