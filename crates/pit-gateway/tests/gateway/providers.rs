//! What particular providers take and say.

use pit_gateway::{Channel, Gateway, Mode};
use pit_test_support::model_server::{Server, fails, says};
use serde_json::json;

use crate::client::{self, STOPPING, chat, connection, post_chat, receive, recorded_channel, send};

#[test]
fn output_that_a_server_cannot_parse_is_not_asked_for_again() {
    for message in [
        "The model produced output that does not match the expected peg-native format",
        "Failed to parse input at pos 395: <|tool_call_start|>",
        "XML syntax error on line 3: element <parameter> closed by </function>",
        "failed to parse JSON: unexpected end of JSON input",
        r#"llama-server returned invalid tool call arguments for "pit_bars": unexpected EOF"#,
    ] {
        let in_stream = ("200 OK", format!("data: {}\n\n", fails("", message).1));
        for reply in [fails("500 Oops", message), in_stream] {
            let server = Server::replying([reply]);
            assert_eq!(chat(&client::channel(&server, json!({})), "a"), format!("500 {message}"));
            assert_eq!(server.requests().len(), 1);
        }
    }
}

#[test]
fn a_moderators_403_rejects_one_call_and_any_other_stops_the_run() {
    let metadata = json!({"reasons": ["violence"], "flagged_input": "a hostile takeover"});
    let flagged = json!({"error": {"code": 403, "message": "Flagged", "metadata": metadata}});
    for head in ["403 Forbidden", "200 OK"] {
        let server = Server::replying([
            (head, flagged.to_string()),
            says("hi"),
            fails("403 No", "Key limit exceeded"),
        ]);
        let channel = client::channel(&server, json!({}));
        assert_eq!([chat(&channel, "a"), chat(&channel, "b")], ["403 Flagged", "hi"]);
        let activity = channel.drain().unwrap();
        assert_eq!((activity.calls.len(), activity.egress.len()), (2, 0));
        assert_eq!(chat(&channel, "c"), STOPPING);
    }
}

#[test]
fn words_that_only_resemble_those_are_a_reason_to_try_again() {
    let cut = ("200 OK", says("Its platform requires moderation of content.").1.replace("}}", ""));
    let proxy = fails("500 Oops\r\nretry-after-ms: 1", "failed to parse JSON from backend");
    assert_eq!(
        chat(&client::channel(&Server::replying([cut, proxy, says("hi")]), json!({})), "a"),
        "hi"
    );
}

#[test]
fn a_resume_gives_a_garbled_or_flagged_call_no_second_chance() {
    for reply in
        [fails("500 Oops", "error parsing tool call"), fails("403 No", "requires moderation")]
    {
        let (server, file) =
            (Server::replying([reply, says("hi")]), tempfile::NamedTempFile::new().unwrap());
        let ask = |mode| chat(&recorded_channel(&server, json!({}), file.path(), mode), "a");
        assert_eq!(ask(Mode::Record), ask(Mode::Resume));
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn a_request_may_choose_its_host_but_not_another_model() {
    let server = Server::counting();
    let channel = client::channel(&server, json!({}));
    let routing = json!({"only": ["groq"], "allow_fallbacks": false});
    assert_eq!(post_chat(&channel, json!({"model": "m", "provider": routing})), "0");
    assert!(post_chat(&channel, json!({"model": "m", "models": ["n"]})).starts_with("400"));
    assert_eq!(server.requests(), [json!({"model": "m", "provider": routing})]);
}

#[test]
fn what_version_1_refused_stays_refused_in_its_words() {
    let (server, file) = (Server::counting(), tempfile::NamedTempFile::new().unwrap());
    let gateway =
        Gateway::open(&[connection(&server, json!({})).unwrap()], file.path(), Mode::Resume, 1);
    let channel = Channel::new(&gateway.unwrap(), "cell", 1);
    assert!(post_chat(&channel, json!({"model": "m", "provider": {}})).starts_with("400"));
    let refusal = receive(send(&channel, "POST /v1/embeddings", "", &json!({"model": "m"})));
    assert!(refusal.ends_with("/v1/completions, /v1/responses, /v1/messages"), "{refusal}");
}
