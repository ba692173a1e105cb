//! Adds a stream's events up to the answer that a plain request would have had, so that where a
//! server happens to cut its chunks moves no digest.

use std::cell::Cell;

use pit_base::items;
use serde_json::{Map, Value};

use super::error::{error_message, failed_part};
use super::events;
use crate::route::Route;

const CUT_SHORT: &str = "the stream ended early";

type Object = Map<String, Value>;

/// It parses one event at a time, since all of them together take ten times the room of their text.
pub(super) fn fold(route: Route, stream: &str) -> Result<Value, String> {
    let texts = events::split(stream).map(|event| event.data).filter(|data| !data.is_empty());
    let parse = |data: &str| {
        let event = serde_json::from_str(data).map_err(|_| "an event is not JSON")?;
        check_for_error(&event).map(|()| event)
    };
    let (mut fault, is_done) = (None, Cell::new(false));
    let mut events = texts
        .inspect(|data| is_done.set(data == events::DONE))
        .take_while(|_| !is_done.get())
        .map_while(|data| parse(&data).map_err(|cause| fault = Some(cause)).ok())
        .fuse();
    let whole = match route {
        Route::Chat | Route::Completions => fold_choices(&mut events, &is_done),
        Route::Messages => fold_message(&mut events),
        Route::Responses => last_response(&mut events),
        Route::Embeddings => None,
    };
    // An error counts wherever it stands.
    events.for_each(drop);
    fault.map_or_else(|| whole.ok_or_else(|| CUT_SHORT.into()), Err)
}

pub(super) fn check_for_error(body: &Value) -> Result<(), String> {
    failed_part(body).map_or(Ok(()), |part| Err(error_message(&part.to_string())))
}

/// `is_done` says, once the chunks have ended, whether the closing event ended them.
fn fold_choices(chunks: impl Iterator<Item = Value>, is_done: &Cell<bool>) -> Option<Value> {
    let (mut whole, mut choices) = (Object::new(), Vec::new());
    for chunk in chunks {
        extend_list(&mut choices, items(&chunk["choices"]));
        overwrite(&mut whole, &chunk);
    }
    for choice in choices.iter_mut().filter_map(Value::as_object_mut) {
        if let Some(message) = choice.remove("delta") {
            choice.insert("message".into(), message);
        }
    }
    choices.sort_by_key(|choice| choice["index"].as_u64());
    // Some servers send no closing event.
    let finished = choices.iter().all(|choice| choice["finish_reason"].is_string());
    let is_whole = is_done.get() || (finished && whole.contains_key("usage"));
    whole.insert("choices".into(), choices.into());
    is_whole.then(|| whole.into())
}

fn fold_message(events: impl Iterator<Item = Value>) -> Option<Value> {
    let (mut whole, mut usage) = (Object::new(), Object::new());
    let mut blocks = std::collections::BTreeMap::new();
    for event in events {
        let index = event["index"].as_u64();
        match event["type"].as_str().unwrap_or_default() {
            "message_start" => {
                overwrite(&mut whole, &event["message"]);
                overwrite(&mut usage, &event["message"]["usage"]);
            }
            "content_block_start" => {
                blocks.insert(index, event["content_block"].as_object()?.clone());
            }
            "content_block_delta" => extend(blocks.get_mut(&index)?, event["delta"].as_object()?),
            "message_delta" => {
                overwrite(&mut whole, &event["delta"]);
                overwrite(&mut usage, &event["usage"]);
            }
            "message_stop" => {
                whole.insert("content".into(), blocks.into_values().map(close_block).collect());
                whole.insert("usage".into(), usage.into());
                return Some(whole.into());
            }
            _ => {}
        }
    }
    None
}

fn close_block(mut block: Object) -> Value {
    if let Some(Value::String(json)) = block.remove("partial_json")
        && !json.is_empty()
    {
        // The model may have run out of tokens inside it.
        block.insert("input".into(), serde_json::from_str(&json).unwrap_or(json.into()));
    }
    block.into()
}

fn last_response(mut events: impl Iterator<Item = Value>) -> Option<Value> {
    let is_last = |event: &Value| {
        matches!(event["type"].as_str(), Some("response.completed" | "response.incomplete"))
    };
    events.find(is_last).map(|event| event["response"].clone())
}

fn overwrite(whole: &mut Object, newer: &Value) {
    let members = newer.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    whole.extend(members.map(|(key, value)| (key.clone(), value.clone())));
}

/// Adds a delta: text is appended, and labels, which some servers repeat, are kept.
fn extend(whole: &mut Object, delta: &Object) {
    for (key, more) in delta {
        let is_label = matches!(key.as_str(), "type" | "role" | "id" | "finish_reason" | "format");
        match (whole.entry(key).or_insert(Value::Null), more) {
            (_, Value::Null) => {}
            (Value::String(text), Value::String(_)) if is_label && !text.is_empty() => {}
            (Value::String(text), Value::String(more)) => text.push_str(more),
            (Value::Object(object), Value::Object(more)) => extend(object, more),
            (Value::Array(list), Value::Array(more)) => extend_list(list, more),
            (slot, _) => *slot = more.clone(),
        }
    }
}

fn extend_list(list: &mut Vec<Value>, deltas: &[Value]) {
    for delta in deltas {
        let index = delta.get("index");
        let begun = index.and_then(|_| list.iter_mut().rfind(|item| item.get("index") == index));
        match (begun, delta) {
            (Some(Value::Object(item)), Value::Object(delta)) => extend(item, delta),
            _ => list.push(delta.clone()),
        }
    }
}
