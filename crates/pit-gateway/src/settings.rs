//! The `model` object of a run's config.

use std::num::{NonZeroU32, NonZeroUsize};

use pit_base::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::endpoint::Endpoint;
use crate::route::Route;
use crate::{llm, request};

/// What the user declares about the model, and how to reach it.
///
/// ```
/// let text = r#"{"name": "small", "endpoint": "http://127.0.0.1:8080/v1"}"#;
/// let model: pit_gateway::ModelSettings = serde_json::from_str(text)?;
/// assert_eq!(model.channel(), pit_gateway::ChannelKind::Local);
/// assert!(!model.receipt_view().to_string().contains("8080"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// The model's name; with an endpoint, the one that the server knows it by.
    pub name: Option<String>,
    /// Its version.
    pub version: Option<String>,
    /// Who made or serves it.
    pub provider: Option<String>,
    /// The end of its training data.
    pub training_cutoff: Option<String>,
    /// Who vouches for these facts.
    pub declared_by: Option<String>,
    endpoint: Option<String>,
    pub(crate) api_key_env: Option<String>,
    api: Option<Api>,
    pub(crate) budget: Budget,
    retries: Option<u32>,
    timeout_seconds: Option<NonZeroU32>,
    pub(crate) llm: LlmSettings,
}

/// Where a run's model calls go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChannelKind {
    /// Nowhere: the config has no endpoint.
    None,
    /// To a server on this machine.
    Local,
    /// To another machine.
    Hosted,
}

/// How a receipt names any address of the machine that made it.
const LOCAL_HOST: &str = "localhost";

impl ChannelKind {
    /// The channel of the settings that gave this [`receipt_view`](ModelSettings::receipt_view).
    pub fn of_receipt_view(view: &Value) -> Self {
        match view["host"].as_str() {
            None => Self::None,
            Some(LOCAL_HOST) => Self::Local,
            Some(_) => Self::Hosted,
        }
    }

    /// What a reader of the receipt should know about such a channel.
    pub fn note(self) -> Option<&'static str> {
        (self == Self::Hosted).then_some(
            "the provider is trusted, not sealed: no request asked it to fetch anything, \
             but what it does with a request cannot be seen from here",
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Api {
    Openai,
    OpenaiResponses,
    Anthropic,
}

impl Api {
    pub(crate) fn route(self) -> Route {
        match self {
            Self::Openai => Route::Chat,
            Self::OpenaiResponses => Route::Responses,
            Self::Anthropic => Route::Messages,
        }
    }
}

/// The most that a recording may come to, over all the runs that add to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Budget {
    pub(crate) calls: Option<u64>,
    pub(crate) tokens: Option<u64>,
}

/// The options of the built-in agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LlmSettings {
    pub(crate) instructions: Option<String>,
    pub(crate) mode: LlmMode,
    pub(crate) max_steps: NonZeroUsize,
    pub(crate) max_rows: NonZeroUsize,
    pub(crate) context_chars: NonZeroUsize,
    pub(crate) max_tokens: Option<NonZeroU32>,
    pub(crate) temperature: Option<f64>,
    pub(crate) extra: Map<String, Value>,
}

impl Default for LlmSettings {
    fn default() -> Self {
        let count = |count| NonZeroUsize::new(count).expect("the defaults are above zero");
        Self {
            instructions: None,
            mode: LlmMode::Tools,
            max_steps: count(12),
            max_rows: count(20),
            context_chars: count(100_000),
            max_tokens: None,
            temperature: None,
            extra: Map::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LlmMode {
    Tools,
    JsonSchema,
}

impl ModelSettings {
    /// Refuses settings that could not work. It needs no key and calls no server.
    pub fn check(&self) -> Result<()> {
        let Some(_) = self.endpoint()? else {
            return match self.api_key_env {
                None => Ok(()),
                Some(_) => Err(Error::new("`model.api_key_env` needs `model.endpoint`")
                    .hint("add the server's URL, such as https://api.openai.com/v1")),
            };
        };
        if self.model_name().trim().is_empty() {
            return Err(Error::new("`model.endpoint` needs `model.name`")
                .hint("give the name that the server knows the model by"));
        }
        if request::searches_by_itself(self.model_name()) {
            return Err(Error::new(format!(
                "`model.name`: `{}` searches the web, so it would see the future",
                self.model_name()
            ))
            .hint("use the same model without search"));
        }
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if self.api_key_env.as_ref().is_some_and(|name| !name.chars().all(is_name)) {
            return Err(Error::new(
                "`model.api_key_env` is not the name of an environment variable",
            )
            .hint("write a name such as OPENAI_API_KEY, and never the key itself"));
        }
        llm::check(self)
    }

    /// Where model calls go.
    pub fn channel(&self) -> ChannelKind {
        match self.endpoint() {
            Ok(Some(endpoint)) if endpoint.is_local() => ChannelKind::Local,
            Ok(None) => ChannelKind::None,
            _ => ChannelKind::Hosted,
        }
    }

    /// The settings that bear on a result. A port, a key, a budget or a number of retries does
    /// not, so a run that is resumed with another one keeps its id and its receipt.
    pub fn receipt_view(&self) -> Value {
        let mut view = json!({
            "name": self.name,
            "version": self.version,
            "provider": self.provider,
            "training_cutoff": self.training_cutoff,
            "declared_by": self.declared_by,
        });
        if let Ok(Some(endpoint)) = self.endpoint() {
            view["api"] = json!(self.api());
            view["host"] = json!(if endpoint.is_local() { LOCAL_HOST } else { endpoint.host() });
            view["llm"] = json!(self.llm);
        }
        view
    }

    pub(crate) fn model_name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub(crate) fn endpoint(&self) -> Result<Option<Endpoint>> {
        let anthropic = self.api == Some(Api::Anthropic);
        self.endpoint.as_deref().map(|text| Endpoint::parse(text, anthropic)).transpose()
    }

    pub(crate) fn is_hosted_at(&self, domain: &str) -> bool {
        matches!(self.endpoint(), Ok(Some(endpoint)) if endpoint.host().ends_with(domain))
    }

    pub(crate) fn api(&self) -> Api {
        let usual = if self.is_hosted_at(".anthropic.com") { Api::Anthropic } else { Api::Openai };
        self.api.unwrap_or(usual)
    }

    pub(crate) fn retries(&self) -> u32 {
        self.retries.unwrap_or(10)
    }

    pub(crate) fn timeout_seconds(&self) -> u32 {
        self.timeout_seconds.map_or(600, NonZeroU32::get)
    }
}
