//! The agent's process: its protocol and the guard around it.
//!
//! A [`Guard`] is prepared once for a run. It then gives each cell an [`Agent`] in a fresh process
//! that reaches no network and none of the run's data. docs/guard.md has the design and its limits.

mod access;
mod command;
mod contract;
mod fingerprint;
mod guard;
mod keeper;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "no_kernel.rs"
)]
mod kernel;
mod local_names;
mod model_link;
mod output;
mod process;
mod protocol;
mod python;
mod scratch;
mod sealed;
mod spec;

pub use contract::{
    Agent, Egress, Failure, FailureCause, Isolation, ModelChannel, NoTools, Question, Reply,
    Request, Tools,
};
pub use fingerprint::Fingerprint;
pub use guard::{Guard, GuardSettings};
pub use spec::{AgentSpec, Interpreter};
