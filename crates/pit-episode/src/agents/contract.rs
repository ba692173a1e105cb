//! What a run and an agent owe each other, whether the agent is built in or a sealed process.

use pit_base::Result;
use pit_guard::Egress;
use pit_world::Definition;
use serde_json::Value;

use crate::{FailureCause, Prompt};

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

#[derive(Debug, Clone, Copy)]
pub enum Request<'a> {
    Decide(&'a Prompt),
    /// Answer a question of the probe with the letter or the text of one option. No tool answers.
    Probe {
        text: &'a str,
        /// The options, in the order of their letters.
        options: &'a [String],
    },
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

    /// The tools, for an agent to give its model.
    fn definitions(&self) -> Vec<Definition> {
        Vec::new()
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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    pub cause: FailureCause,
    /// One line for the trajectory, so it holds no absolute path, address or process id.
    pub message: String,
    /// The agent's own traceback or last output. It is shown to the user and never hashed.
    pub diagnostics: String,
}

impl Failure {
    pub fn new(cause: FailureCause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), diagnostics: String::new() }
    }
}
