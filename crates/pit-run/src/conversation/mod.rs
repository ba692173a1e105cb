//! A recorded call of a model as messages, which read alike whichever API carried them.

use pit_base::items;
use pit_gateway::Recorded;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    /// The model that the request named.
    pub(crate) model: Option<String>,
    /// The tools on offer, as Chat Completions spells a `function`.
    pub(crate) tools: Vec<Value>,
    pub asked: Vec<Message>,
    /// One, unless the request was rejected or asked for several.
    pub replies: Vec<Message>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub(crate) role: Role,
    pub reasoning: String,
    pub text: String,
    pub calls: Vec<Call>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    System,
    User,
    #[default]
    Model,
    /// The result of the call that has this id.
    Tool(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub(crate) id: String,
    pub name: String,
    /// As the model wrote them: an object, or a text that should hold one.
    pub arguments: Value,
}

impl Conversation {
    /// `None` for a call that is no conversation, such as one for embeddings.
    pub fn read(&Recorded { path, request, output, .. }: &Recorded) -> Option<Self> {
        let choices = items(output).iter();
        let (system, asked, replies) = match path {
            "/chat/completions" => {
                let replies = choices.map(|choice| reply([&choice["message"]]));
                (&Value::Null, "messages", replies.collect())
            }
            "/completions" => {
                let replies = choices.map(|choice| Message::new(Role::Model, &choice["text"]));
                (&Value::Null, "prompt", replies.collect())
            }
            "/responses" => (&request["instructions"], "input", vec![reply(items(output))]),
            "/messages" => {
                (&request["system"], "messages", vec![reply([&json!({"content": output})])])
            }
            _ => return None,
        };
        let system = Some(Message::new(Role::System, system)).filter(|it| !it.text.is_empty());
        let tools = items(&request["tools"]).iter().chain(items(&request["functions"]));
        Some(Self {
            model: request["model"].as_str().map(str::to_owned),
            tools: tools.filter_map(function).collect(),
            asked: system.into_iter().chain(messages(&request[asked])).collect(),
            replies: if output.is_array() { replies } else { Vec::new() },
        })
    }
}

impl Message {
    fn new(role: Role, content: &Value) -> Self {
        Self { role, text: text(content), ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.trim().is_empty() && self.calls.is_empty()
    }

    /// Adds a part of the model's turn: a whole message, an item of one, or a block of its content.
    fn add(&mut self, part: &Value) {
        match kind(part) {
            "reasoning" => {
                append(&mut self.reasoning, &first_text(part, &["content", "summary"]));
            }
            "thinking" => append(&mut self.reasoning, &text(&part["thinking"])),
            "redacted_thinking" => {}
            "tool_use" | "function_call" | "custom_tool_call" => self.calls.push(Call::new(part)),
            "" | "message" if part.is_object() => {
                let keys = ["reasoning_content", "reasoning", "reasoning_details"];
                append(&mut self.reasoning, &first_text(part, &keys));
                each(&part["content"]).iter().for_each(|block| self.add(block));
                append(&mut self.text, &text(&part["refusal"]));
                let calls = items(&part["tool_calls"]).iter().chain(each(&part["function_call"]));
                self.calls.extend(calls.map(Call::new));
            }
            _ => append(&mut self.text, &text(part)),
        }
    }
}

impl Call {
    fn new(call: &Value) -> Self {
        let inner = ["function", "custom"].iter().map(|key| &call[key]).find(|it| it.is_object());
        let inner = inner.unwrap_or(call);
        let arguments = inner.get("arguments").unwrap_or(&inner["input"]).clone();
        // The oldest form of a call has no id, and its result goes by its name.
        let id = first_text(call, &["call_id", "id", "name"]);
        Self { id, name: text(&inner["name"]), arguments }
    }

    /// The arguments, if they are a JSON object or are left empty.
    pub(crate) fn parsed_arguments(&self) -> Option<Map<String, Value>> {
        match &self.arguments {
            Value::String(text) if !text.trim().is_empty() => serde_json::from_str(text).ok(),
            Value::String(_) | Value::Null => Some(Map::new()),
            other => other.as_object().cloned(),
        }
    }
}

fn reply<'a>(parts: impl IntoIterator<Item = &'a Value>) -> Message {
    let mut reply = Message::default();
    parts.into_iter().for_each(|part| reply.add(part));
    reply
}

fn messages(conversation: &Value) -> Vec<Message> {
    // The Responses API spreads one turn over several items.
    let is_models = |item: &Value| {
        item["role"] == "assistant"
            || matches!(kind(item), "reasoning" | "function_call" | "custom_tool_call")
    };
    let mut messages = Vec::new();
    for turn in each(conversation).chunk_by(|a, b| is_models(a) && is_models(b)) {
        let item = &turn[0];
        match item["role"].as_str() {
            _ if is_models(item) => messages.push(reply(turn)),
            Some("system" | "developer") => {
                messages.push(Message::new(Role::System, &item["content"]));
            }
            Some("tool" | "function") => messages.push(result(item)),
            Some(_) => {
                let is_result = |block: &&Value| kind(block) == "tool_result";
                let (results, rest): (Vec<_>, Vec<_>) =
                    each(&item["content"]).iter().partition(is_result);
                messages.extend(results.into_iter().map(result));
                messages.extend((!rest.is_empty()).then(|| Message::new(Role::User, &json!(rest))));
            }
            None if kind(item).ends_with("_output") => messages.push(result(item)),
            None => messages.push(Message::new(Role::User, item)),
        }
    }
    messages
}

fn result(item: &Value) -> Message {
    let id = first_text(item, &["tool_call_id", "tool_use_id", "call_id", "name"]);
    Message::new(Role::Tool(id), item.get("output").unwrap_or(&item["content"]))
}

fn function(tool: &Value) -> Option<Value> {
    let tool = tool.get("function").unwrap_or(tool);
    let parameters = tool.get("parameters").or(tool.get("input_schema"))?;
    let description = text(&tool["description"]);
    Some(
        json!({"name": tool["name"].as_str()?, "description": description, "parameters": parameters}),
    )
}

/// The words of some content, with a mark in place of each part that has none, such as an image.
fn text(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().fold(String::new(), |mut all, part| {
            append(&mut all, &text(part));
            all
        }),
        _ if kind(content) == "reasoning.encrypted" => String::new(),
        _ => match ["text", "refusal", "summary"].iter().find_map(|key| content.get(key)) {
            Some(words) => text(words),
            None if kind(content).is_empty() => content.to_string(),
            None => format!("[{} left out]", kind(content)),
        },
    }
}

fn first_text(item: &Value, keys: &[&str]) -> String {
    keys.iter().map(|key| text(&item[key])).find(|text| !text.is_empty()).unwrap_or_default()
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push('\n');
    }
    text.push_str(more);
}

fn kind(item: &Value) -> &str {
    item["type"].as_str().unwrap_or_default()
}

/// The items of a list, or else the value itself unless it is null.
fn each(value: &Value) -> &[Value] {
    if value.is_array() || value.is_null() { items(value) } else { std::slice::from_ref(value) }
}

#[cfg(test)]
mod tests;
