//! The APIs that the gateway carries.

use serde::{Deserialize, Serialize};

/// An API, known by its path under `/v1`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Route {
    Chat,
    Completions,
    Responses,
    Messages,
    Embeddings,
}

impl Route {
    /// `Chat` comes before `Completions`, whose path is the end of its own.
    pub(crate) const ALL: [Self; 5] =
        [Self::Chat, Self::Completions, Self::Responses, Self::Messages, Self::Embeddings];

    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Chat => "/chat/completions",
            Self::Completions => "/completions",
            Self::Responses => "/responses",
            Self::Messages => "/messages",
            Self::Embeddings => "/embeddings",
        }
    }
}

/// Keys under which a provider puts strings of its own making, which differ from one call to the
/// next and which a client echoes in later requests.
pub(crate) const PROVIDER_IDS: [&str; 7] = [
    "id",
    "call_id",
    "tool_call_id",
    "tool_use_id",
    "signature",
    "thought_signature",
    "encrypted_content",
];

/// Keys inside a message that hold the model's or the agent's own data, where `id`, `type` and
/// `url` mean nothing to the provider.
pub(crate) const OWN_DATA: [&str; 5] =
    ["input", "arguments", "parsed", "parsed_arguments", "parsed_output"];
