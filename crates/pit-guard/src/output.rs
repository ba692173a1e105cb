//! What an agent prints: passed on to our stderr up to a point, with the end kept for diagnostics.

use std::io::{self, Write};

const SHOWN_BYTES: usize = 256 << 10;
const KEPT_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(crate) struct Output {
    shown: usize,
    tail: Vec<u8>,
    pub(crate) bytes_in_request: usize,
}

impl Output {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.bytes_in_request += bytes.len();
        self.tail.extend_from_slice(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
        if self.shown < SHOWN_BYTES {
            self.shown += bytes.len();
            let note = "\n[the rest of this cell's output is not shown]\n";
            let note = if self.shown < SHOWN_BYTES { "" } else { note };
            // A closed stderr is no reason to stop a run.
            let _ = io::stderr().write_all(&[bytes, note.as_bytes()].concat());
        }
    }

    /// Starts the count and the kept end afresh.
    pub(crate) fn begin_request(&mut self) {
        self.bytes_in_request = 0;
        self.tail.clear();
    }

    pub(crate) fn tail(&self) -> String {
        String::from_utf8_lossy(&self.tail).into_owned()
    }
}
