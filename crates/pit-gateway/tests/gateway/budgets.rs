//! What counts against a budget.

use std::sync::{Mutex, mpsc};

use pit_gateway::{Channel, Mode, Recording};
use pit_test_support::model_server::{Server, fails, says};
use serde_json::json;

use crate::client::{self, STOPPING, chat, open, receive, recorded_channel, send, send_chat};

#[test]
fn a_budget_of_calls_is_never_passed_by_calls_made_at_once() {
    let server = Server::counting();
    let file = tempfile::NamedTempFile::new().unwrap();
    let gateway =
        open(&server, json!({"budget": {"calls": 3}}), file.path(), Mode::Record).unwrap();
    let sent: Vec<_> =
        (0..8).map(|repeat| send_chat(&Channel::new(&gateway, "cell", repeat), "", "a")).collect();
    assert_eq!(sent.into_iter().map(receive).filter(|text| text == STOPPING).count(), 5);
    assert_eq!(gateway.tokens(), 30);
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_budget_of_tokens_stops_the_next_call() {
    let budget = || json!({"budget": {"tokens": 15}});
    let channel = client::channel(&Server::counting(), budget());
    assert_eq!(["a", "b", "c"].map(|text| chat(&channel, text)), ["0", "1", STOPPING]);
    assert_eq!(channel.drain().unwrap_err().cause(), "the budget is spent: 20 of 15 tokens");

    let silent = Server::replying([("200 OK", says("hi").1.replace("usage", "other"))]);
    let channel = client::channel(&silent, budget());
    assert_eq!(["a", "b"].map(|text| chat(&channel, text)), ["hi", STOPPING]);
    assert!(channel.drain().unwrap_err().cause().contains("reports no tokens"));
}

fn thinking_in_the_total() -> Server {
    let answer =
        says("hi").1.replace(r#""prompt_tokens""#, r#""total_tokens":500,"prompt_tokens""#);
    Server::replying([("200 OK", answer)])
}

#[test]
fn thinking_that_shows_only_in_the_total_is_counted() {
    let channel = client::channel(&thinking_in_the_total(), json!({"budget": {"tokens": 100}}));
    chat(&channel, "a");
    assert_eq!(channel.drain().unwrap().calls[0].output_tokens, Some(493));
    assert_eq!(chat(&channel, "b"), STOPPING);
    assert_eq!(channel.drain().unwrap_err().cause(), "the budget is spent: 500 of 100 tokens");
}

#[test]
fn only_a_recording_of_version_1_may_lack_that_thinking() {
    let (server, file) = (thinking_in_the_total(), tempfile::NamedTempFile::new().unwrap());
    chat(&recorded_channel(&server, json!({}), file.path(), Mode::Record), "a");
    let text = std::fs::read_to_string(&file).unwrap().replace(":493,", ":3,");
    std::fs::write(&file, &text).unwrap();
    assert!(Recording::read(file.path()).is_err());

    std::fs::write(&file, text.replace(r#""schema_version":2"#, r#""schema_version":1"#)).unwrap();
    let replay = recorded_channel(&server, json!({}), file.path(), Mode::Replay);
    assert_eq!(chat(&replay, "a"), "hi");
    assert_eq!(replay.drain().unwrap().calls[0].output_tokens, Some(3));
}

#[test]
fn an_answer_that_broke_off_costs_as_much_as_the_one_that_follows() {
    let half = ("200 OK", says("hi").1[..40].to_owned());
    let server = Server::replying([fails("503 Busy\r\nretry-after-ms: 1", ""), half, says("hi")]);
    let file = tempfile::NamedTempFile::new().unwrap();
    chat(&recorded_channel(&server, json!({}), file.path(), Mode::Record), "a");
    for (budget, spent) in
        [(json!({"calls": 2}), "2 of 2 calls"), (json!({"tokens": 11}), "20 of 11 tokens")]
    {
        let later = recorded_channel(&server, json!({"budget": budget}), file.path(), Mode::Resume);
        assert_eq!([chat(&later, "a"), chat(&later, "b")], ["hi", STOPPING]);
        assert!(later.drain().unwrap_err().cause().ends_with(spent));
    }
    assert_eq!(Recording::read(file.path()).unwrap().calls().count(), 1);
}

#[test]
fn retries_end_when_lost_answers_have_spent_the_budget() {
    let start = json!({"type": "message_start", "message": {"usage": {"input_tokens": 60, "output_tokens": 1}}});
    let cut_stream = ("200 OK", format!("event: message_start\ndata: {start}\n\n"));
    for (budget, spent) in
        [(json!({"calls": 2}), "2 of 2 calls"), (json!({"tokens": 100}), "122 of 100 tokens")]
    {
        let server = Server::replying([cut_stream.clone()]);
        let channel = client::channel(&server, json!({"budget": budget}));
        let body = json!({"model": "m", "stream": true});
        assert_eq!(receive(send(&channel, "POST /v1/messages", "", &body)), STOPPING);
        assert!(channel.drain().unwrap_err().cause().ends_with(spent));
        assert_eq!(server.requests().len(), 2);
    }
}

#[test]
fn an_attempt_that_timed_out_was_billed() {
    let (_test_is_over, wait) = mpsc::channel::<()>();
    let wait = Mutex::new(wait);
    let server = Server::new(move |_| says(&format!("{:?}", wait.lock().unwrap().recv())));
    let channel = client::channel(&server, json!({"budget": {"calls": 1}, "timeout_seconds": 1}));
    assert_eq!(chat(&channel, "a"), STOPPING);
    assert_eq!(channel.drain().unwrap_err().cause(), "the budget is spent: 1 of 1 calls");
}

#[test]
fn a_reply_over_the_limit_was_billed_and_is_not_asked_for_again() {
    let server = Server::new(|_| ("200 OK", " ".repeat((64 << 20) + 1)));
    let file = tempfile::NamedTempFile::new().unwrap();
    let stop = |keys| {
        let channel = recorded_channel(&server, keys, file.path(), Mode::Resume);
        assert_eq!(chat(&channel, "a"), STOPPING);
        channel.drain().unwrap_err().cause().to_owned()
    };
    assert!(stop(json!({})).ends_with("is over the limit of 64 MiB"));
    assert_eq!(stop(json!({"budget": {"calls": 1}})), "the budget is spent: 1 of 1 calls");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn output_that_the_server_could_not_parse_was_billed() {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
    let garbled = json!({"error": "error parsing tool call", "usage": usage}).to_string();
    for budget in [json!({"calls": 2}), json!({"tokens": 200})] {
        let server = Server::replying([("200 OK", garbled.clone())]);
        let channel = client::channel(&server, json!({"budget": budget}));
        assert_eq!(
            ["a", "b", "c"].map(|text| chat(&channel, text) == STOPPING),
            [false, false, true]
        );
    }
}

#[test]
fn a_recording_of_lost_attempts_alone_keeps_them() {
    let (server, file) =
        (Server::replying([("200 OK", "{".into())]), tempfile::NamedTempFile::new().unwrap());
    for version in [json!(null), json!("2")] {
        let keys = json!({"version": version, "budget": {"calls": 1}});
        assert_eq!(
            chat(&recorded_channel(&server, keys, file.path(), Mode::Resume), "a"),
            STOPPING
        );
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_run_that_spent_its_whole_budget_can_be_resumed_past_its_rejections() {
    let server = Server::replying([fails("400 Bad", "no"), says("hi")]);
    let file = tempfile::NamedTempFile::new().unwrap();
    for mode in [Mode::Record, Mode::Resume] {
        let channel = recorded_channel(&server, json!({"budget": {"calls": 1}}), file.path(), mode);
        assert_eq!([chat(&channel, "a"), chat(&channel, "b")], ["400 no", "hi"]);
    }
}
