//! A server that cuts prompts in silence.

use pit_gateway::Mode;
use pit_test_support::model_server::{Reply, Server, says};
use serde_json::{Value, json};

use crate::client::{self, STOPPING, chat, post_chat, recorded_channel, user};

fn having_read(tokens: u64) -> Reply {
    let mut answer: Value = says("hi").1.parse().unwrap();
    (answer["system_fingerprint"], answer["usage"]["prompt_tokens"]) =
        ("fp_ollama".into(), tokens.into());
    ("200 OK", answer.to_string())
}

fn words(count: usize) -> String {
    "profit ".repeat(count)
}

#[test]
fn a_cut_prompt_stops_the_run_and_is_asked_again_on_resume() {
    let server = Server::replying([having_read(2050), having_read(5010)]);
    let file = tempfile::NamedTempFile::new().unwrap();
    let first = recorded_channel(&server, json!({}), file.path(), Mode::Record);
    assert_eq!(chat(&first, &words(5000)), STOPPING);
    let error = first.drain().unwrap_err().to_string();
    assert!(
        error.contains("read 2050 tokens of at least 4750")
            && error.contains("OLLAMA_CONTEXT_LENGTH")
    );
    assert_eq!(
        chat(&recorded_channel(&server, json!({}), file.path(), Mode::Resume), &words(5000)),
        "hi"
    );
    assert_eq!(server.requests().len(), 2);
}

/// Tools take 2,000 tokens that no count of words shows. To fit 4,096, the question is dropped.
#[test]
fn a_dropped_message_shows_against_the_count_of_the_turn_before() {
    for (second_count, reasoning, outcome) in
        [(4530, Value::Null, "hi"), (4020, Value::Null, STOPPING), (4020, json!("Hm."), STOPPING)]
    {
        let server = Server::replying([having_read(2510), having_read(second_count)]);
        let channel = client::channel(&server, json!({}));
        let mut messages = vec![user(&words(500))];
        assert_eq!(post_chat(&channel, json!({"model": "m", "messages": messages})), "hi");
        messages.push(json!({"role": "assistant", "content": "hi", "reasoning": reasoning}));
        messages.push(json!({"role": "tool", "content": words(2000)}));
        assert_eq!(post_chat(&channel, json!({"model": "m", "messages": messages})), outcome);
    }
}

#[test]
fn a_count_too_large_to_add_to_is_no_cut() {
    let server = Server::replying([having_read(u64::MAX)]);
    let (channel, mut messages) = (client::channel(&server, json!({})), Vec::new());
    for _ in 0..2 {
        messages.push(user(&words(100)));
        assert_eq!(post_chat(&channel, json!({"model": "m", "messages": messages})), "hi");
    }
}

#[test]
fn reasoning_that_a_template_drops_is_no_cut() {
    let server = Server::replying([110, 3120, 130].map(having_read));
    let (channel, mut messages) = (client::channel(&server, json!({})), Vec::new());
    let thought = json!({"role": "assistant", "content": "", "reasoning": words(3000)});
    for message in [user(&words(100)), thought, user("Again.")] {
        messages.push(message);
        assert_eq!(post_chat(&channel, json!({"model": "m", "messages": messages})), "hi");
    }
}

#[test]
fn a_models_plain_words_are_no_reasoning() {
    let server = Server::replying([50, 4000, 100].map(having_read));
    let (channel, mut messages) = (client::channel(&server, json!({})), Vec::new());
    let said = [(); 3].map(|()| {
        messages.push(user("Go on."));
        let said = post_chat(&channel, json!({"model": "m", "messages": messages}));
        messages.push(json!({"role": "assistant", "content": "I think that reasoning holds."}));
        said
    });
    assert_eq!(said, ["hi", "hi", STOPPING]);
}
