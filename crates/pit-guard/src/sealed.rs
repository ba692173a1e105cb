//! An [`Agent`] that lives in a guarded process: the conversation, and every way it can go wrong.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pit_base::{Error, Result};
use serde_json::{Value, json};

use crate::guard::Launch;
use crate::process::Process;
use crate::protocol::{MAX_LINE_BYTES, Message, TooLong, portable, request_line};
use crate::{Agent, Egress, Failure, FailureCause, ModelChannel, NoTools, Reply, Request, Tools};
use pit_base::interrupt;

/// Imports may take this long, however short the time limit of a decision.
const LOAD_TIME: Duration = Duration::from_secs(120);
/// After its last request a process may take this long to exit.
const EXIT_TIME: Duration = Duration::from_secs(5);
const MAX_PRINTED_BYTES: usize = 64 << 20;
const MAX_UNREAD_BYTES: usize = 256 << 20;
const MAX_ATTEMPTS: usize = 1000;
/// The Python worker answers this request, which is never sent, once it has loaded the agent.
const LOAD_ID: u64 = 0;

pub(crate) struct Sealed {
    launch: Arc<Launch>,
    model: Option<Arc<dyn ModelChannel>>,
    process: Option<Process>,
    last_id: u64,
    has_loaded: bool,
}

enum Ending {
    /// The agent replied, and can be asked again.
    Replied(Result<Value, Failure>),
    /// Its process is of no more use.
    Broke(Failure),
}

impl Sealed {
    pub(crate) fn new(launch: Arc<Launch>, model: Option<Arc<dyn ModelChannel>>) -> Self {
        Self { launch, model, process: None, last_id: LOAD_ID, has_loaded: false }
    }

    /// A new process, and the failure if it could not load the agent.
    fn start(&mut self) -> Result<(Process, Option<Failure>)> {
        self.launch.unchanged.check()?;
        let program = &self.launch.program;
        let mut process = Process::start(&self.launch, self.model.clone()).map_err(|error| {
            Error::new(format!("cannot start the agent `{}`: {error}", program.name))
        })?;
        if program.python_load.is_none() {
            return Ok((process, None));
        }
        match converse(&mut process, LOAD_ID, LOAD_TIME.max(self.launch.time_limit), &mut NoTools)?
        {
            Ending::Replied(Ok(_)) => {
                self.has_loaded = true;
                Ok((process, None))
            }
            Ending::Replied(Err(mut failure)) | Ending::Broke(mut failure) => {
                process.kill();
                // An attempt on the network while loading belongs in the receipt.
                if self.has_loaded || !process.attempts().is_empty() {
                    return Ok((process, Some(failure)));
                }
                explain(&mut failure, &process);
                let Failure { message, diagnostics, .. } = failure;
                let cause = format!("cannot load the agent `{}`: {message}", program.name);
                Err(Error::new(format!("{cause}\n{diagnostics}").trim_end()))
            }
        }
    }

    fn take_attempts(&self, process: &mut Process) -> Vec<Egress> {
        let mut attempts = std::mem::take(process.attempts());
        attempts.truncate(MAX_ATTEMPTS);
        for attempt in &mut attempts {
            let Egress { operation, target, call_site } = attempt;
            for text in [operation, target].into_iter().chain(call_site) {
                *text = self.portable(text, process);
            }
        }
        // Threads and child processes may get there in any order.
        attempts.sort();
        attempts
    }

    fn portable(&self, text: &str, process: &Process) -> String {
        let folders = [&process.scratch.home, &self.launch.working_folder];
        portable(text, &folders.map(|folder| folder.to_str().unwrap_or_default()))
    }
}

impl Agent for Sealed {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        interrupt::check()?;
        let (mut process, load_failure) = match self.process.take() {
            Some(process) => (process, None),
            None => self.start()?,
        };
        self.last_id += 1;
        let ending = match load_failure {
            Some(failure) => Ending::Broke(failure),
            None => {
                process.send(&request_line(self.last_id, request));
                converse(&mut process, self.last_id, self.launch.time_limit, tools)?
            }
        };
        let (mut outcome, is_alive) = match ending {
            Ending::Replied(outcome) => (outcome, true),
            Ending::Broke(failure) => {
                process.kill();
                (Err(failure), false)
            }
        };
        let egress = self.take_attempts(&mut process);
        if let Err(failure) = &mut outcome {
            failure.message = self.portable(&failure.message, &process);
            explain(failure, &process);
        }
        self.process = is_alive.then_some(process);
        Ok(Reply { outcome, egress })
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Egress>> {
        let Some(mut process) = self.process.take() else { return Ok(Vec::new()) };
        process.close_requests();
        let started = Instant::now();
        while !process.has_exited()? && started.elapsed() < EXIT_TIME {
            interrupt::check()?;
            process.attend()?;
        }
        process.kill();
        self.launch.unchanged.check()?;
        Ok(self.take_attempts(&mut process))
    }
}

/// Adds what will help the user to mend a failure.
fn explain(failure: &mut Failure, process: &Process) {
    if failure.diagnostics.is_empty() {
        failure.diagnostics = process.output.tail();
    }
    let file_errors = ["PermissionError: [Errno 13]", "FileNotFoundError"];
    if file_errors.iter().any(|error| failure.message.starts_with(error)) {
        failure.diagnostics += "  hint: an agent reads only its source and what `agent_files` lists, \
            and writes only to its empty working folder";
    }
}

/// Answers tool calls until the agent replies to request `id`, or fails to.
fn converse(
    process: &mut Process,
    id: u64,
    time_limit: Duration,
    tools: &mut dyn Tools,
) -> Result<Ending> {
    let malformed = |message| Ok(Ending::Broke(Failure::new(FailureCause::Malformed, message)));
    process.output.begin_request();
    let started = Instant::now();
    let waited_before = process.time_waited_on_model();
    let mut time_in_tools = Duration::ZERO;
    let mut was_quiet = false;
    loop {
        interrupt::check()?;
        let line = match process.lines.take() {
            Ok(line) => line.map(Message::parse),
            Err(TooLong) => {
                return malformed(format!("sent a line of over {} MiB", MAX_LINE_BYTES >> 20));
            }
        };
        let had_line = line.is_some();
        match line {
            None => {}
            Some(Err(cause)) => {
                return malformed(format!("sent a line that is no message: {cause}"));
            }
            Some(Ok(Message::Call { tool, arguments })) => {
                let called = Instant::now();
                tools.call_and_send(&tool, &arguments, &mut |answer| process.send(answer))?;
                time_in_tools += called.elapsed();
            }
            Some(Ok(Message::Definitions)) => {
                process.send(&json!({"tools": tools.definitions()}).to_string());
            }
            Some(Ok(Message::Answer { id: to, value })) if to == id => {
                return Ok(Ending::Replied(Ok(value)));
            }
            Some(Ok(Message::Error { id: to, message, traceback, malformed })) if to == id => {
                let cause = if malformed { FailureCause::Malformed } else { FailureCause::Raised };
                return Ok(Ending::Replied(Err(Failure {
                    cause,
                    message,
                    diagnostics: traceback,
                })));
            }
            Some(Ok(Message::Unsupported { id: to })) if to == id => {
                let failure = Failure::new(FailureCause::Unsupported, "cannot answer this request");
                return Ok(Ending::Replied(Err(failure)));
            }
            Some(Ok(_)) => return malformed(format!("replied with an id other than {id}")),
        }

        if let Some(failure) = excess(process) {
            return Ok(Ending::Broke(failure));
        }
        if started.elapsed() > time_limit {
            let waited = process.time_waited_on_model().saturating_sub(waited_before);
            if started.elapsed().saturating_sub(waited + time_in_tools) > time_limit {
                process.ask_for_traceback()?;
                let message = format!("gave no answer within {} s", time_limit.as_secs_f64());
                return Ok(Ending::Broke(Failure::new(FailureCause::Timeout, message)));
            }
        }
        if had_line {
            was_quiet = false;
        } else if let Some(status) = was_quiet.then(|| process.exit_status()).transpose()?.flatten()
        {
            return Ok(Ending::Broke(Failure::new(FailureCause::Exited, describe(status))));
        } else if !process.lines.has_unsearched() {
            process.attend()?;
            was_quiet = true;
        }
    }
}

/// The limit that the agent has passed in this request, if any.
fn excess(process: &Process) -> Option<Failure> {
    let (cause, message) = if process.attempt_count() > MAX_ATTEMPTS {
        (FailureCause::Egress, format!("made over {MAX_ATTEMPTS} attempts on the network"))
    } else if process.output.bytes_in_request > MAX_PRINTED_BYTES {
        (FailureCause::Malformed, format!("printed over {} MiB", MAX_PRINTED_BYTES >> 20))
    } else if process.unsent_bytes() > MAX_UNREAD_BYTES {
        (FailureCause::Malformed, format!("left over {} MiB unread", MAX_UNREAD_BYTES >> 20))
    } else {
        return None;
    };
    Some(Failure::new(cause, message))
}

fn describe(status: ExitStatus) -> String {
    match (status.code(), status.signal().and_then(signal_hook::low_level::signal_name)) {
        (Some(code), _) => format!("exited with code {code} before it answered"),
        (None, signal) => format!("was ended by {}", signal.unwrap_or("a signal")),
    }
}
