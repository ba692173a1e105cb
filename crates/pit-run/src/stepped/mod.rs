//! An episode that its agent steps from outside, as Python's `Env` and an MCP client do.

mod script;
mod session;

pub use session::{Session, Transition};
