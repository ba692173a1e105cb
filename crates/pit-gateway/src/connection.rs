//! Which model to call, and how.

use pit_base::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Budget;
use crate::endpoint::Endpoint;
use crate::request::{self, Allowed, Request};
use crate::route::Route;

#[derive(Debug, Clone)]
pub struct Connection {
    /// Where the config declares it, for messages: `model`, or such as `models[1]`.
    pub config_key: String,
    /// The name that the server knows the model by.
    pub model: String,
    pub version: Option<String>,
    pub endpoint: Endpoint,
    /// The API in which the built-in agent speaks to it.
    pub api: Api,
    pub api_key_env: Option<String>,
    /// When to stop paying.
    pub budget: Budget,
    pub retries: u32,
    /// The time for one try.
    pub timeout_seconds: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    /// This is OpenAI's Chat Completions API, which most other servers speak too.
    Openai,
    /// This is OpenAI's Responses API.
    OpenaiResponses,
    /// This is Anthropic's Messages API.
    Anthropic,
}

/// Whether an `api_key_env` may be the key itself, pasted in place of a name in capitals.
pub fn may_be_a_key(api_key_env: &str) -> bool {
    api_key_env.contains(char::is_lowercase)
}

impl Connection {
    /// Refuses what could not work. It needs no key and calls no server.
    pub fn check(&self) -> Result<()> {
        let Self { config_key: key, model, .. } = self;
        if model.trim().is_empty() {
            return Err(Error::new(format!("`{key}.endpoint` needs `{key}.name`"))
                .hint("give the name that the server knows the model by"));
        }
        if request::searches_by_itself(model) {
            return Err(Error::new(format!(
                "`{key}.name`: `{model}` searches the web, so it would see the future"
            ))
            .hint("use the same model without search"));
        }
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if self.api_key_env.as_ref().is_some_and(|name| !name.chars().all(is_name)) {
            return Err(Error::new(format!(
                "`{key}.api_key_env` is not the name of an environment variable"
            ))
            .hint("write a name such as OPENAI_API_KEY, and never the key itself"));
        }
        Ok(())
    }

    /// Why the gateway would refuse this body from the built-in agent, if it would.
    pub fn objection_to(&self, body: &Value) -> Option<request::Refusal> {
        let allowed = Allowed { models: vec![self.model.clone()], is_version_1: false };
        self.request(body, &allowed).err()
    }

    pub(crate) fn request(
        &self,
        body: &Value,
        allowed: &Allowed,
    ) -> Result<Request, request::Refusal> {
        let route = match self.api {
            Api::Openai => Route::Chat,
            Api::OpenaiResponses => Route::Responses,
            Api::Anthropic => Route::Messages,
        };
        Request::new(route, None, &body.to_string(), allowed)
    }
}
