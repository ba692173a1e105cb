//! Retries, refusals, budgets and reasons to stop.

use std::sync::{Arc, Barrier};

use pit_guard::ModelChannel;
use pit_test_support::model_server::{Server, completion, fails, says};
use serde_json::json;

use crate::client::{self, STOPPING, chat, receive, send, send_chat};

const BUSY: &str = "429 Busy\r\nretry-after-ms: 1";

#[test]
fn retries_leave_no_mark() {
    let half = ("200 OK", says("hi").1[..40].to_owned());
    let down = fails("500 Oops\r\nretry-after-ms: 1", "oops");
    let troubled = Server::replying([half, fails(BUSY, "slow down"), down, says("hi")]);
    let [first, second] = [&troubled, &Server::replying([says("hi")])].map(|server| {
        let channel = client::channel(server, json!({}));
        assert_eq!(chat(&channel, "hello"), "hi");
        channel.drain().unwrap()
    });
    assert_eq!(first, second);
    assert_eq!((first.calls.len(), troubled.requests().len()), (1, 4));
}

#[test]
fn a_wait_that_the_server_asks_for_is_kept_and_counted() {
    let server = Server::replying([fails("429 Busy\r\nretry-after: 0.4", ""), says("hi")]);
    let channel = client::channel(&server, json!({}));
    chat(&channel, "hello");
    assert!(channel.time_waited().as_millis() >= 400);
}

#[test]
fn trouble_that_will_not_pass_stops_the_run() {
    for (reply, attempts, cause) in [
        (fails(BUSY, "slow down"), 3, "failed 3 times: 429: slow down"),
        (fails("429 Busy\r\nretry-after: 86400", "daily limit"), 1, "asks to wait 86400 s"),
        (fails(BUSY, "insufficient_quota"), 1, "see to the account"),
        (fails("400 Bad", "Your credit balance is too low"), 1, "see to the account"),
        (fails("401 No", "sk-ab***yz is wrong"), 1, "401: it does not accept the key\n"),
        (fails("404 No", "no such model"), 1, "404: no such model"),
        (fails("307 Moved\r\nlocation: /elsewhere", ""), 1, "never followed"),
    ] {
        let server = Server::replying([reply]);
        let channel = client::channel(&server, json!({"retries": 2}));
        assert_eq!([chat(&channel, "hello"), chat(&channel, "again")], [STOPPING; 2]);
        let error = channel.drain().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(server.requests().len(), attempts, "{error}");
    }
}

#[test]
fn a_refused_request_never_reaches_the_provider() {
    let server = Server::counting();
    let channel = client::channel(&server, json!({}));
    let status = |start, body| receive(send(&channel, start, "", &body))[..3].to_owned();
    let search = json!({"model": "m", "web_search_options": {}});
    assert_eq!(status("POST /v1/chat/completions", search), "403");
    assert_eq!(status("POST /v1/conversations", json!({})), "403");
    assert_eq!(status("POST /v1/batches", json!({"model": "m"})), "400");
    assert_eq!(status("POST /v1/chat/completions", json!({"model": "other"})), "400");
    let activity = channel.drain().unwrap();
    let targets: Vec<_> = activity.egress.iter().map(|egress| &egress.target).collect();
    assert_eq!(targets, ["field web_search_options", "path /v1/conversations"]);
    assert!(activity.calls.is_empty() && server.requests().is_empty());
}

#[test]
fn an_answer_that_shows_a_search_is_withheld() {
    let cited = json!({"content": "It rose.", "annotations": [{"type": "url_citation"}]});
    let server = Server::replying([completion(cited)]);
    let channel = client::channel(&server, json!({}));
    assert!(chat(&channel, "Will it rise?").starts_with("403"));
    assert_eq!(channel.drain().unwrap().egress[0].target, "response with url_citation");
}

#[test]
fn the_order_of_calls_made_at_once_does_not_matter() {
    let server = Server::replying([says("hi")]);
    let [forward, backward] = [["a", "b", "a"], ["b", "a", "a"]].map(|texts| {
        let channel = client::channel(&server, json!({}));
        assert_eq!(texts.map(|text| send_chat(&channel, "", text)).map(receive), ["hi"; 3]);
        channel.drain().unwrap()
    });
    assert_eq!(forward, backward);
    assert_eq!(forward.calls.iter().map(|call| call.occurrence).sum::<u32>(), 1);
}

#[test]
fn a_clients_own_retry_joins_the_call_that_it_gave_up_on() {
    let meeting = Arc::new(Barrier::new(2));
    let in_server = Arc::clone(&meeting);
    let server = Server::new(move |_| {
        in_server.wait();
        in_server.wait();
        says("late")
    });
    let channel = client::channel(&server, json!({}));
    let first = send_chat(&channel, "x-stainless-retry-count: 0\r\n", "hello");
    meeting.wait();
    drop(first);
    let second = send_chat(&channel, "x-stainless-retry-count: 1\r\n", "hello");
    meeting.wait();
    assert_eq!(receive(second), "late");
    assert_eq!((channel.drain().unwrap().calls.len(), server.requests().len()), (1, 1));
}
