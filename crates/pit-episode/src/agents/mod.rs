//! The agents that a run can ask: those built in, and the user's own in a sealed process.

mod baselines;
mod builtin;
mod choice;
mod contract;
pub mod llm;
mod protocol;
mod sealed;

pub use choice::{AgentChoice, Agents};
pub use contract::{Agent, Failure, NoTools, Reply, Request, Tools};
