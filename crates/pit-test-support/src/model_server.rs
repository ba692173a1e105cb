//! A scripted provider on loopback.
#![expect(clippy::unwrap_used, reason = "this is test code")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// A status line's code with any headers after it, and a body.
pub type Reply = (&'static str, String);

pub struct Server {
    pub endpoint: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Server {
    pub fn new(script: impl Fn(usize) -> Reply + Send + Sync + 'static) -> Self {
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
    pub fn counting() -> Self {
        Self::new(|number| says(&number.to_string()))
    }

    /// Gives these replies in turn, and the last one from then on.
    pub fn replying(replies: impl Into<Vec<Reply>>) -> Self {
        let replies = replies.into();
        Self::new(move |number| replies[number.min(replies.len() - 1)].clone())
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }
}

/// A chat completion of 7 and 3 tokens.
pub fn completion(message: Value) -> Reply {
    let usage = json!({"prompt_tokens": 7, "completion_tokens": 3});
    (
        "200 OK",
        json!({"model": "m-1", "choices": [{"message": message}], "usage": usage}).to_string(),
    )
}

pub fn says(text: &str) -> Reply {
    completion(json!({"role": "assistant", "content": text}))
}

pub fn fails(head: &'static str, message: &str) -> Reply {
    (head, json!({"error": {"message": message}}).to_string())
}

pub fn read_message(connection: impl Read) -> (String, String) {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> =
        (&mut reader).lines().map(Result::unwrap).take_while(|l| !l.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    (head[0].clone(), std::io::read_to_string(reader.take(length.parse().unwrap())).unwrap())
}
