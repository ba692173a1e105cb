//! What an agent prints. The start is relayed to stderr, and the end is kept to explain a failure.

use pit_base::terminal;

const SHOWN_BYTES: usize = 256 << 10;
const KEPT_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(crate) struct Output {
    shown: usize,
    /// The first bytes of a character whose others have yet to come.
    unfinished: Vec<u8>,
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
            terminal::relay(&(self.whole_characters(bytes) + note));
        }
    }

    fn whole_characters(&mut self, bytes: &[u8]) -> String {
        let mut bytes = [&self.unfinished, bytes].concat();
        let rest = bytes.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let may_go_on = str::from_utf8(rest).is_err_and(|error| error.error_len().is_none());
        self.unfinished = bytes.split_off(bytes.len() - if may_go_on { rest.len() } else { 0 });
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Resets the byte count and the kept tail for a new request.
    pub(crate) fn begin_request(&mut self) {
        self.bytes_in_request = 0;
        self.tail.clear();
    }

    pub(crate) fn tail(&self) -> String {
        String::from_utf8_lossy(&self.tail).into_owned()
    }
}
