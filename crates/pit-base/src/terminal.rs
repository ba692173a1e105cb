//! The one way to stdout and stderr. No text that takes it can steer a terminal, and no stream that
//! is closed or full can stop the work.

#![expect(clippy::disallowed_methods, reason = "this is the way that the lint points to")]

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::fs::{Mode, OFlags};

use crate::{Error, Result};

static STDOUT_FAULT: Mutex<Option<io::Error>> = Mutex::new(None);
static HAS_STDERR: AtomicBool = AtomicBool::new(true);

/// The controls of C0 and C1, and what breaks a line or turns the text around it.
fn steers(c: char) -> bool {
    let is_of_direction = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{2028}' | '\u{2029}')
        || is_of_direction
}

/// Text with a space for each character that could steer a terminal. Its lines and tabs stay.
///
/// ```
/// assert_eq!(pit_base::terminal::printable("a\x1b[2J\u{9b}b\u{202e}\n\tü"), "a [2J b \n\tü");
/// ```
pub fn printable(text: &str) -> String {
    text.replace(steers, " ")
}

/// [`printable`] text on one line, for a name within a sentence or a table.
pub fn one_line(text: &str) -> String {
    text.replace(|c| steers(c) || matches!(c, '\n' | '\t'), " ")
}

/// Prints a line of data on stdout. If that fails, [`check_stdout`] will say so.
pub fn say(line: impl Display) {
    let line = printable(&format!("{line}\n"));
    match io::stdout().write_all(line.as_bytes()) {
        // A reader that has gone, as `head` does, wanted no more.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            STDOUT_FAULT.lock().expect("nothing panics under this lock").get_or_insert(error);
        }
        _ => {}
    }
}

/// Like [`say`], but JSON can escape any character, and so keeps its values.
pub fn say_json(json: &str) {
    let escaped = |c| if steers(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    say(json.chars().map(escaped).collect::<String>());
}

/// Fails if some data has been lost on its way to stdout since the last check.
pub fn check_stdout() -> Result<()> {
    let fault = STDOUT_FAULT.lock().expect("nothing panics under this lock").take();
    fault.map_or(Ok(()), |error| Err(Error::cannot_write("standard output", &error)))
}

/// Prints a line on stderr: a note, a warning or an error.
pub fn tell(line: impl Display) {
    relay(&format!("{line}\n"));
}

/// Passes on to stderr what another program has printed, which need not be whole lines.
pub fn relay(text: &str) {
    if HAS_STDERR.load(Relaxed) {
        // There is nowhere to report that this failed.
        let _ = io::stderr().write_all(printable(text).as_bytes());
    }
}

/// Opens `/dev/null` in place of each standard stream that is closed. Otherwise the next file to be
/// opened would take its descriptor, and get what is printed. Rust does this for its own programs,
/// and Python does not.
pub fn fill_closed_streams() {
    const STDERR: i32 = 2;
    while let Ok(null) = rustix::fs::open("/dev/null", OFlags::RDWR, Mode::empty())
        && null.as_raw_fd() <= STDERR
    {
        let _stays_open = null.into_raw_fd();
    }
}

/// For a host that began with no stderr, and may since have opened a file of its own in that place.
pub fn forgo_stderr() {
    HAS_STDERR.store(false, Relaxed);
}
