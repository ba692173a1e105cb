//! How each API spells a request and a tool's result.

use pit_gateway::{Api, Connection};
use pit_world::Definition;
use serde_json::{Map, Value, json};

use super::LlmSettings;
use super::turn::ToolCall;

/// Anthropic's API has no default.
const ANTHROPIC_MAX_TOKENS: u32 = 8192;

#[derive(Clone, Copy)]
pub(super) enum Format<'a> {
    Text,
    Tools(&'a [Definition]),
    Schema(&'a Value),
    /// Any JSON object, for a server that cannot hold its model to a schema.
    Json,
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
        Format::Json => body["response_format"] = json!({"type": "json_object"}),
    }
    body
}

/// Other APIs cache a prompt unasked. The user's `extra` has the last word.
pub(super) fn ask_to_cache(api: Api, body: &mut Value) {
    if api == Api::Anthropic && body.get("cache_control").is_none() {
        body["cache_control"] = json!({"type": "ephemeral"});
    }
}

/// OpenAI's reasoning models reject `max_tokens`, and Ollama ignores its successor.
fn max_tokens_field(connection: &Connection) -> &'static str {
    let endpoint = &connection.endpoint;
    let is_openai = endpoint.is_openai() || endpoint.host().ends_with(".azure.com");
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
