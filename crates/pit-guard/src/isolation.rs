//! How well an agent was confined, and its attempts on the network.

use serde::{Deserialize, Serialize};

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

/// What confined the agent, from the weakest level to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    /// Nothing: the agent stepped the run from a process of its own.
    External,
    /// Python's audit hooks alone.
    Interpreter,
    /// Landlock and seccomp.
    Kernel,
    /// No outside code ran.
    Builtin,
}
