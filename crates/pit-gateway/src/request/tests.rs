use super::*;
use crate::route::Route::{Chat, Completions, Messages, Responses};

fn only_m() -> Allowed {
    Allowed { models: vec!["m".into()], is_version_1: false }
}

fn request(route: Route, mut body: Value) -> Result<Request, Refusal> {
    body.as_object_mut().unwrap().entry("model").or_insert("m".into());
    Request::new(route, None, &body.to_string(), &only_m())
}

fn saying(part: Value) -> Value {
    json!({"messages": [{"role": "user", "content": [part]}]})
}

#[test]
fn each_way_to_have_a_provider_fetch_is_named() {
    let url = "https://news.example/a";
    let remote = "url https://news.example/a";
    let image = json!({"type": "image", "source": {"type": "url", "url": url}});
    let input = |part| json!({"input": [{"role": "user", "content": [part]}]});
    for (route, body, feature) in [
        (Chat, json!({"web_search_options": {}}), "field web_search_options"),
        (Chat, json!({"plugins": [{"id": "web"}]}), "field plugins"),
        (Chat, json!({"model": "m:online"}), "model m:online"),
        (Chat, json!({"store": true}), "field store"),
        (Chat, json!({"tools": [{"google_search": {}}]}), "tool google_search"),
        (Chat, json!({"a_typo": 1, "tools": [{"type": "web_search"}]}), "tool web_search"),
        (Chat, saying(json!({"type": "image_url", "image_url": {"url": url}})), remote),
        (Chat, saying(json!({"type": "text", "Image_URL": url})), remote),
        (Chat, saying(json!({"type": "file", "file": {"file_data": url}})), remote),
        (Chat, saying(json!({"type": "input_audio", "input_audio": {"data": url}})), remote),
        (Chat, saying(json!({"type": "file", "file": {"file_id": "f"}})), "content file_id"),
        (Responses, json!({"previous_response_id": "r"}), "field previous_response_id"),
        (Responses, json!({"conversation": "c"}), "field conversation"),
        (Responses, json!({"prompt": {"id": "p"}}), "field prompt"),
        (Responses, json!({"tools": [{"type": "mcp", "server_url": url}]}), "tool mcp"),
        (Responses, json!({"tools": [{"type": "code_interpreter"}]}), "tool code_interpreter"),
        (
            Responses,
            json!({"tools": [{"type": "namespace", "tools": [{"type": "shell"}]}]}),
            "tool shell",
        ),
        (Responses, json!({"input": [{"id": "msg_1"}]}), "content item_reference"),
        (Responses, json!({"input": [{"type": "additional_tools"}]}), "content additional_tools"),
        (Responses, input(json!({"type": "input_file", "file_url": url})), remote),
        (Messages, json!({"mcp_servers": [{"url": url}]}), "field mcp_servers"),
        (Messages, json!({"container": "c"}), "field container"),
        (
            Messages,
            json!({"tools": [{"type": "web_fetch_20250910", "name": "f"}]}),
            "tool web_fetch_20250910",
        ),
        (Messages, saying(json!({"type": "tool_result", "content": [image]})), remote),
    ] {
        assert_eq!(request(route, body).err(), Some(Refusal::Fetches(feature.into())));
    }
}

#[test]
fn a_harmless_mistake_is_refused_without_spoiling_the_run() {
    for (route, body) in [
        (Chat, json!({"model": "another"})),
        (Chat, json!({"temprature": 0})),
        (Chat, json!({"tools": {"type": "function"}})),
        (Chat, saying(json!({"type": "hologram"}))),
        (Messages, json!({"tools": [{"type": "bash_20250124", "name": "bash"}]})),
    ] {
        let refusal = request(route, body).err().unwrap();
        assert!(matches!(refusal, Refusal::Unsupported(_) | Refusal::Undeclared { .. }));
    }
    let twice = r#"{"model": "m", "tools": [{"type": "web_search", "type": "function"}]}"#;
    for text in [twice, "[]", "", &"[".repeat(100_000)] {
        assert!(matches!(Request::new(Chat, None, text, &only_m()), Err(Refusal::Unsupported(_))));
    }
}

#[test]
fn ordinary_requests_pass() {
    let schema = json!({"type": "object", "properties": {"url": {"type": "string"}}});
    let link = json!({"url": "https://a.example", "type": "10-K", "file_id": 3});
    let document =
        json!({"type": "text", "media_type": "text/plain", "data": "See: https://a.example"});
    for (route, body) in [
        (Chat, json!({"store": false, "plugins": [], "web_search_options": null, "top_k": 5})),
        (
            Chat,
            json!({"tools": [{"type": "function", "function": {"name": "web_search", "parameters": schema}}]}),
        ),
        (Chat, saying(json!({"type": "text", "text": "https://a.example"}))),
        (
            Chat,
            saying(json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,AA"}})),
        ),
        (
            Chat,
            json!({"messages": [{"role": "assistant", "audio": null, "annotations": [], "parsed": link}]}),
        ),
        (Completions, json!({"prompt": "Shares of", "echo": true})),
        (Messages, json!({"tools": [{"name": "f", "input_schema": schema}]})),
        (Messages, saying(json!({"type": "tool_use", "id": "t", "name": "f", "input": link}))),
        (Messages, saying(json!({"type": "document", "source": document}))),
        (Responses, json!({"input": "https://a.example"})),
    ] {
        assert_eq!(request(route, body).err(), None);
    }
}

#[test]
fn the_provider_gets_the_agents_own_order_of_keys() {
    let body =
        "{\"model\": \"m\", \"text\": {\"reason\": 1,\n\"answer\": 2}, \"conversation\": null}";
    assert_eq!(
        Request::new(Responses, None, body, &only_m()).unwrap().body.get(),
        r#"{"model":"m","store":false,"text":{"reason": 1, "answer": 2}}"#
    );
}

#[test]
fn the_digest_ignores_what_ids_are_but_not_what_they_link() {
    let digest = |first: &str, second: &str, answered: &str, own: &str| {
        let call = |id| json!({"type": "tool_use", "id": id, "input": {"id": own}});
        let result = json!({"type": "tool_result", "tool_use_id": answered});
        let messages = json!([{"content": [call(first), call(second)]}, {"content": [result]}]);
        request(Messages, json!({"messages": messages})).unwrap().digest
    };
    assert_eq!(digest("a", "b", "a", "1"), digest("y", "x", "y", "1"));
    assert_ne!(digest("a", "b", "a", "1"), digest("a", "b", "b", "1"));
    assert_ne!(digest("a", "b", "a", "1"), digest("a", "b", "a", "2"));
}

const SAMPLE: &str = r#"{"model": "m", "stream": true, "stream_options": {"x": 1.5}, "store": false,
  "tools": [{"type": "function", "function": {"name": "f"}}],
  "messages": [{"role": "tool", "tool_call_id": "c", "content": [{"type": "text", "text": "a b"}]}]}"#;

#[test]
fn fuzzed_requests_are_sent_as_they_were_screened_and_hashed() {
    for mut random in pit_test_support::cases("model request", 500) {
        let bytes =
            pit_test_support::mutate(&mut random, SAMPLE, &["{", "}", "[", "]", "null", "\\u0000"]);
        if let Ok(request) = Request::new(Chat, None, &String::from_utf8_lossy(&bytes), &only_m()) {
            let sent = request.body.get();
            assert!(!sent.contains('\n'));
            assert_eq!(digest(Chat, None, serde_json::from_str(sent).unwrap()), request.digest);
        }
    }
}
