//! A scripted provider, and an agent's end of a channel.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};
use std::thread;

use pit_gateway::{Channel, Gateway, Mode, ModelSettings};
use pit_guard::ModelChannel;
use serde_json::{Value, json};

/// A status line's code with any headers after it, and a body.
pub(crate) type Reply = (&'static str, String);

pub(crate) struct Server {
    endpoint: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Server {
    /// Answers each request with `script(its number)`.
    pub(crate) fn new(script: impl Fn(usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Value>>>::default();
        let (seen, script) = (Arc::clone(&requests), Arc::new(script));
        thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                let (seen, script) = (Arc::clone(&seen), Arc::clone(&script));
                thread::spawn(move || {
                    let body = read_message(&connection).1;
                    let mut seen = seen.lock().unwrap();
                    seen.push(serde_json::from_str(&body).unwrap());
                    let number = seen.len() - 1;
                    drop(seen);
                    let (head, body) = script(number);
                    write!(connection, "HTTP/1.1 {head}\r\nconnection: close\r\n\r\n{body}").ok();
                });
            }
        });
        Self { endpoint, requests }
    }

    /// Answers the first request with "0", the next with "1", and so on.
    pub(crate) fn counting() -> Self {
        Self::new(|number| says(&number.to_string()))
    }

    /// Gives these replies in turn, and the last one from then on.
    pub(crate) fn replying(replies: impl Into<Vec<Reply>>) -> Self {
        let replies = replies.into();
        Self::new(move |number| replies[number.min(replies.len() - 1)].clone())
    }

    pub(crate) fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn settings(&self, mut more: Value) -> ModelSettings {
        more["endpoint"] = json!(self.endpoint);
        more.as_object_mut().unwrap().entry("name").or_insert("m".into());
        serde_json::from_value(more).unwrap()
    }

    pub(crate) fn channel(&self, settings: Value, mode: Mode) -> Arc<Channel> {
        Gateway::open(&self.settings(settings), mode).unwrap().channel("cell", 0)
    }
}

/// A chat completion of 7 and 3 tokens.
pub(crate) fn completion(message: Value) -> Reply {
    let usage = json!({"prompt_tokens": 7, "completion_tokens": 3});
    (
        "200 OK",
        json!({"model": "m-1", "choices": [{"message": message}], "usage": usage}).to_string(),
    )
}

pub(crate) fn says(text: &str) -> Reply {
    completion(json!({"role": "assistant", "content": text}))
}

pub(crate) fn fails(head: &'static str, message: &str) -> Reply {
    (head, json!({"error": {"message": message}}).to_string())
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

pub(crate) fn send_chat(channel: &Arc<Channel>, headers: &str, text: &str) -> UnixStream {
    let body = json!({"model": "m", "messages": [{"role": "user", "content": text}]});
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

fn read_message(connection: impl Read) -> (String, String) {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> =
        (&mut reader).lines().map(Result::unwrap).take_while(|l| !l.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    (head[0].clone(), std::io::read_to_string(reader.take(length.parse().unwrap())).unwrap())
}
