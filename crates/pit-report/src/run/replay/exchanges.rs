//! What a model was asked and said, from a recording.

use std::collections::BTreeMap;
use std::path::Path;

use pit_base::{Digest, Result};
use pit_gateway::{ModelCall, Recording};
use pit_run::conversation::{Conversation, Message};
use pit_run::stored::v2::Body;

use super::allowance::{BYTES, chars_each};
use crate::words::{clip, spelled};

/// The recording's exchanges, by the digests that the trajectory has of them.
pub(super) struct Exchanges(BTreeMap<(Digest, Digest), Exchange>);

pub(super) struct Exchange {
    /// Its place in the recording. A trajectory sorts a session's calls by digest, not by time.
    pub(super) order: usize,
    /// The last message of the request.
    pub(super) asked: String,
    pub(super) said: String,
}

impl Exchanges {
    pub(super) fn read(body: &Body, recording: Option<&Path>) -> Result<Self> {
        let calls = body.model_use.as_ref().map_or(0, |model_use| model_use.calls);
        // No session will have room for more, so no more is held.
        let most_chars = chars_each(4 * BYTES, calls);
        let mut exchanges = BTreeMap::new();
        if let Some(recording) = recording {
            Recording::visit(recording, |recorded| {
                let order = exchanges.len();
                let Some(Conversation { asked, replies, .. }) = Conversation::read(&recorded)
                else {
                    return Ok(());
                };
                let [asked, said] =
                    [words(asked.last()), words(&replies)].map(|text| clip(&text, most_chars));
                exchanges.entry(digests(recorded.call)).or_insert(Exchange { order, asked, said });
                Ok(())
            })?;
        }
        Ok(Self(exchanges))
    }

    pub(super) fn of(&self, call: &ModelCall) -> Option<&Exchange> {
        self.0.get(&digests(call))
    }
}

fn digests(call: &ModelCall) -> (Digest, Digest) {
    (call.request_sha256, call.response_sha256)
}

/// The reasoning, texts and tool calls of some messages, a line each.
fn words<'a>(messages: impl IntoIterator<Item = &'a Message>) -> String {
    let lines = messages.into_iter().flat_map(|Message { reasoning, text, calls, .. }| {
        let calls = calls.iter().map(|call| format!("{}({})", call.name, spelled(&call.arguments)));
        [reasoning.clone(), text.clone()].into_iter().chain(calls)
    });
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
