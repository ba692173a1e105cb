//! The built-in agent with a model that answers badly.

use std::sync::Arc;

use pit_base::Result;
use pit_episode::agents::llm::LlmAgent;
use pit_episode::agents::{Agent, Failure, Request, Tools};
use pit_episode::config::Model;
use pit_episode::{FailureCause, Prompt, SessionFacts};
use pit_gateway::{Channel, Gateway, Mode};
use pit_test_support::model_server::{Reply, Server, completion, fails, says};
use pit_world::ToolsVersion;
use serde_json::{Value, json};

/// Two filings, each with a text of 1,000 characters.
#[derive(Default)]
struct Shelf {
    calls: usize,
}

impl Tools for Shelf {
    fn call(&mut self, tool: &str, _: &Value) -> Result<String> {
        self.calls += 1;
        Ok(match tool {
            "pit_list" => {
                json!({"rows": [{"row_key": "k1", "company": "Acme"}, {"row_key": "k2"}]})
            }
            _ => json!({"row": {"text": "é".repeat(1000)}}),
        }
        .to_string())
    }
}

fn calls(calls: &[(&str, &str)]) -> Reply {
    let calls =
        calls.iter().map(|(name, text)| json!({"function": {"name": name, "arguments": text}}));
    completion(json!({"content": null, "tool_calls": calls.collect::<Value>()}))
}

fn channel(server: &Server) -> Arc<Channel> {
    let keys = json!({"name": "m", "endpoint": server.endpoint, "retries": 0});
    let model: Model = serde_json::from_value(keys).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let gateway = Gateway::open(model.connection().unwrap(), file.path(), Mode::Record, 2);
    Channel::new(&gateway.unwrap(), "cell", 1)
}

fn agent(server: &Server, llm: Value) -> LlmAgent {
    LlmAgent::new(channel(server), serde_json::from_value(llm).unwrap(), ToolsVersion::default())
}

fn decide(agent: &mut LlmAgent, shelf: &mut Shelf) -> Result<Result<Value, Failure>> {
    let prompt = Prompt { text: "Pick.".into(), facts: SessionFacts::default() };
    Ok(agent.ask(Request::Decide(&prompt), shelf)?.outcome)
}

fn last_words(request: &Value) -> &str {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

#[test]
fn a_bad_answer_is_sent_back_with_the_reason() {
    let server = Server::replying([
        calls(&[("pit_read", "{broken")]),
        says("I like Acme."),
        calls(&[("submit_decision", r#"{"picks": [{"row_key": "k1", "side": "up"}]}"#)]),
        calls(&[("submit_decision", r#"{"picks": [{"row_key": "k1", "side": "LONG"}]}"#)]),
    ]);
    let mut shelf = Shelf::default();
    let outcome = decide(&mut agent(&server, json!({"instructions": "Be bold."})), &mut shelf);
    assert_eq!(outcome, Ok(Ok(json!([{"row_key": "k1", "side": "LONG"}]))));
    let requests = server.requests();
    for (request, words) in
        requests[1..].iter().zip(["not a JSON object", "does not call", "`side`"])
    {
        assert!(last_words(request).contains(words), "{request}");
    }
    let messages = &requests[1]["messages"];
    assert!(messages[0]["content"].as_str().unwrap().starts_with("Be bold."));
    assert_eq!(messages[2]["tool_calls"][0]["function"]["arguments"], "{}");
    assert_eq!(shelf.calls, 0);
}

#[test]
fn a_model_that_never_answers_is_a_failure_and_not_an_empty_decision() {
    for (reply, mode, requests) in [
        (says(""), "tools", 3),
        (calls(&[("pit_list", "")]), "tools", 5),
        (says("{}"), "json_schema", 3),
    ] {
        let server = Server::replying([reply]);
        let mut agent = agent(&server, json!({"mode": mode, "max_steps": 5}));
        let failure = decide(&mut agent, &mut Shelf::default()).unwrap().unwrap_err();
        assert_eq!((failure.cause, server.requests().len()), (FailureCause::Malformed, requests));
    }
}

#[test]
fn output_that_the_server_cannot_parse_is_a_bad_answer_and_not_an_outage() {
    let garbled =
        ["500 Oops", "200 OK"].map(|head| fails(head, "error parsing tool call: raw='{'"));
    let server = Server::replying([&garbled[..], &[says("[]")]].concat());
    let channel = channel(&server);
    let mut agent = LlmAgent::new(channel.clone(), Default::default(), ToolsVersion::default());
    assert_eq!(decide(&mut agent, &mut Shelf::default()), Ok(Ok(json!([]))));
    let calls = channel.drain().unwrap().calls;
    assert_eq!(calls.iter().filter(|call| call.status == 500).count(), 2);
}

#[test]
fn reading_ends_when_the_context_is_full() {
    let server = Server::replying([calls(&[("pit_read", "{}"); 5]), says("[]")]);
    let mut shelf = Shelf::default();
    let mut agent = agent(&server, json!({"context_chars": 900, "max_steps": 2}));
    assert_eq!(decide(&mut agent, &mut shelf), Ok(Ok(json!([]))));
    let request = &server.requests()[1];
    assert_eq!(request.to_string().matches('é').count(), 3 * (300 - r#"{"row":{"text":""#.len()));
    assert!(last_words(request).contains("no room") && last_words(request).contains("last turn"));
    assert_eq!(shelf.calls, 3);
}

#[test]
fn a_form_is_turned_into_picks() {
    let server = Server::replying([says(r#"{"filing_1": "pass", "filing_2": "short"}"#)]);
    let mut agent = agent(&server, json!({"mode": "json_schema", "context_chars": 100}));
    let picks = decide(&mut agent, &mut Shelf::default());
    assert_eq!(picks, Ok(Ok(json!([{"row_key": "k2", "side": "short"}]))));
    let request = &server.requests()[0];
    assert!(last_words(request).contains(&format!("filing_1: Acme\n{}\n", "é".repeat(50))));
    let schema = &request["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["required"], json!(["filing_1", "filing_2"]));
}

#[test]
fn a_rejection_stops_the_run_only_if_nothing_has_worked() {
    let no = || fails("400 Bad", "tools are not supported");
    let mut agent = agent(&Server::replying([no(), says("[]"), no()]), json!({}));
    let mut ask = || decide(&mut agent, &mut Shelf::default());
    assert!(ask().unwrap_err().to_string().contains("json_schema"));
    assert_eq!(ask(), Ok(Ok(json!([]))));
    assert_eq!(ask().unwrap().unwrap_err().diagnostics, "tools are not supported");
}

#[test]
fn a_probe_is_answered_with_a_letter() {
    let server = Server::replying([says("Who can say?"), says("**B.** down")]);
    let question = Request::Probe { text: "Which way?", options: &["up".into(), "down".into()] };
    let reply = agent(&server, json!({})).ask(question, &mut Shelf::default());
    assert_eq!(reply.unwrap().outcome, Ok(json!("B")));
    assert!(server.requests()[0]["tools"].is_null());
}
