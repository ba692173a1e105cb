//! Runs an agent over a grid of cells, stores what happened, and verifies it.
//!
//! A run does two things in turn. An agent drives each cell's episode, and what it does is written
//! down as the trajectory. Then the trajectory drives the same episodes again, and the receipt is
//! derived from those. `verify --recompute` and `run --rescore` are that second step alone, so none
//! of the three can drift from the others.

mod compare;
pub mod conversation;
mod difference;
mod drivers;
mod export;
mod folder;
mod grid;
mod opening;
mod outputs;
mod progress;
mod publish;
mod receipt;
mod recovered;
mod rescore;
mod run;
mod scratch;
mod skill_words;
mod stepped;
pub mod stored;
mod summary;
mod tables;
mod trajectory;
mod verify;
mod words;

pub use compare::{Caution, Comparison, Pair, RunFigures, compare};
pub use drivers::Journals;
pub use export::export_atif;
pub use folder::{check_digests, evidence_in, names, with_spare_calls};
pub use grid::{Executor, serve_remote_job};
pub use outputs::{MakePage, Outputs};
pub use progress::{Observer, Progress};
pub use receipt::Receipt;
pub use rescore::rescore;
pub use run::{RunOptions, Workload, count_work, run};
pub use stepped::{Session, Transition};
pub use trajectory::TrajectoryReader;
pub use verify::{
    Check, Derived, Evidence, FolderCheck, Verdict, Verification, verify, verify_folder,
};
