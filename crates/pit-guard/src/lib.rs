//! The sandbox in which an agent runs.
//!
//! A [`Guard`] is prepared once for a run. It then starts each [`Sealed`] process, which reaches no
//! network and none of the run's data. docs/guard.md has the design and its limits.

mod access;
mod child;
mod command;
mod environment;
mod fingerprint;
mod guard;
mod isolation;
mod keeper;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "no_kernel.rs"
)]
mod kernel;
mod launch;
mod lines;
mod local_names;
mod model_link;
mod output;
mod outside_agent;
mod portable;
mod process;
mod python;
mod scratch;
mod sealed;
mod source_copy;

pub use environment::{SHORTEST_SECRET, sets_variable};
pub use fingerprint::Fingerprint;
pub use guard::{Guard, GuardSettings};
pub use isolation::{Egress, Isolation};
pub use model_link::ModelChannel;
pub use outside_agent::{Interpreter, OutsideAgent};
pub use sealed::{Breach, Sealed};
pub use source_copy::{RecordedAgent, SourceCopy, leads_down};
