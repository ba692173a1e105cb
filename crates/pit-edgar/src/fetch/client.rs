//! Requests at SEC's pace, and what each kind of reply means.

use std::io::Read;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pit_base::{Error, Result};

use crate::Progress;
use crate::source::{self, Kind};

/// Eight requests a second, under SEC's limit of ten.
const SPACING: Duration = Duration::from_millis(125);
/// How often a request is made again after a fault, and after waiting out a block.
const RETRIES: u32 = 5;
const WAITS: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// Enough requests under way to keep to the rate when each takes half a second.
pub(super) const CONNECTIONS: usize = 4;

pub(super) const GO_ON: &str = "run the same command again, which keeps what it has";

pub(super) struct Client<'a> {
    agent: ureq::Agent,
    base_url: String,
    throttle_wait: Duration,
    pace: Mutex<Pace>,
    progress: &'a dyn Progress,
}

/// What all threads share, since SEC counts their requests together.
struct Pace {
    next_request: Instant,
    /// When the latest block was seen, and how many have followed one another.
    blocked_at: Option<Instant>,
    blocks: u32,
}

impl Pace {
    fn check_not_blocked(&self) -> Result<()> {
        if self.blocks <= WAITS {
            return Ok(());
        }
        Err(Error::failed_check(format!("SEC still refuses after {WAITS} waits")).hint(format!(
            "check that --user-agent is a real name and address, and that nothing else on your \
             network is calling SEC; then {GO_ON}"
        )))
    }
}

enum Reply {
    /// `framed` when the server said where the body ends, so that a cut would have shown.
    Body {
        bytes: Vec<u8>,
        framed: bool,
    },
    Absent,
    Throttled {
        retry_after: Duration,
    },
}

impl<'a> Client<'a> {
    pub(super) fn new(
        base_url: &str,
        user_agent: &str,
        throttle_wait: Duration,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));
        let config = ureq::Agent::config_builder()
            .tls_config(pit_tls::settings_for(base_url)?)
            .user_agent(user_agent)
            .http_status_as_error(false)
            .timeout_connect(PATIENCE)
            .timeout_per_read(PATIENCE)
            .timeout_per_write(PATIENCE)
            .max_idle_connections_per_host(CONNECTIONS)
            .build();
        Ok(Self {
            agent: config.new_agent(),
            base_url: base_url.trim_end_matches('/').to_owned(),
            throttle_wait,
            pace: Mutex::new(Pace { next_request: Instant::now(), blocked_at: None, blocks: 0 }),
            progress,
        })
    }

    /// The body at `path` once it passes `check`, or `None` if the server has no such file.
    pub(super) fn get(
        &self,
        path: &str,
        check: impl Fn(Kind, &str) -> Result<()>,
    ) -> Result<Option<Vec<u8>>> {
        let url = format!("{}/{path}", self.base_url);
        let (mut faults, mut unconfirmed) = (0, None);
        loop {
            let sent_at = self.take_turn()?;
            let fault = match self.request(&url) {
                Ok(Reply::Throttled { retry_after }) => {
                    self.hold_off(sent_at, retry_after);
                    continue;
                }
                Ok(Reply::Absent) => {
                    self.note_served(sent_at);
                    return Ok(None);
                }
                Ok(Reply::Body { bytes, framed }) => {
                    self.note_served(sent_at);
                    let text = source::decode(&bytes);
                    let kind = Kind::of(&text);
                    match check(kind, &text) {
                        Err(_) if kind == Kind::ErrorReply => source::error_reply(&text),
                        Err(error) => error,
                        // An index has no closing line: cut between two lines, it would pass.
                        Ok(()) if framed || kind != Kind::Index => return Ok(Some(bytes)),
                        Ok(()) => match unconfirmed.replace(bytes.clone()) {
                            None => continue,
                            Some(earlier) if earlier == bytes => return Ok(Some(bytes)),
                            Some(_) => Error::new("two downloads of this index differ"),
                        },
                    }
                }
                Err(error) => error,
            };
            if faults == RETRIES {
                return Err(Error::failed_check(format!("{url}: {}", fault.cause())).hint(GO_ON));
            }
            // From one second to sixteen, unless the user has changed the wait.
            sleep(self.throttle_wait / 600 * (1 << faults));
            faults += 1;
        }
    }

    /// Fails once SEC has kept refusing for so long that no more requests are made.
    pub(super) fn check_not_blocked(&self) -> Result<()> {
        self.pace().check_not_blocked()
    }

    fn request(&self, url: &str) -> Result<Reply> {
        let mut response =
            self.agent.get(url).call().map_err(|error| Error::new(error.to_string()))?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let framed = header("content-length").or(header("transfer-encoding")).is_some();
        let seconds = header("retry-after").and_then(|seconds| seconds.parse().ok());
        let retry_after = Duration::from_secs(seconds.unwrap_or(0)).min(LONGEST_WAIT);
        let status = response.status().as_u16();
        let bytes = unpacked(response.body_mut().as_reader())?;
        let head = source::decode(&bytes[..bytes.len().min(1 << 14)]);
        let says = |phrases: [&str; 2]| phrases.iter().any(|phrase| head.contains(phrase));
        let is_throttle_page = Kind::of(&head) == Kind::ErrorReply
            && says(["Request Rate Threshold Exceeded", "Undeclared Automated Tool"]);
        Ok(match status {
            _ if is_throttle_page => Reply::Throttled { retry_after },
            200 => Reply::Body { bytes, framed },
            403 if says(["<Code>AccessDenied<", "<Code>NoSuchKey<"]) => Reply::Absent,
            404 => Reply::Absent,
            403 | 429 => Reply::Throttled { retry_after },
            _ => return Err(Error::new(format!("the server answered {}", response.status()))),
        })
    }

    /// Waits until a request may be made, and gives that moment.
    fn take_turn(&self) -> Result<Instant> {
        loop {
            let (mut pace, now) = (self.pace(), Instant::now());
            pace.check_not_blocked()?;
            if now >= pace.next_request {
                pace.next_request = now + SPACING;
                return Ok(now);
            }
            let wait = pace.next_request - now;
            drop(pace);
            sleep(wait);
        }
    }

    /// Stops every thread, since a request during a block prolongs it.
    fn hold_off(&self, sent_at: Instant, retry_after: Duration) {
        let (mut pace, now) = (self.pace(), Instant::now());
        let wait = self.throttle_wait.max(retry_after);
        // Requests that were under way together have met one block, not several.
        if pace.blocked_at.is_none_or(|blocked_at| blocked_at < sent_at) {
            (pace.blocked_at, pace.blocks) = (Some(now), pace.blocks + 1);
            if pace.blocks <= WAITS {
                self.progress.warn(&format!(
                    "SEC is throttling this address; waiting {} s, as asking sooner prolongs it",
                    wait.as_secs_f64()
                ));
            }
        }
        pace.next_request = pace.next_request.max(now + wait);
    }

    fn note_served(&self, sent_at: Instant) {
        let mut pace = self.pace();
        if pace.blocked_at.is_none_or(|blocked_at| blocked_at < sent_at) {
            pace.blocks = 0;
        }
    }

    fn pace(&self) -> MutexGuard<'_, Pace> {
        self.pace.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Some daily indexes are kept gzipped on the server.
fn unpacked(body: impl Read) -> Result<Vec<u8>> {
    let bytes = source::read_all(body, 0)?;
    source::read_all(pit_input::gzip::unpacked(&bytes[..])?, bytes.len())
}
