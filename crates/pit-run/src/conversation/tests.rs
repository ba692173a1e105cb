use pit_base::Digest;
use pit_gateway::ModelCall;

use super::*;

const ARGUMENTS: &str = r#"{"limit":5}"#;

fn read(path: &str, request: &Value, output: &Value) -> Option<Conversation> {
    let digest = Digest::of("");
    let call = json!({"request_sha256": digest, "response_sha256": digest, "occurrence": 0, "status": 200});
    let call: &ModelCall = &serde_json::from_value(call).unwrap();
    Conversation::read(&Recorded { cell: "main/pit", repeat: 1, call, path, request, output })
}

fn said(role: Role, text: &str) -> Message {
    Message { role, text: text.into(), ..Message::default() }
}

/// Each API's request has the same conversation, and its output the model's earlier turn again.
fn assert_is_the_example(path: &str, request: &Value, output: &Value, arguments: Value) {
    let calls = vec![Call { id: "c".into(), name: "pit_list".into(), arguments }];
    assert_eq!(json!(calls[0].parsed_arguments()), json!({"limit": 5}));
    let turn = Message { reasoning: "Why?".into(), calls, ..said(Role::Model, "Hm.") };
    let asked = vec![
        said(Role::System, "Trade."),
        said(Role::User, "Decide."),
        turn.clone(),
        said(Role::Tool("c".into()), "rows"),
        said(Role::User, "Go on."),
    ];
    let tools = vec![json!({"name": "pit_list", "description": "Lists.", "parameters": {}})];
    let expected = Conversation { model: Some("m".into()), tools, asked, replies: vec![turn] };
    assert_eq!(read(path, request, output), Some(expected));
}

#[test]
fn chat_completions() {
    let call = json!({"id": "c", "function": {"name": "pit_list", "arguments": ARGUMENTS}});
    let function = json!({"name": "pit_list", "description": "Lists.", "parameters": {}});
    let details = json!([
        {"type": "reasoning.text", "text": "Why?"},
        {"type": "reasoning.encrypted", "data": "xyz"},
    ]);
    for (key, reasoning) in [
        ("reasoning_content", json!("Why?")),
        ("reasoning", json!("Why?")),
        ("reasoning_details", details),
    ] {
        let turn =
            json!({"role": "assistant", "content": "Hm.", key: reasoning, "tool_calls": [call]});
        let request = json!({"model": "m", "tools": [{"function": function}], "messages": [
            {"role": "developer", "content": "Trade."},
            {"role": "user", "content": [{"type": "text", "text": "Decide."}]},
            turn,
            {"role": "tool", "tool_call_id": "c", "content": "rows"},
            {"role": "user", "content": "Go on."},
        ]});
        let output = json!([{"message": turn}]);
        assert_is_the_example("/chat/completions", &request, &output, json!(ARGUMENTS));
    }
}

#[test]
fn responses() {
    let turn = json!([
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Why?"}]},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hm."}]},
        {"type": "function_call", "id": "x", "call_id": "c", "name": "pit_list", "arguments": ARGUMENTS},
    ]);
    let tool = json!({"name": "pit_list", "description": "Lists.", "parameters": {}});
    let request = json!({"model": "m", "instructions": "Trade.", "tools": [tool], "input": [
        {"role": "user", "content": "Decide."},
        turn[0], turn[1], turn[2],
        {"type": "function_call_output", "call_id": "c", "output": "rows"},
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Go on."}]},
    ]});
    assert_is_the_example("/responses", &request, &turn, json!(ARGUMENTS));
}

#[test]
fn anthropics_messages() {
    let turn = json!([
        {"type": "thinking", "thinking": "Why?", "signature": "s"},
        {"type": "redacted_thinking", "data": "xyz"},
        {"type": "text", "text": "Hm."},
        {"type": "tool_use", "id": "c", "name": "pit_list", "input": {"limit": 5}},
    ]);
    let tool = json!({"name": "pit_list", "description": "Lists.", "input_schema": {}});
    let system = json!([{"type": "text", "text": "Trade."}]);
    let request = json!({"model": "m", "system": system, "tools": [tool], "messages": [
        {"role": "user", "content": "Decide."},
        {"role": "assistant", "content": turn},
        {"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": "rows"}]},
            {"type": "text", "text": "Go on."},
        ]},
    ]});
    assert_is_the_example("/messages", &request, &turn, json!({"limit": 5}));
}

#[test]
fn a_bare_text_is_the_users_and_embeddings_are_no_conversation() {
    let request = json!({"input": "Decide.", "prompt": "Decide."});
    let completed = read("/completions", &request, &json!([{"text": "A"}, {"text": "B"}])).unwrap();
    assert_eq!(completed.replies, [said(Role::Model, "A"), said(Role::Model, "B")]);
    let rejected = read("/responses", &request, &Value::Null).unwrap();
    assert_eq!(rejected.replies, []);
    for conversation in [completed, rejected] {
        assert_eq!(conversation.asked, [said(Role::User, "Decide.")]);
    }
    assert_eq!(read("/embeddings", &request, &json!([{"embedding": [0.5]}])), None);
}

#[test]
fn an_image_leaves_a_mark() {
    let image = json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}});
    assert_eq!(
        text(&json!([{"type": "text", "text": "See:"}, image])),
        "See:\n[image_url left out]"
    );
}
