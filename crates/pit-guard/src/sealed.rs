//! The public side of a guarded process: it exchanges lines, and enforces the limits on time and
//! size.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pit_base::{Error, Result, interrupt};

use crate::launch::Launch;
use crate::lines::{MAX_LINE_BYTES, TooLong};
use crate::portable::portable;
use crate::process::Process;
use crate::{Egress, ModelChannel};

/// After its last request a process may take this long to exit.
const EXIT_TIME: Duration = Duration::from_secs(5);
const MAX_PRINTED_BYTES: usize = 64 << 20;
const MAX_UNREAD_BYTES: usize = 256 << 20;
const MAX_ATTEMPTS: usize = 1000;

/// One running agent. Dropping it kills every process that the agent has.
pub struct Sealed<'a> {
    launch: &'a Launch,
    process: Process,
    time_limit: Duration,
    /// When the request began, moved later by the time that the harness spent answering tool calls.
    started: Instant,
    waited_on_model_before: Duration,
}

/// Why a process will send no more lines. Each variant holds the message for the user.
pub enum Breach {
    Attempts(String),
    /// It sent, printed or left unread too much.
    Size(String),
    Time(String),
    Exit(String),
}

impl<'a> Sealed<'a> {
    pub(crate) fn start(launch: &'a Launch, model: Option<Arc<dyn ModelChannel>>) -> Result<Self> {
        launch.unchanged.check()?;
        let process = Process::start(launch, model).map_err(|error| {
            Error::new(format!("cannot start the agent `{}`: {error}", launch.program.name))
        })?;
        let (time_limit, waited_on_model_before) = Default::default();
        Ok(Self { launch, process, time_limit, started: Instant::now(), waited_on_model_before })
    }

    pub fn begin_request(&mut self, time_limit: Duration) {
        self.process.output.begin_request();
        self.waited_on_model_before = self.process.time_waited_on_model();
        (self.started, self.time_limit) = (Instant::now(), time_limit);
    }

    /// Lets `work` send lines. The time that it takes does not count against the agent.
    pub fn send<T>(&mut self, work: impl FnOnce(&mut dyn FnMut(&str)) -> T) -> T {
        let began = Instant::now();
        let outcome = work(&mut |line| self.process.send(line));
        self.started += began.elapsed();
        outcome
    }

    /// Waits for the next line, and gives what `read` makes of it.
    pub fn receive<T>(&mut self, read: fn(&[u8]) -> T) -> Result<Result<T, Breach>> {
        let (mut breach, mut was_quiet) = (self.breach()?, false);
        loop {
            if let Some(breach) = breach {
                return Ok(Err(breach));
            }
            interrupt::check()?;
            breach = match self.process.lines.take() {
                Ok(Some(line)) => return Ok(Ok(read(line))),
                Ok(None) => self.breach()?,
                Err(TooLong) => {
                    Some(Breach::Size(format!("sent a line of over {} MiB", MAX_LINE_BYTES >> 20)))
                }
            };
            if breach.is_none() && was_quiet {
                breach = self.process.exit_status()?.map(describe).map(Breach::Exit);
            }
            if breach.is_none() && !self.process.lines.has_unsearched() {
                self.process.attend()?;
                was_quiet = true;
            }
        }
    }

    /// The limit that the agent has passed in this request, if any.
    fn breach(&mut self) -> Result<Option<Breach>> {
        let (process, elapsed) = (&mut self.process, self.started.elapsed());
        let waited = || process.time_waited_on_model().saturating_sub(self.waited_on_model_before);
        Ok(Some(if process.attempt_count() > MAX_ATTEMPTS {
            Breach::Attempts(format!("made over {MAX_ATTEMPTS} attempts on the network"))
        } else if process.output.bytes_in_request > MAX_PRINTED_BYTES {
            Breach::Size(format!("printed over {} MiB", MAX_PRINTED_BYTES >> 20))
        } else if process.unsent_bytes() > MAX_UNREAD_BYTES {
            Breach::Size(format!("left over {} MiB unread", MAX_UNREAD_BYTES >> 20))
        } else if elapsed > self.time_limit && elapsed - self.time_limit > waited() {
            process.ask_for_traceback()?;
            Breach::Time(format!("gave no answer within {} s", self.time_limit.as_secs_f64()))
        } else {
            return Ok(None);
        }))
    }

    /// Kills the agent. Its last attempts and output can still be read.
    pub fn kill(&mut self) {
        self.process.kill();
    }

    /// Lets the agent exit by itself, and gives its last attempts on the network.
    pub fn finish(mut self) -> Result<Vec<Egress>> {
        self.process.close_requests();
        let started = Instant::now();
        while !self.process.has_exited()? && started.elapsed() < EXIT_TIME {
            interrupt::check()?;
            self.process.attend()?;
        }
        self.kill();
        self.launch.unchanged.check()?;
        Ok(self.take_attempts())
    }

    /// The attempts on the network since they were last taken.
    pub fn take_attempts(&mut self) -> Vec<Egress> {
        let mut attempts = std::mem::take(self.process.attempts());
        attempts.truncate(MAX_ATTEMPTS);
        for Egress { operation, target, call_site } in &mut attempts {
            for text in [operation, target].into_iter().chain(call_site) {
                *text = self.portable(text);
            }
        }
        // Threads and child processes may get there in any order.
        attempts.sort();
        attempts
    }

    /// Shortens an agent's message to one line that is the same on any machine.
    pub fn portable(&self, text: &str) -> String {
        let folders = [&self.process.scratch.home, &self.launch.working_folder];
        portable(text, &folders.map(|folder| folder.to_str().unwrap_or_default()))
    }

    pub fn last_output(&self) -> String {
        self.process.output.tail()
    }
}

fn describe(status: ExitStatus) -> String {
    match (status.code(), status.signal().and_then(signal_hook::low_level::signal_name)) {
        (Some(code), _) => format!("exited with code {code} before it answered"),
        (None, signal) => format!("was ended by {}", signal.unwrap_or("a signal")),
    }
}
