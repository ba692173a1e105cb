//! A gateway to a scripted server, and an agent's end of a channel.

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::thread;

use pit_base::Result;
use pit_gateway::{Api, Channel, Connection, Endpoint, Gateway, Mode};
use pit_guard::ModelChannel;
use pit_test_support::model_server::{Server, read_message};
use serde_json::{Value, json};

pub(crate) const STOPPING: &str = "503 pit-harness: the run is stopping";

/// A gateway with the `name`, `api_key_env`, `version`, `budget`, `retries` and `timeout_seconds` that `keys` gives.
pub(crate) fn open(server: &Server, keys: Value, path: &Path, mode: Mode) -> Result<Gateway> {
    Gateway::open(&[connection(server, keys)?], path, mode, 2)
}

pub(crate) fn connection(server: &Server, keys: Value) -> Result<Connection> {
    Ok(Connection {
        config_key: "model".into(),
        model: keys["name"].as_str().unwrap_or("m").into(),
        version: keys["version"].as_str().map(Into::into),
        endpoint: Endpoint::parse(&server.endpoint, false)?,
        api: Api::Openai,
        api_key_env: keys["api_key_env"].as_str().map(Into::into),
        budget: serde_json::from_value(keys["budget"].clone()).unwrap_or_default(),
        retries: keys["retries"].as_u64().unwrap_or(10) as u32,
        timeout_seconds: keys["timeout_seconds"].as_u64().unwrap_or(600) as u32,
    })
}

pub(crate) fn recorded_channel(
    server: &Server,
    keys: Value,
    path: &Path,
    mode: Mode,
) -> Arc<Channel> {
    Channel::new(&open(server, keys, path, mode).unwrap(), "cell", 0)
}

/// A channel whose recording is thrown away.
pub(crate) fn channel(server: &Server, keys: Value) -> Arc<Channel> {
    recorded_channel(server, keys, tempfile::NamedTempFile::new().unwrap().path(), Mode::Record)
}

/// Sends a request as an agent would, and gives the agent's end of the connection.
pub(crate) fn send(channel: &Arc<Channel>, start: &str, headers: &str, body: &Value) -> UnixStream {
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    let (channel, body) = (Arc::clone(channel), body.to_string());
    thread::spawn(move || channel.serve(theirs));
    write!(ours, "{start} HTTP/1.1\r\n{headers}content-length: {}\r\n\r\n{body}", body.len())
        .unwrap();
    ours
}

pub(crate) fn user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

pub(crate) fn post_chat(channel: &Arc<Channel>, body: Value) -> String {
    receive(send(channel, "POST /v1/chat/completions", "", &body))
}

pub(crate) fn send_chat(channel: &Arc<Channel>, headers: &str, text: &str) -> UnixStream {
    let body = json!({"model": "m", "messages": [user(text)]});
    send(channel, "POST /v1/chat/completions", headers, &body)
}

/// The model's words, or else the status and the error's message.
pub(crate) fn receive(connection: UnixStream) -> String {
    let (start, body) = read_message(connection);
    let body: Value = serde_json::from_str(&body).unwrap();
    match body["choices"][0]["message"]["content"].as_str() {
        Some(text) => text.to_owned(),
        None => format!("{} {}", &start[9..12], body["error"]["message"].as_str().unwrap()),
    }
}

pub(crate) fn chat(channel: &Arc<Channel>, text: &str) -> String {
    receive(send_chat(channel, "", text))
}
