//! A provider's replies, whole or streamed, and the decisions that a model writes in them.

use std::fmt;
use std::sync::{Arc, Mutex};

use pit_base::Random;
use pit_episode::agents::AgentChoice;
use pit_run::Evidence;
use pit_test_support::model_server::Server;
use pit_test_support::{damage, fuzz, mutate};
use serde_json::{Value, json};

use crate::study::{Study, assert_sound};

const APIS: [&str; 3] = ["openai", "openai_responses", "anthropic"];
const PIECES: [&str; 12] = [
    "{",
    "}",
    "[",
    "]",
    "null",
    "```",
    "</think>",
    "\"weights\":",
    "\"symbol\":",
    "\\\"",
    "data:",
    "\n\n",
];

/// What a model might answer with, as the arguments of a call or as text.
fn answers(decision: &str) -> Vec<Value> {
    let number = decision.trim_end_matches('s');
    match decision {
        "picks" => vec![
            json!({"picks": [{"row_key": "row_0000000000000000", "side": "short", "weight": 2}]}),
            json!({"document_1": "long", "document_2": "pass", "document_3": "short"}),
        ],
        _ => vec![
            json!({"OS": 0.1, "PB": 0.2, "QW": 0.3, "WL": -0.4}),
            json!({decision: {"QW": 0.5, "WL": null}, "reason": "It rose"}),
            json!({"decision": json!([{"symbol": "QW", number: 0.5}]).to_string()}),
        ],
    }
}

/// A reply that says `text`, and calls a tool with it if `tool` names one.
fn whole(api: &str, text: &str, tool: Option<&str>) -> Value {
    let call = |call: Value| Vec::from_iter(tool.map(|_| call));
    match api {
        "openai" => json!({
            "model": "m", "system_fingerprint": "fp_ollama",
            "usage": {"prompt_tokens": 90_000, "completion_tokens": 3, "total_tokens": 90_005},
            "choices": [{"index": 0, "finish_reason": "stop", "message": {
                "role": "assistant", "content": text, "reasoning": "Hmm", "refusal": null,
                "tool_calls": call(json!({"id": "c", "function": {"name": tool, "arguments": text}})),
            }}],
        }),
        "openai_responses" => {
            let mut output = call(
                json!({"type": "function_call", "call_id": "c", "name": tool, "arguments": text}),
            );
            output.push(json!({"type": "reasoning", "id": "r", "summary": []}));
            output.push(json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}));
            json!({"model": "m", "status": "completed", "output": output, "usage": {"input_tokens": 7, "output_tokens": 3}})
        }
        _ => {
            let input = text.parse().unwrap_or(json!({}));
            let mut content =
                call(json!({"type": "tool_use", "id": "c", "name": tool, "input": input}));
            content.push(json!({"type": "text", "text": text}));
            let usage =
                json!({"input_tokens": 7, "cache_read_input_tokens": 4, "output_tokens": 3});
            json!({"model": "m", "stop_reason": "end_turn", "content": content, "usage": usage})
        }
    }
}

/// The events in which that reply would be streamed.
fn events(api: &str, mut reply: Value) -> Vec<Value> {
    match api {
        "openai" => {
            let mut delta = reply["choices"][0]["message"].take();
            delta["tool_calls"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|it| it["index"] = json!(0));
            let end = json!({"choices": [{"index": 0, "delta": {"content": ""}, "finish_reason": "stop"}]});
            let usage = json!({"choices": [], "usage": reply["usage"]});
            vec![json!({"model": "m", "choices": [{"index": 0, "delta": delta}]}), end, usage]
        }
        "openai_responses" => vec![
            json!({"type": "response.output_item.done", "output_index": 0, "item": reply["output"][0]}),
            json!({"type": "response.completed", "response": reply}),
        ],
        _ => {
            let block = std::mem::replace(&mut reply["content"], json!([]))[0].take();
            let delta = match block["type"] == "text" {
                true => json!({"type": "text_delta", "text": " "}),
                false => {
                    json!({"type": "input_json_delta", "partial_json": block["input"].to_string()})
                }
            };
            vec![
                json!({"type": "message_start", "message": reply}),
                json!({"type": "content_block_start", "index": 0, "content_block": block}),
                json!({"type": "content_block_delta", "index": 0, "delta": delta}),
                json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}}),
                json!({"type": "message_stop"}),
            ]
        }
    }
}

struct Case {
    decision: &'static str,
    api: &'static str,
    mode: &'static str,
    status: &'static str,
    body: String,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { decision, api, mode, status, body } = self;
        write!(f, "{decision}, {api}, {mode}, {status}: {body:?}")
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// `body` makes a reply of an API, a model's answer, and the tool that the answer is for.
fn fuzz_replies(
    purpose: &str,
    body: impl Fn(&mut Random, &str, String, Option<&str>) -> (&'static str, String),
) {
    let (study, reply) = (Study::new(), Arc::new(Mutex::new(("", String::new()))));
    let served = Arc::clone(&reply);
    let server = Server::new(move |_| served.lock().unwrap().clone());
    let make = |random: &mut Random| {
        let (decision, api) =
            (*random.choose(&["picks", "weights", "scores"]), *random.choose(&APIS));
        let submit = ("tools", Some("submit_decision"));
        let ways =
            [submit, submit, ("tools", Some("pit_bars")), ("tools", None), ("json_schema", None)];
        let ((mode, tool), answer) =
            (*random.choose(&ways), random.choose(&answers(decision)).to_string());
        let (status, body) = body(random, api, answer, tool);
        Case { decision, api, mode, status, body }
    };
    fuzz(purpose, 30, make, |Case { decision, api, mode, status, body }| {
        *reply.lock().unwrap() = (status, body.clone());
        let mut keys = study.keys(decision);
        keys["end"] = json!("2024-03-04");
        // Only the replies are at stake here, and less data loads sooner.
        let unneeded: &[&str] = match *decision {
            "picks" => &["bars_path", "tickers_path", "benchmark_symbol", "costs"],
            _ => &["bundle_path", "lookback_days"],
        };
        let others = ["splits_path", "dividends_path", "factors_path", "delisting_returns_path"];
        unneeded.iter().chain(&others).for_each(|key| keys[key] = Value::Null);
        keys["model"] = json!({
            "name": "m", "endpoint": server.endpoint, "api": api, "retries": 0,
            "llm": {"mode": mode, "max_steps": 2},
        });
        let Ok(out) = study.run(&keys, AgentChoice::Llm, "out") else { return false };
        if study.is_thorough() {
            assert_sound(&out);
            pit_run::export_atif(&out, Evidence::default(), &out.join("atif"), &|_| ()).unwrap();
        }
        true
    });
}

#[test]
fn fuzzed_answers_of_a_model_give_a_run_that_replays() {
    fuzz_replies("answers of a model", |random, api, answer, tool| {
        let answer = match random.below(2) {
            0 => damage(random, "answer.json", answer.as_bytes()),
            _ => mutate(random, format!("Here:\n```json\n{answer}\n```"), &PIECES),
        };
        ("200 OK", whole(api, &text(&answer), tool).to_string())
    });
}

#[test]
fn fuzzed_replies_give_a_run_that_replays() {
    fuzz_replies("replies of a provider", |random, api, answer, tool| {
        let error = json!({"error": {"code": 400, "type": "invalid", "message": "Failed to parse", "metadata": {"reasons": ["x"]}}});
        let (status, reply) = match random.below(5) {
            0 => (*random.choose(&["200 OK", "400 Bad", "403 No", "429 Slow", "500 Oops"]), error),
            _ => ("200 OK", whole(api, &answer, tool)),
        };
        (status, text(&damage(random, "reply.json", reply.to_string().as_bytes())))
    });
}

#[test]
fn fuzzed_streams_give_a_run_that_replays() {
    fuzz_replies("streams of a provider", |random, api, answer, tool| {
        let lines = events(api, whole(api, &answer, tool)).into_iter().map(|it| format!("{it}\n"));
        let lines = text(&damage(random, "events.jsonl", lines.collect::<String>().as_bytes()));
        let done = (api == "openai").then_some("[DONE]");
        ("200 OK", lines.lines().chain(done).map(|line| format!("data: {line}\n\n")).collect())
    });
}
