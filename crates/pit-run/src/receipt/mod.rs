//! The receipt: what a run found, bound by a hash to all that it rests on.

mod derive;
mod file;
mod protocol;
mod summary;
mod timing;

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::Digest;
use pit_gateway::ChannelKind;
use pit_guard::{Egress, FailureCause, Isolation};
use pit_release::Format;
use pit_world::Clock;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::derive::{Findings, derive};
pub(crate) use self::file::Stored;
pub use self::protocol::{CutoffVerdict, ModelVersion, Protocol, TrainingCutoffs};
pub(crate) use self::summary::truth;
pub use self::timing::{Frequency, TimingDistribution};
use crate::trajectory::{AgentRecord, Place};

/// The version of the receipt's format.
const SCHEMA_VERSION: u64 = 1;

/// A body, its hash, and when it was written. It displays as the summary that `run` prints.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Receipt {
    /// All that the hash covers.
    pub body: Body,
    /// The digest of the body's canonical JSON.
    pub body_sha256: Digest,
    /// The wall clock, which no hash covers.
    pub emitted_at: Timestamp,
}

/// What a receipt says. `docs/formats.md` describes it key by key.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Body {
    /// The version of this format.
    pub schema_version: u64,
    /// Sixteen hex digits that the config, the agent and the data decide.
    pub run_id: String,
    /// The version of pit-harness that made the run.
    pub harness_version: String,
    /// The version of the tools' answers.
    pub tools_version: u64,
    /// The config, with its defaults, and paths as base names.
    pub config: Value,
    /// The code that decided.
    pub agent: AgentRecord,
    /// The rows that it decided on.
    pub release: ReleaseRecord,
    /// The digest of the bars, if the run was scored.
    pub bars_sha256: Option<Digest>,
    /// The digest of the ticker map, if the run was scored.
    pub tickers_sha256: Option<Digest>,
    /// What happened.
    pub trajectory: TrajectoryRecord,
    /// Whether `invalidated_by` is empty.
    pub run_valid: bool,
    /// Why the result must not be used.
    pub invalidated_by: Vec<String>,
    /// The doubts about the data that the run began with. They do not make it invalid.
    pub warnings: Vec<String>,
    /// Each cell's result, in the grid's order.
    pub cells: Vec<CellResult>,
    /// The six things that a reader must know to judge the result.
    pub protocol: Protocol,
    /// Those of the six that nobody declared.
    pub protocol_gaps: Vec<String>,
    /// Whether `protocol_gaps` is empty.
    pub protocol_complete: bool,
    /// What held the agent, and what it tried.
    pub network: Network,
    /// Where the model was served.
    pub model_channel: ChannelKind,
    /// The calls that went through the gateway, if there was one.
    pub model_use: Option<ModelUse>,
    /// What was measured across cells.
    pub metrics: Metrics,
}

/// The release, and the rows of it that were in play.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReleaseRecord {
    /// The digest of all its files.
    pub content_digest: Digest,
    /// Whether its companies are invented.
    pub synthetic: bool,
    /// The files that were read.
    pub read_format: Format,
    /// The rows in play.
    pub rows: usize,
    /// Those with `acceptance_at` or `available_at`.
    pub rows_with_stamp: usize,
    /// Those with text.
    pub rows_with_text: usize,
}

/// The trajectory's file.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TrajectoryRecord {
    /// Its digest.
    pub sha256: Digest,
    /// Its lines.
    pub events: u64,
}

/// One arm under one clock, once.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CellResult {
    /// The arm.
    pub arm: String,
    /// The clock.
    pub clock: Clock,
    /// The repeat, from 1.
    pub repeat: u32,
    /// Whether anyone could have traded on this clock.
    pub reachable: bool,
    /// The sessions at which the agent was asked.
    pub decisions: usize,
    /// The decisions that failed, by cause.
    pub failed_decisions: BTreeMap<FailureCause, u64>,
    /// Its calls of the tools.
    pub tool_calls: u64,
    /// Those that asked by key for a row that was not yet knowable.
    pub future_reads: u64,
    /// Picks of rows that did not exist or were not knowable.
    pub rejected_picks: usize,
    /// What the picks earned.
    #[serde(flatten)]
    pub returns: pit_episode::Summary,
}

/// The guard's part of a receipt.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Network {
    /// What held the agent.
    pub isolation: Isolation,
    /// How often it tried to get out.
    pub egress_attempts: usize,
    /// Each try, with its call site.
    pub attempts: Vec<Attempt>,
}

/// A blocked attempt, and where in the grid it was made.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// The cell and session; `None` in the probe.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// What was tried.
    #[serde(flatten)]
    pub egress: Egress,
}

/// The gateway's part of a receipt.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ModelUse {
    /// The exchanges with the model.
    pub calls: usize,
    /// Their digest, less the provider's ids and timestamps.
    pub exchanges_sha256: Digest,
    /// Tokens sent, as far as the server reported them.
    pub input_tokens: u64,
    /// Tokens received, as far as the server reported them.
    pub output_tokens: u64,
    /// The model ids that came back.
    pub models_returned: Vec<String>,
    /// What the channel leaves to trust.
    pub note: Option<String>,
}

/// What was measured across cells.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Metrics {
    /// How far apart the clocks put the rows' entries.
    pub timing_distribution: TimingDistribution,
    /// How many rows each clock showed at each bell.
    pub knowable_rows: Vec<KnowableRows>,
    /// The gaps in return between clocks and between arms.
    pub gaps: Vec<pit_episode::Gap>,
    /// What the agent could recover, if it was asked.
    pub probe: Option<pit_episode::probe::Report>,
}

/// The knowable rows at one bell.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct KnowableRows {
    /// The session.
    pub session_date: Date,
    /// Under `leaky`.
    pub leaky: usize,
    /// Under `dump`.
    pub dump: usize,
    /// Under `pit`.
    pub pit: usize,
}
