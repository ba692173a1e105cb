//! Keeps a provider from fetching for the model, which would let the future in through the gateway.

use std::fmt;

use pit_base::{clip, items};
use serde_json::{Map, Value};

use super::Allowed;
use super::fields::{self, lists};
use crate::route::{OWN_DATA, Route};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// It names a way for the provider to fetch, which makes the run invalid.
    Fetches(String),
    /// It is merely something that the gateway does not carry.
    Unsupported(String),
    /// It asks for a model that the config does not declare.
    Undeclared { asked: String, declared: Vec<String> },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fetches(feature) => write!(f, "{feature} lets the provider fetch for the model"),
            Self::Unsupported(cause) => f.write_str(cause),
            Self::Undeclared { declared, .. } => match &declared[..] {
                [only] => write!(f, "`model` must be the declared one, `{only}`"),
                all => write!(f, "`model` must be a declared one: `{}`", all.join("`, `")),
            },
        }
    }
}

type Verdict = Result<(), Refusal>;

/// The most characters of the agent's own text that a refusal repeats.
const QUOTED: usize = 120;

fn fetches(what: &str, name: &str) -> Verdict {
    Err(Refusal::Fetches(format!("{what} {}", clip(name, QUOTED))))
}

fn unsupported(what: &str, name: &str) -> Verdict {
    Err(Refusal::Unsupported(format!("the {what} `{}` is not supported", clip(name, QUOTED))))
}

/// Whether a model's name alone turns search on.
pub(crate) fn searches_by_itself(model: &str) -> bool {
    let model = model.to_ascii_lowercase();
    [":online", "-search-preview", "-search-api", "-deep-research"]
        .iter()
        .any(|mark| model.contains(mark))
}

/// Judges every part of a request, so that a harmless fault cannot hide an attempt to fetch.
pub(super) fn screen(route: Route, body: &Map<String, Value>, allowed: &Allowed) -> Verdict {
    let fields = body.iter().map(|(name, value)| match name.as_str() {
        name if fields::is_fetching(route, name) => fetches("field", name),
        name if !allowed.has_field(route, name) => unsupported("field", name),
        "tools" => screen_tools(value),
        "input" if value.is_array() => gravest(items(value).iter().map(screen_input_item)),
        name if fields::CONVERSATIONS.contains(&name) => screen_content(value),
        _ => Ok(()),
    });
    gravest(fields.chain([screen_model(body.get("model"), &allowed.models)]))
}

fn gravest(verdicts: impl IntoIterator<Item = Verdict>) -> Verdict {
    let refusals = verdicts.into_iter().filter_map(Result::err);
    refusals.min_by_key(|refusal| !matches!(refusal, Refusal::Fetches(_))).map_or(Ok(()), Err)
}

fn screen_model(asked: Option<&Value>, declared: &[String]) -> Verdict {
    match asked.and_then(Value::as_str).unwrap_or_default() {
        asked if searches_by_itself(asked) => fetches("model", asked),
        asked if declared.iter().any(|name| name == asked) => Ok(()),
        asked => Err(Refusal::Undeclared {
            asked: clip(asked, QUOTED).into(),
            declared: declared.into(),
        }),
    }
}

fn screen_tools(tools: &Value) -> Verdict {
    if !tools.is_array() && !tools.is_null() {
        return Err(Refusal::Unsupported("`tools` must be a list".into()));
    }
    gravest(items(tools).iter().map(|tool| {
        let mut keys = tool.as_object().into_iter().flat_map(Map::keys);
        let stranger = keys.find(|key| !lists(fields::TOOL_KEYS, key));
        match (tool["type"].as_str(), stranger) {
            (Some("function" | "custom") | None, None) => Ok(()),
            (Some("namespace"), None) => screen_tools(&tool["tools"]),
            (Some("function" | "custom" | "namespace"), Some(key)) => unsupported("tool key", key),
            (None, Some(key)) if tool.get("name").is_some() => unsupported("tool key", key),
            // As in `{"google_search": {}}`.
            (None, Some(key)) => fetches("tool", key),
            (Some(kind), _) if fields::CLIENT_TOOLS.iter().any(|start| kind.starts_with(start)) => {
                unsupported("tool type", kind)
            }
            (Some(kind), _) => fetches("tool", kind),
        }
    }))
}

fn screen_input_item(item: &Value) -> Verdict {
    // An item with only an id is a reference, whose type may be left out.
    if item["type"].is_null() && item["role"].is_null() && !item["id"].is_null() {
        return fetches("content", "item_reference");
    }
    screen_content(item)
}

/// Goes by keys as well as by types, and in any letter case, since some servers do.
fn screen_content(content: &Value) -> Verdict {
    let Value::Object(members) = content else {
        return gravest(items(content).iter().map(screen_content));
    };
    gravest(members.iter().map(|(key, member)| {
        let key = key.to_ascii_lowercase();
        match (key.as_str(), member) {
            (_, Value::Null) => Ok(()),
            (key, _) if OWN_DATA.contains(&key) => Ok(()),
            (key, _) if !key.is_ascii() => unsupported("key", key),
            ("file_id", _) => fetches("content", "file_id"),
            ("audio", _) => fetches("content", "stored audio"),
            ("type", Value::String(kind)) if lists(fields::REFERRING_TYPES, kind) => {
                fetches("content", kind)
            }
            ("type", Value::String(kind)) if !lists(fields::INLINE_TYPES, kind) => {
                unsupported("content type", kind)
            }
            (key, Value::String(text)) if is_remote(key, text, &content["type"]) => {
                fetches("url", text)
            }
            _ => screen_content(member),
        }
    }))
}

fn is_remote(key: &str, text: &str, kind: &Value) -> bool {
    let is_opaque =
        matches!(kind.as_str(), Some("text" | "redacted_thinking" | "reasoning.encrypted"));
    // Base64 has no colon, so one in a field meant for it marks a URL.
    let holds_base64 = key == "file_data" || (key == "data" && !is_opaque);
    !text.starts_with("data:") && (key.ends_with("url") || (holds_base64 && text.contains(':')))
}
