//! The line protocol of docs/agents.md: one JSON object a line, each way.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Request;

pub(crate) const MAX_LINE_BYTES: usize = 16 << 20;

pub(crate) fn request_line(id: u64, request: Request<'_>) -> String {
    match request {
        Request::Decide { prompt, facts } => {
            json!({"type": "decide", "id": id, "prompt": prompt, "facts": facts})
        }
        Request::Probe(question) => {
            json!({"type": "probe", "id": id, "prompt": question.text, "options": question.options})
        }
    }
    .to_string()
}

/// A line from the agent.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Message {
    Call {
        tool: String,
        #[serde(default = "no_arguments")]
        arguments: Value,
    },
    Definitions,
    Answer {
        id: u64,
        value: Value,
    },
    Error {
        id: u64,
        message: String,
        #[serde(default)]
        traceback: String,
        /// The agent did return, but something that JSON cannot hold.
        #[serde(default)]
        malformed: bool,
    },
    Unsupported {
        id: u64,
    },
}

fn no_arguments() -> Value {
    json!({})
}

impl Message {
    pub(crate) fn parse(line: &[u8]) -> Result<Self, String> {
        // serde would also take an array, as a tag and then the fields in order.
        if !line.trim_ascii_start().starts_with(b"{") {
            return Err("it is not a JSON object".into());
        }
        serde_json::from_slice(line).map_err(|error| error.to_string())
    }
}

/// Cuts bytes into lines as they come, and passes over blank ones.
#[derive(Default)]
pub(crate) struct Lines {
    bytes: Vec<u8>,
    start: usize,
    searched: usize,
}

#[derive(Debug, PartialEq)]
pub(crate) struct TooLong;

impl Lines {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.start);
        self.searched -= self.start;
        self.start = 0;
        self.bytes.extend_from_slice(bytes);
    }

    /// How many bytes wait to be taken.
    pub(crate) fn waiting(&self) -> usize {
        self.bytes.len() - self.start
    }

    /// Whether bytes have come since [`Self::take`] last found no line.
    pub(crate) fn has_unsearched(&self) -> bool {
        self.searched < self.bytes.len()
    }

    pub(crate) fn take(&mut self) -> Result<Option<&[u8]>, TooLong> {
        loop {
            let found = memchr::memchr(b'\n', &self.bytes[self.searched..]);
            self.searched = found.map_or(self.bytes.len(), |offset| self.searched + offset);
            let line = self.start..self.searched;
            if line.len() > MAX_LINE_BYTES {
                return Err(TooLong);
            }
            if found.is_none() {
                return Ok(None);
            }
            self.searched += 1;
            self.start = self.searched;
            if !self.bytes[line.clone()].trim_ascii().is_empty() {
                return Ok(Some(&self.bytes[line]));
            }
        }
    }
}

/// An agent's words as one short line that is the same in any folder and any process.
pub(crate) fn portable(text: &str, folders: &[&str]) -> String {
    const MAX_CHARS: usize = 300;
    static PLACES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?<before>^|[ '"(\[=])/(?:[^ '"/]+/)+|(?<at> at 0x)[0-9a-f]{6,}"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut text: String = text.chars().take(100 * MAX_CHARS).collect();
    // These may hold spaces, which the pattern cannot tell from the end of a path.
    for folder in folders.iter().filter(|folder| folder.len() > 1) {
        text = text.replace(&format!("{folder}/"), "/./").replace(&format!("'{folder}'"), "'.'");
    }
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    PLACES.replace_all(&line, "${before}${at}").chars().take(MAX_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::value::RawValue;

    use super::*;

    #[test]
    fn messages_lose_paths_and_addresses() {
        let text =
            "No such file: '/home/a b/run/x.txt'\n in /usr/lib/y.py, <Row at 0x7f00deadbeef>";
        assert_eq!(
            portable(text, &["/home/a b/run"]),
            "No such file: 'x.txt' in y.py, <Row at 0x>"
        );
        assert_eq!(portable("GET http://host/a/b 3/4", &[]), "GET http://host/a/b 3/4");
    }

    #[test]
    fn only_objects_of_the_protocol_are_messages() {
        let deep = format!(r#"{{"type":"answer","id":1,"value":{}}}"#, "[".repeat(100_000));
        for line in [
            r#"["answer",1,[]]"#,
            r#"{"type":"answer","id":1}"#,
            r#"{"type":"answer","id":1,"value":NaN}"#,
            r#"{"type":"answer","id":1,"value":[],"value":["a"]}"#,
            r#"{"type":"answer","id":1,"value":[]} {}"#,
            r#"{"type":1,"id":1,"value":[]}"#,
            &deep,
        ] {
            assert!(Message::parse(line.as_bytes()).is_err(), "{line:.60}");
        }
    }

    #[test]
    fn a_line_may_be_as_long_as_the_limit_and_no_longer() {
        let mut lines = Lines::default();
        lines.add(&vec![b'x'; MAX_LINE_BYTES]);
        assert_eq!(lines.take(), Ok(None));
        lines.add(b"x\n");
        assert_eq!(lines.take(), Err(TooLong));
    }

    const SAMPLES: &[&str] = &[
        r#"{"type":"call","tool":"pit_list","arguments":{"limit":5,"forms":["8-K"]}}"#,
        r#"{"type":"answer","id":1,"value":[{"row_key":"é\u00e9","weight":1e-3}]}"#,
        r#"{"type":"error","id":2,"message":"at '/a/b/c' <x at 0x7f00deadbeef>","traceback":""}"#,
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn lines_do_not_depend_on_how_bytes_arrive(chunks in prop::collection::vec("[ab \r\n]{0,9}", 0..20)) {
            let (mut lines, mut taken) = (Lines::default(), Vec::new());
            for chunk in &chunks {
                lines.add(chunk.as_bytes());
                while let Some(line) = lines.take().unwrap() {
                    taken.push(String::from_utf8(line.to_vec()).unwrap());
                }
            }
            let whole = chunks.concat();
            let ended = whole.rsplit_once('\n').map_or("", |(ended, _)| ended);
            let expected: Vec<_> = ended.split('\n').filter(|line| !line.trim().is_empty()).collect();
            prop_assert_eq!(taken, expected);
        }
    }

    #[test]
    fn fuzzed_lines_are_messages_or_give_one_short_cause() {
        let pieces =
            [r#""type":"#, r#""id":"#, "{", "}", "[", "]", r"\ud800", "1e999", "null", " /a/"];
        for mut random in pit_test_support::cases("protocol", 2000) {
            let sample = *random.choose(SAMPLES);
            let mut lines = Lines::default();
            lines.add(&pit_test_support::mutate(&mut random, sample, &pieces));
            lines.add(b"\n");
            while let Some(line) = lines.take().unwrap() {
                let parsed = Message::parse(line);
                assert!(parsed.is_err() || serde_json::from_slice::<&RawValue>(line).is_ok());
                if let Err(text) | Ok(Message::Error { message: text, .. }) = parsed {
                    let shown = portable(&text, &[]);
                    assert!(shown.chars().count() <= 300 && !shown.contains(char::is_control));
                }
            }
        }
    }
}
