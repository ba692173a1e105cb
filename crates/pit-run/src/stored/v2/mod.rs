//! Version 2. It has every key of version 1, so these types read files of both.
//!
//! Beside each sentence it stores a code. The sentence is for whoever reads the file: the program
//! makes it again from the code, and compares only the code.

mod config;
mod data_scope;
mod metrics;
mod protocol;
mod receipt;
mod skill;
mod trajectory;

pub use config::{Config, ModelChannel};
pub use data_scope::DataScope;
pub use metrics::{
    DailyEstimate, DailySplit, Estimate, Finding, Frequency, Gap, HitRate, Interval, KnowableRows,
    Metrics, Probe, Timing,
};
pub use protocol::Protocol;
pub(crate) use receipt::Followed;
pub use receipt::{
    Attempt, Body, CellResult, FactCount, Portfolio, ReleaseRecord, TrajectoryRecord,
};
pub use skill::{Alpha, Baseline, EventReturn, Events, FactorModel, RankIc, Skill, Statistics};
pub use trajectory::{
    Agent, Data, Decision, Egress, Event, Failure, Header, Line, Original, Pick, Place,
    ProbeAnswer, Prompt, ToolCall, VERSION,
};
