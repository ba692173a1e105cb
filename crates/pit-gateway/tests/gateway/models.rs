//! Several models behind one gateway.

use std::path::Path;
use std::sync::Arc;

use pit_base::Result;
use pit_gateway::{Channel, Connection, Gateway, Mode};
use pit_test_support::model_server::{Server, read_message, says};
use serde_json::{Value, json};

use crate::client::{STOPPING, connection, post_chat, send, user};

fn open(models: &[(&Server, Value)], path: &Path, mode: Mode) -> Result<Arc<Channel>> {
    let connections = models.iter().enumerate().map(|(place, (server, keys))| Connection {
        config_key: format!("models[{place}]"),
        ..connection(server, keys.clone()).unwrap()
    });
    Ok(Channel::new(&Gateway::open(&Vec::from_iter(connections), path, mode, 2)?, "cell", 1))
}

fn ask(channel: &Arc<Channel>, model: &str) -> String {
    post_chat(channel, json!({"model": model, "messages": [user("Hello")]}))
}

#[test]
fn each_model_has_its_own_server_and_budget() {
    let [large, small] = ["large", "small"].map(|name| Server::replying([says(name)]));
    let models =
        [(&large, json!({"name": "a"})), (&small, json!({"name": "b", "budget": {"calls": 1}}))];
    let file = tempfile::NamedTempFile::new().unwrap();
    let channel = open(&models, file.path(), Mode::Record).unwrap();
    let said = ["a", "a", "b", "a", "b"].map(|model| ask(&channel, model));
    assert_eq!(said, ["large", "large", "small", "large", STOPPING]);
    assert!(channel.drain().unwrap_err().to_string().contains("raise `models[1].budget.calls`"));
}

#[test]
fn the_user_hears_once_of_a_model_that_is_not_declared() {
    let (server, file) = (Server::counting(), tempfile::NamedTempFile::new().unwrap());
    let models = ["a", "b"].map(|name| (&server, json!({"name": name})));
    let channel = open(&models, file.path(), Mode::Record).unwrap();
    for _ in 0..2 {
        assert!(ask(&channel, "c").ends_with("`model` must be a declared one: `a`, `b`"));
    }
    let [warning] = &channel.drain().unwrap().warnings[..] else { panic!("not one warning") };
    assert!(warning.contains("asks for the model `c`") && server.requests().is_empty());
}

#[test]
fn a_recording_can_gain_a_model_but_not_change_one() {
    let (server, file) = (Server::counting(), tempfile::NamedTempFile::new().unwrap());
    let with = |names: &[(&str, &str)], mode| {
        let models = names
            .iter()
            .map(|(name, version)| (&server, json!({"name": name, "version": version})));
        open(&Vec::from_iter(models), file.path(), mode)
    };
    assert_eq!(ask(&with(&[("a", "1")], Mode::Record).unwrap(), "a"), "0");
    for mode in [Mode::Resume, Mode::Replay] {
        let both = with(&[("b", "1"), ("a", "1")], mode).unwrap();
        assert_eq!([ask(&both, "a"), ask(&both, "b")], ["0", "1"]);
        let error = with(&[("a", "1"), ("b", "2")], mode).err().unwrap();
        assert_eq!(error.cause(), "this is a recording of another model: `b`, version `1`");
        assert!(with(&[("b", "1")], mode).is_err());
    }
}

#[test]
fn embeddings_are_counted_and_replayed() {
    let data = json!([{"object": "embedding", "index": 0, "embedding": [0.123456789, -1.0]}]);
    let answer =
        json!({"data": data, "usage": {"prompt_tokens": 4, "total_tokens": 4}}).to_string();
    let server = Server::replying([("200 OK", answer.clone())]);
    let file = tempfile::NamedTempFile::new().unwrap();
    for mode in [Mode::Record, Mode::Replay] {
        let channel =
            open(&[(&server, json!({"budget": {"tokens": 9}}))], file.path(), mode).unwrap();
        for input in [json!("text"), json!([[1, 2], [3]])] {
            let body = json!({"model": "m", "input": input, "encoding_format": "float"});
            assert_eq!(read_message(send(&channel, "POST /v1/embeddings", "", &body)).1, answer);
        }
        let call = channel.drain().unwrap().calls.remove(0);
        assert_eq!((call.input_tokens, call.output_tokens), (Some(4), Some(0)));
    }
    assert_eq!(server.requests().len(), 2);
}
