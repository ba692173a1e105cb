//! A request that is fit to send: screened, completed and hashed.

mod allowed;
mod fields;
mod screen;

use std::collections::BTreeMap;

use pit_base::{Digest, canonical, unambiguous};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

pub(crate) use allowed::Allowed;
pub use screen::Refusal;
pub(crate) use screen::searches_by_itself;

use crate::route::{OWN_DATA, PROVIDER_IDS, Route};

/// An agent may pass this on to its model, so it quotes no library.
const MALFORMED: &str = "the body is not a JSON object, or a key is repeated";

pub(crate) struct Request {
    pub(crate) route: Route,
    /// One of the declared models.
    pub(crate) model: String,
    /// The `anthropic-beta` header, the only one of the agent's that is passed on.
    pub(crate) betas: Option<String>,
    /// What the provider is sent, on one line.
    pub(crate) body: Box<RawValue>,
    pub(crate) digest: Digest,
    /// Whether the gateway, and not the agent, asked for the token counts at the end of a stream.
    pub(crate) added_usage: bool,
}

impl Request {
    pub(crate) fn new(
        route: Route,
        betas: Option<String>,
        body: &str,
        allowed: &Allowed,
    ) -> Result<Self, Refusal> {
        let malformed = |_| Refusal::Unsupported(MALFORMED.to_owned());
        let mut fields: Map<String, Value> =
            unambiguous::parse(body.as_bytes()).map_err(malformed)?;
        fields.retain(|name, value| !fields::is_unset(route, name, value));
        screen::screen(route, &fields, allowed)?;
        let model = fields["model"].as_str().unwrap_or_default().to_owned();

        let mut added = Vec::new();
        let mut added_usage = false;
        if route == Route::Responses {
            // The default is to store, and a stored item can be called up by its id.
            added.push(("store", json!(false)));
        } else if route != Route::Messages && fields.get("stream") == Some(&json!(true)) {
            let options = fields.get("stream_options").and_then(Value::as_object);
            let mut options = options.cloned().unwrap_or_default();
            added_usage = options.insert("include_usage".into(), json!(true)) != Some(json!(true));
            added.push(("stream_options", options.into()));
        }

        // Values keep the agent's spelling: a model fills a schema in the order of its keys.
        let one_line = body.replace(['\n', '\r'], " ");
        let mut spelled: BTreeMap<String, Box<RawValue>> =
            serde_json::from_str(&one_line).map_err(malformed)?;
        spelled.retain(|name, _| fields.contains_key(name));
        for (name, value) in added {
            spelled.insert(name.to_owned(), to_raw_value(&value).map_err(malformed)?);
            fields.insert(name.to_owned(), value);
        }
        let body = to_raw_value(&spelled).map_err(malformed)?;
        let digest = digest(route, betas.as_deref(), fields.into());
        Ok(Self { route, model, betas, body, digest, added_usage })
    }
}

/// The digest of a request, in which each of the provider's ids is replaced by its order of first
/// appearance. Two runs that differ only in those ids then agree.
pub(crate) fn digest(route: Route, betas: Option<&str>, mut body: Value) -> Digest {
    for conversation in fields::CONVERSATIONS {
        if let Some(messages) = body.get_mut(conversation) {
            number_ids(messages, &mut BTreeMap::new());
        }
    }
    canonical::digest_of_json(&json!({"route": route, "betas": betas, "body": body}))
}

fn number_ids(value: &mut Value, seen: &mut BTreeMap<String, usize>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| number_ids(item, seen)),
        Value::Object(members) => {
            for (key, member) in members {
                match member {
                    Value::String(id) if PROVIDER_IDS.contains(&key.as_str()) => {
                        let next = seen.len();
                        *member = json!(*seen.entry(std::mem::take(id)).or_insert(next));
                    }
                    _ if OWN_DATA.contains(&key.as_str()) => {}
                    _ => number_ids(member, seen),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests;
