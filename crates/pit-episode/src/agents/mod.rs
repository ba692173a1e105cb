//! The agents that a run can ask: those built in, and the user's own in a sealed process.

mod baselines;
mod choice;
mod contract;
pub mod llm;
mod pickers;
mod protocol;
mod scripted;
mod sealed;

pub use choice::{AgentChoice, Agents};
pub use contract::{Agent, Failure, NoTools, Reply, Request, Tools};
