//! Notices when Ollama has cut a prompt, which it does in silence to fit its context.
//!
//! It drops the oldest messages, or the middle of one, and reports only the tokens that it kept. Other
//! servers reject such a request.

use std::collections::BTreeMap;
use std::slice;

use pit_base::{Digest, Error, Result, canonical, items};
use serde_json::{Map, Value};

use crate::request::Request;
use crate::route::Route;
use crate::{Connection, ModelCall, Response};

const USUAL_PORT: u16 = 11434;
const FINGERPRINT: &str = "fp_ollama";

/// The share of a text's [`pieces`] that its tokens are trusted to reach. Those of DeepSeek, Granite
/// and SmolLM2 come to at least 1.03 on news, prices and facts.
const MARGIN: f64 = 0.95;
/// By how much a template's own words, such as the cue for the model's turn, may shrink.
const TEMPLATE_TOKENS: u64 = 16;

/// The tokens that Ollama has counted in each conversation so far, by its digest.
#[derive(Default)]
pub(crate) struct PromptCounts(BTreeMap<Digest, u64>);

impl PromptCounts {
    /// Keeps a prompt's count, or fails if that is too low for all of the prompt to have been read.
    pub(crate) fn check(
        &mut self,
        connection: &Connection,
        request: &Request,
        (response, call): &(Response, ModelCall),
    ) -> Result<()> {
        let is_ollama = response.whole["system_fingerprint"] == FINGERPRINT
            || connection.endpoint.port() == Some(USUAL_PORT);
        let is_judged = is_ollama && call.is_answered() && request.route != Route::Embeddings;
        let Some(read) = call.input_tokens.filter(|count| is_judged && *count > 0) else {
            return Ok(());
        };
        let (conversation, sent) =
            self.least_tokens(serde_json::from_str(request.body.get()).unwrap_or_default());
        if read >= sent {
            self.0.insert(conversation, read);
            return Ok(());
        }
        Err(Error::new(format!(
            "Ollama cut the prompt: `{}` read {read} tokens of at least {sent}",
            request.model
        ))
        .hint(
            "serve it with a longer context, as in `OLLAMA_CONTEXT_LENGTH=64000 ollama serve`, \
             then go on with --resume",
        ))
    }

    /// A request's digest, and the fewest tokens that it can hold. Where it continues an earlier
    /// request, that one's count is known, tools and all.
    fn least_tokens(&self, mut body: Map<String, Value>) -> (Digest, u64) {
        let messages = ["messages", "input"].iter().find_map(|key| body.remove(*key));
        let messages = messages.unwrap_or_default();
        let opening = ["system", "instructions", "prompt"].iter().filter_map(|key| body.get(*key));
        let (mut digest, mut least) = (canonical::digest(&body), opening.map(least_in).sum());
        let mut has_reasoning = false;
        for message in messages.as_array().map_or(slice::from_ref(&messages), Vec::as_slice) {
            digest = canonical::digest(&(digest, message));
            // A template may leave out what the model wrote, and its reasoning most of all.
            if message["role"] == "assistant" || message["type"] == "reasoning" {
                has_reasoning |= holds_reasoning(message);
            } else {
                least = least_in(message).saturating_add(least);
            }
            if let Some(known) = self.0.get(&digest).filter(|_| !has_reasoning) {
                least = known.saturating_sub(TEMPLATE_TOKENS);
            }
        }
        (digest, least)
    }
}

fn holds_reasoning(part: &Value) -> bool {
    let is_filled = |key: &&str| part[*key].as_str().is_some_and(|text| !text.is_empty());
    part["type"] == "reasoning"
        || ["reasoning", "reasoning_content", "thinking"].iter().any(is_filled)
        || part["content"].as_str().is_some_and(|text| text.contains("</think>"))
        || items(&part["content"]).iter().any(holds_reasoning)
}

/// The fewest tokens that the text of a message can come to.
fn least_in(part: &Value) -> u64 {
    match part {
        Value::String(text) => (pieces(text) as f64 * MARGIN) as u64,
        Value::Array(parts) => parts.iter().map(least_in).sum(),
        Value::Object(_) => {
            ["content", "text", "output"].iter().map(|key| least_in(&part[key])).sum()
        }
        _ => 0,
    }
}

/// Counts words, groups of three digits and runs of punctuation, which tokenizers keep apart. A
/// mark that comes just before a word may be joined to it.
fn pieces(text: &str) -> usize {
    #[derive(PartialEq)]
    enum Kind {
        Letter,
        Digit,
        Mark,
        Space,
    }
    let kind = |byte: &u8| match byte {
        b'0'..=b'9' => Kind::Digit,
        b'a'..=b'z' | b'A'..=b'Z' | b'\'' | 0x80.. => Kind::Letter,
        _ if byte.is_ascii_punctuation() => Kind::Mark,
        _ => Kind::Space,
    };
    let mut runs = text.as_bytes().chunk_by(|a, b| kind(a) == kind(b)).peekable();
    let counts = std::iter::from_fn(|| {
        let run = runs.next()?;
        Some(match (kind(&run[0]), runs.peek().map(|next| kind(&next[0]))) {
            (Kind::Space, _) | (Kind::Mark, Some(Kind::Letter)) => 0,
            (Kind::Digit, _) => run.len().div_ceil(3),
            (Kind::Letter | Kind::Mark, _) => 1,
        })
    });
    counts.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_words_digits_by_threes_and_marks() {
        assert_eq!(pieces("It's up   5%."), 4);
        assert_eq!(pieces(r#"{"close":[1209.98]}"#), 7);
        assert_eq!(pieces(&"-".repeat(80)), 1);
    }
}
