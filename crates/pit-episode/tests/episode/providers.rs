//! The built-in agent with what particular providers take and say.

use pit_episode::FailureCause::{MaxTokens, Refusal};
use pit_episode::agents::llm::LlmAgent;
use pit_test_support::model_server::{Reply, Server, completion, fails, says};
use pit_world::ToolsVersion::{self, V1, V2};
use serde_json::{Value, json};

use crate::llm::{Shelf, calls, connect, decide, last_words};

fn agent(server: &Server, model: Value, version: ToolsVersion) -> LlmAgent {
    let (config, channel) = connect(server, model);
    LlmAgent::new(channel, &config, version)
}

fn ok(body: Value) -> Reply {
    ("200 OK", body.to_string())
}

/// Anthropic's turn, which calls one tool.
fn message(tool: &str, input: Value, stop_reason: &str) -> Reply {
    let block = json!({"type": "tool_use", "id": "1", "name": tool, "input": input});
    ok(json!({"content": [block], "stop_reason": stop_reason}))
}

#[test]
fn a_refusal_is_reported_as_one_and_not_argued_with() {
    let declined = json!([{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]);
    let flagged = fails("403 No", "m requires moderation on OpenAI. Your input was flagged");
    for (api, reply) in [
        ("anthropic", ok(json!({"content": [], "stop_reason": "refusal"}))),
        ("anthropic", message("submit_decision", json!({"picks": []}), "refusal")),
        ("openai", completion(json!({"content": null, "refusal": "No."}))),
        ("openai", ok(json!({"choices": [{"message": {}, "finish_reason": "content_filter"}]}))),
        ("openai", flagged),
        ("openai_responses", ok(json!({"output": declined}))),
    ] {
        let server = Server::replying([reply]);
        let outcome = decide(&mut agent(&server, json!({"api": api}), V2), &mut Shelf::default());
        assert_eq!((outcome.unwrap().unwrap_err().cause, server.requests().len()), (Refusal, 1));
    }
}

#[test]
fn nothing_of_a_turn_that_was_cut_off_is_run_or_traded() {
    let some_picks = json!({"picks": [{"row_key": "k1", "side": "long"}]});
    for (tool, input, steps) in [("submit_decision", some_picks, 12), ("pit_list", json!({}), 2)] {
        let server = Server::replying([message(tool, input, "max_tokens")]);
        let (model, mut shelf) =
            (json!({"api": "anthropic", "llm": {"max_steps": steps}}), Shelf::default());
        let failure = decide(&mut agent(&server, model, V2), &mut shelf).unwrap().unwrap_err();
        assert_eq!((failure.cause, shelf.calls), (MaxTokens, 0));
        assert!(server.requests()[1].to_string().contains("cut off at the limit on tokens"));
    }
}

#[test]
fn a_conversation_with_anthropic_is_cached_unless_it_is_version_1s() {
    let own = json!({"type": "ephemeral", "ttl": "1h"});
    for (version, extra, sent) in [
        (V2, json!({}), json!({"type": "ephemeral"})),
        (V2, json!({"cache_control": own}), own.clone()),
        (V1, json!({}), Value::Null),
    ] {
        let server =
            Server::replying([message("submit_decision", json!({"picks": []}), "tool_use")]);
        let model = json!({"api": "anthropic", "llm": {"extra": extra}});
        assert_eq!(
            decide(&mut agent(&server, model, version), &mut Shelf::default()),
            Ok(Ok(json!([])))
        );
        assert_eq!(server.requests()[0]["cache_control"], sent);
    }
}

#[test]
fn reasoning_is_handed_back_between_tool_calls() {
    let mut thinking: Value = calls(&[("pit_list", "{}")]).1.parse().unwrap();
    thinking["choices"][0]["message"]["reasoning"] = json!("First, the list.");
    for (version, handed_back) in [(V2, json!("First, the list.")), (V1, Value::Null)] {
        let server = Server::replying([ok(thinking.clone()), says("[]")]);
        decide(&mut agent(&server, json!({}), version), &mut Shelf::default()).unwrap().unwrap();
        assert_eq!(server.requests()[1]["messages"][2]["reasoning"], handed_back);
    }
}

#[test]
fn a_server_with_no_json_schema_is_told_the_schema_in_words() {
    let unavailable = fails("400 Bad", "This response_format type is unavailable now");
    let form = says(r#"{"filing_1": "pass", "filing_2": "short"}"#);
    let server = Server::replying([unavailable.clone(), says(r#"{"filing_1": "pass"}"#), form]);
    let model = json!({"llm": {"mode": "json_schema"}});
    let mut deepseek = agent(&server, model.clone(), V2);
    for _ in 0..2 {
        let picks = decide(&mut deepseek, &mut Shelf::default());
        assert_eq!(picks, Ok(Ok(json!([{"row_key": "k2", "side": "short"}]))));
    }
    let requests = server.requests();
    let formats: Vec<_> = requests.iter().map(|it| &it["response_format"]["type"]).collect();
    assert_eq!(formats, ["json_schema", "json_object", "json_object", "json_object"]);
    let system = requests[1]["messages"][0]["content"].as_str().unwrap();
    assert!(system.contains("JSON") && system.contains(r#""required":["filing_1","filing_2"]"#));
    assert!(last_words(&requests[2]).contains("`filing_2` must be"));

    let neither = Server::replying([unavailable]);
    assert!(decide(&mut agent(&neither, model, V2), &mut Shelf::default()).is_err());
    assert_eq!(neither.requests().len(), 2);
}
