//! The drivers that a run has: an agent, whose every step is written down, and a trajectory.

mod agent;
mod journals;
mod replay;

pub(crate) use agent::{AgentDriver, recording_key};
pub use journals::Journals;
pub(crate) use replay::{Answers, follow};
