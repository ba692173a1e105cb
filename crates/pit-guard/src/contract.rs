//! What a run and an agent owe each other, whether the agent is built in or a sealed process.

use std::os::unix::net::UnixStream;
use std::time::Duration;

use pit_base::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// An agent for the length of one cell, or of one probe.
pub trait Agent {
    /// Puts one request to the agent, which may call `tools` until it replies.
    ///
    /// Whatever the agent does wrong is a [`Reply`]. An error means that the run cannot go on: the
    /// user interrupted it, or the agent could not be loaded at all.
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply>;

    /// Ends the agent, and gives the attempts on the network that no reply has carried yet.
    fn finish(self: Box<Self>) -> Result<Vec<Egress>> {
        Ok(Vec::new())
    }
}

/// What an agent is asked.
#[derive(Debug, Clone, Copy)]
pub enum Request<'a> {
    /// Pick rows at a session's bell.
    Decide {
        /// The prompt, fit to hand to a model.
        prompt: &'a str,
        /// The session's facts, which a Python agent gets as attributes of the prompt.
        facts: &'a Map<String, Value>,
    },
    /// Answer a question of the probe with the letter or the text of one option. No tool answers.
    Probe(&'a Question),
}

/// A multiple-choice question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// The whole question with its lettered options, fit to hand to a model.
    pub text: String,
    /// The options, in the order of their letters.
    pub options: Vec<String>,
}

/// The as-of tools, bound to one bell.
pub trait Tools {
    /// Calls a tool by name and gives its answer, a JSON object on one line. A refusal, an unknown
    /// tool and bad arguments are answers too; an error means that the run cannot go on.
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<String>;

    /// As [`call`](Self::call), but it may send the answer before it has recorded the call, so that
    /// another process reads the one while this one does the other.
    fn call_and_send(
        &mut self,
        tool: &str,
        arguments: &Value,
        send: &mut dyn FnMut(&str),
    ) -> Result<()> {
        self.call(tool, arguments).map(|answer| send(&answer))
    }

    /// A list of each tool's `name`, `description` and `parameters`, for an agent to give its model.
    fn definitions(&self) -> Value {
        Value::Array(Vec::new())
    }
}

/// The tools outside a session: while an agent loads, and in the probe.
pub struct NoTools;

impl Tools for NoTools {
    fn call(&mut self, _: &str, _: &Value) -> Result<String> {
        // It has `rows`, so that a plain agent goes on.
        Ok(r#"{"detail":"no tool answers during the probe","error":"unavailable","rows":[]}"#
            .into())
    }
}

/// How a request ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    /// What the agent returned, not yet checked, or why it returned nothing.
    pub outcome: Result<Value, Failure>,
    /// Attempts on the network since the last reply, those made while loading included.
    pub egress: Vec<Egress>,
}

impl From<Result<Value, Failure>> for Reply {
    fn from(outcome: Result<Value, Failure>) -> Self {
        Self { outcome, egress: Vec::new() }
    }
}

/// Why an agent gave no answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The kind of failure.
    pub cause: FailureCause,
    /// One line for the trajectory, so it holds no absolute path, address or process id.
    pub message: String,
    /// The agent's own traceback or last output. It is shown to the user and never hashed.
    #[serde(skip)]
    pub diagnostics: String,
}

impl Failure {
    /// A failure with no diagnostics.
    pub fn new(cause: FailureCause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), diagnostics: String::new() }
    }
}

/// The kinds of [`Failure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureCause {
    /// The agent raised an exception or reported an error.
    Raised,
    /// It ran past its time limit.
    Timeout,
    /// Its process ended.
    Exited,
    /// What it sent is not what was asked for, or is too large.
    Malformed,
    /// It failed because the guard refused it the network.
    Egress,
    /// It has no way to answer a probe.
    Unsupported,
}

/// One blocked attempt to reach past the guard.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Egress {
    /// What was tried, such as `connect`, `sendto` or `name_lookup`.
    pub operation: String,
    /// The address, name or provider-side feature that it aimed at.
    pub target: String,
    /// `FILE:LINE in FUNCTION`, with no absolute path, where the agent is Python.
    pub call_site: Option<String>,
}

/// What held the agent, from the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    /// Python's audit hooks alone.
    Interpreter,
    /// Landlock and seccomp.
    Kernel,
    /// No outside code ran.
    Builtin,
}

/// The one way out of the guard: the harness's gateway to the declared model.
pub trait ModelChannel: Send + Sync {
    /// Serves HTTP on a connection that the agent made to the reserved address, until it closes.
    /// The guard calls this on a thread for each connection.
    fn serve(&self, connection: UnixStream);

    /// The time so far during which some call was waiting on the model, calls under way included.
    /// It does not count against the agent's time limit.
    fn time_waited(&self) -> Duration;
}
