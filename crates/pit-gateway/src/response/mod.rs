//! A provider's whole response: checked for completeness, and reduced to what the model said.

mod error;
mod events;
mod fold;
mod usage;

use pit_base::{Digest, canonical, items};
use serde_json::{Value, json};

pub(crate) use self::error::{error_message, reported_failure};
use self::usage::Usage;
pub(crate) use self::usage::tokens_reported;
use crate::ModelCall;
pub(crate) use crate::model_call::OK;
use crate::model_call::{FLAGGED, GARBLED};
use crate::route::{OWN_DATA, PROVIDER_IDS, Route};

pub struct Response {
    route: Route,
    pub status: u16,
    /// The bytes as they came.
    pub(crate) body: String,
    /// The JSON body; for a stream, the one that its events add up to.
    pub whole: Value,
}

impl Response {
    /// Reads a response, or says how it is broken.
    pub(crate) fn parse(route: Route, status: u16, body: String) -> Result<Self, String> {
        let mut response = Self { route, status, body, whole: Value::Null };
        if status != OK {
            response.whole = serde_json::from_str(&response.body).unwrap_or_default();
            return Ok(response);
        }
        response.whole = if response.is_stream() {
            fold::fold(route, &response.body)?
        } else {
            serde_json::from_str(&response.body).map_err(|_| "the answer is not whole JSON")?
        };
        fold::check_for_error(&response.whole)?;
        let is_answer = match route {
            Route::Chat | Route::Completions | Route::Embeddings => {
                !items(response.output()).is_empty()
            }
            Route::Responses | Route::Messages => response.output().is_array(),
        };
        if is_answer { Ok(response) } else { Err("the answer holds no output".into()) }
    }

    /// The server's reason, if it rejected the request. Output that it could not parse is no
    /// rejection, but an empty answer.
    pub fn rejection(&self) -> Option<String> {
        (!matches!(self.status, OK | GARBLED)).then(|| error_message(&self.body))
    }

    /// Whether a moderator kept the request from the model.
    pub fn is_flagged(&self) -> bool {
        self.status == FLAGGED
    }

    pub(crate) fn is_stream(&self) -> bool {
        self.status == OK && !self.body.trim_start().starts_with('{')
    }

    pub fn output(&self) -> &Value {
        &self.whole[match self.route {
            Route::Chat | Route::Completions => "choices",
            Route::Responses => "output",
            Route::Messages => "content",
            Route::Embeddings => "data",
        }]
    }

    fn usage(&self) -> Usage {
        Usage::read(self.route, &self.whole["usage"])
    }

    /// The tokens written as 0.1.0 counted them, without those that show only in the total.
    pub(crate) fn stated_output_tokens(&self) -> Option<u64> {
        self.usage().stated_output
    }

    /// What the trajectory says of this response to a request.
    pub(crate) fn summary(&self, request_sha256: Digest, occurrence: u32) -> ModelCall {
        let usage = self.usage();
        let mut said = json!({
            "output": self.output(),
            "stop_reason": self.whole["stop_reason"],
            "incomplete_details": self.whole["incomplete_details"],
            "error_type": self.whole["error"]["type"],
            "error_code": self.whole["error"]["code"],
        });
        remove_incidentals(&mut said);
        ModelCall {
            request_sha256,
            occurrence,
            status: self.status,
            response_sha256: canonical::digest_of_json(&said),
            input_tokens: usage.input,
            output_tokens: usage.output(),
            model: self.whole["model"].as_str().map(str::to_owned),
        }
    }

    /// The sign, if there is one, that the provider fetched although it was not asked to.
    pub(crate) fn sign_of_fetching(&self) -> Option<&str> {
        let has = |value: &Value, key: &&str| !items(&value[*key]).is_empty();
        let in_message = |choice: &Value| {
            let message = &choice["message"];
            let cites = items(&message["annotations"]).iter().any(|a| a["type"] == "url_citation");
            cites
                .then_some("url_citation")
                .or(["executed_tools"].into_iter().find(|k| has(message, k)))
        };
        let hosted = [
            "server_tool_use",
            "mcp_tool_use",
            "mcp_call",
            "web_search_call",
            "file_search_call",
            "code_interpreter_call",
        ];
        let in_item = |item: &Value| hosted.into_iter().find(|kind| item["type"] == *kind);
        (["citations", "search_results"].into_iter().find(|key| has(&self.whole, key)))
            .or_else(|| items(self.output()).iter().find_map(|o| in_item(o).or(in_message(o))))
    }

    /// The body without a stream's closing count of tokens, whose empty list of choices would trip
    /// an agent that did not ask for it.
    pub(crate) fn body_without_usage(&self) -> String {
        let is_usage = |data: &str| {
            serde_json::from_str(data).is_ok_and(|chunk: Value| {
                chunk["usage"].is_object() && items(&chunk["choices"]).is_empty()
            })
        };
        events::split(&self.body).filter(|event| !is_usage(&event.data)).map(|e| e.text).collect()
    }
}

/// Removes ids, and the blanks and indexes by which a stream differs from a plain answer.
fn remove_incidentals(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_incidentals),
        Value::Object(members) => members.retain(|key, member| {
            if OWN_DATA.contains(&key.as_str()) {
                return true;
            }
            remove_incidentals(member);
            let is_blank = member.is_null() || *member == "" || *member == json!([]);
            !is_blank && key != "index" && !PROVIDER_IDS.contains(&key.as_str())
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests;
