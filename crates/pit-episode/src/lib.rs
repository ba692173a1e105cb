//! An experiment, and one agent's way through one cell of it.
//!
//! A [`Config`] and its data become a [`Study`], whose [`Spec`] says what the experiment is. An
//! [`Episode`] steps one cell of it for whoever drives it: an agent, or a trajectory that is read
//! again. [`Findings`] are derived from the finished episodes. Nothing here writes a file.

mod agent_files;
pub mod agents;
pub mod config;
mod corpus;
pub mod data_scope;
pub mod decision;
mod episode;
pub mod findings;
mod market_files;
mod markets;
pub mod portfolio;
pub mod probe;
mod prompt;
pub mod scoring;
mod sessions;
pub mod skill;
mod spec;
mod study;
mod warning;
mod worlds;

pub use config::Config;
pub use corpus::Corpus;
pub use episode::{CellResult, Episode, FailureCause};
pub use findings::Findings;
pub use market_files::Reading;
pub use markets::Markets;
pub use prompt::{Prompt, RunFacts, SessionFacts};
pub use sessions::Sessions;
pub use spec::{Cell, DataDigests, Spec};
pub use study::Study;
pub use warning::{Days, Warning};
