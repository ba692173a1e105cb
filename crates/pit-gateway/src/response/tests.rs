use super::*;

const CHAT: &str = r#"{"id": "a", "created": 1, "model": "m", "timings": {"ms": 3},
  "usage": {"prompt_tokens": 7, "completion_tokens": 2},
  "choices": [{"index": 0, "finish_reason": "tool_calls", "logprobs": null, "message": {
    "role": "assistant", "content": "héllo", "annotations": [], "tool_calls": [
      {"id": "c1", "type": "function", "function": {"name": "f", "arguments": "{\"id\":1}"}}]}}]}"#;

const CHAT_STREAM: &str = r#": keep-alive

data: {"id":"b","model":"m","choices":[{"index":0,"delta":{"role":"assistant","content":"hé"}}]}

data:{"choices":[{"index":0,"delta":{"role":"assistant","content":"llo","tool_calls":[{"index":0,"id":"c2","type":"function","function":{"name":"f","arguments":"{\"id"}}]}}]}

data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\":1}"}}]},"finish_reason":"tool_calls"}],"usage":null}

data: {"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":2}}

data: [DONE]

"#;

const MESSAGE: &str = r#"{"id": "a", "model": "m", "stop_reason": "tool_use",
  "usage": {"input_tokens": 7, "output_tokens": 2},
  "content": [{"type": "text", "text": "hello", "citations": null},
    {"type": "tool_use", "id": "t1", "name": "f", "input": {"id": 1}}]}"#;

const MESSAGE_STREAM: &str = r#"event: message_start
data: {"type":"message_start","message":{"id":"b","model":"m","content":[],"usage":{"input_tokens":3,"cache_read_input_tokens":4,"output_tokens":1}}}

data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

data: {"type":"content_block_delta","index":0,
data: "delta":{"type":"text_delta","text":"hello"}}

data: {"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"t2","name":"f","input":{}}}

data: {"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":"{\"id\""}}

data: {"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":":1}"}}

data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":null,"output_tokens":2}}

data: {"type":"message_stop"}

"#;

fn summary(route: Route, body: &str) -> Result<ModelCall, String> {
    Ok(Response::parse(route, OK, body.into())?.summary(Digest::of(""), 0))
}

#[test]
fn a_stream_and_a_plain_answer_with_other_ids_have_one_summary() {
    for (route, plain, stream) in
        [(Route::Chat, CHAT, CHAT_STREAM), (Route::Messages, MESSAGE, MESSAGE_STREAM)]
    {
        let call = summary(route, plain).unwrap();
        assert_eq!((call.input_tokens, call.output_tokens), (Some(7), Some(2)));
        assert_eq!(call.model.as_deref(), Some("m"));
        assert_eq!(summary(route, stream).unwrap(), call);
        assert_eq!(summary(route, &stream.replace('\n', "\r\n")).unwrap(), call);
        // An `id` among a tool's arguments is the model's own word.
        assert_ne!(summary(route, &plain.replace("1}", "2}")).unwrap(), call);
    }
}

#[test]
fn an_answer_cut_anywhere_is_broken_or_has_lost_nothing() {
    for (route, body) in
        [(Route::Chat, CHAT), (Route::Chat, CHAT_STREAM), (Route::Messages, MESSAGE_STREAM)]
    {
        let whole = summary(route, body).unwrap();
        for (end, _) in body.char_indices() {
            assert!(summary(route, &body[..end]).ok().is_none_or(|call| call == whole), "{end}");
        }
    }
}

#[test]
fn an_error_after_status_200_is_broken() {
    let overloaded = "data: {\"type\":\"error\",\"error\":{\"message\":\"Overloaded\"}}\n\n";
    let stream = MESSAGE_STREAM.replacen("\n\n", &format!("\n\n{overloaded}"), 1);
    assert_eq!(summary(Route::Messages, &stream).unwrap_err(), "Overloaded");
    assert_eq!(summary(Route::Chat, r#"{"error": "busy"}"#).unwrap_err(), "busy");
    for empty in ["", "{}", "<html>", "data: [DONE]\n\n"] {
        assert!(summary(Route::Chat, empty).is_err(), "{empty}");
    }
}

#[test]
fn only_the_closing_count_is_taken_from_a_stream() {
    let response = Response::parse(Route::Chat, OK, CHAT_STREAM.into()).unwrap();
    let count =
        "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":7,\"completion_tokens\":2}}\n\n";
    assert_eq!(response.body_without_usage(), CHAT_STREAM.replace(count, ""));
}

#[test]
fn a_search_that_no_one_asked_for_is_noticed() {
    let sign = |route, body: String| {
        Response::parse(route, OK, body).unwrap().sign_of_fetching().map(str::to_owned)
    };
    assert_eq!(sign(Route::Chat, CHAT.into()), None);
    let cited = CHAT.replace("[]", r#"[{"type": "url_citation"}]"#);
    assert_eq!(sign(Route::Chat, cited).unwrap(), "url_citation");
    let searched = MESSAGE.replace(r#""type": "tool_use""#, r#""type": "server_tool_use""#);
    assert_eq!(sign(Route::Messages, searched).unwrap(), "server_tool_use");
}

#[test]
fn fuzzed_streams_lose_no_word_with_their_count() {
    for mut random in pit_test_support::cases("model response", 500) {
        let sample = random.choose(&[CHAT_STREAM, MESSAGE_STREAM, CHAT, MESSAGE]);
        let bytes =
            pit_test_support::mutate(&mut random, sample, &["\n\n", "data:", "[", "}", "null"]);
        let body = String::from_utf8_lossy(&bytes);
        for route in Route::ALL {
            let Ok(response) = Response::parse(route, OK, body.to_string()) else { continue };
            let call = response.summary(Digest::of(""), 0);
            if route == Route::Chat && response.is_stream() {
                let shorter = summary(route, &(response.body_without_usage() + "\n\ndata: [DONE]"));
                assert_eq!(shorter.unwrap().response_sha256, call.response_sha256, "{body}");
            }
        }
    }
}
