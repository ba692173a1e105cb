//! The trajectory: what happened in a run, as one canonical JSON object a line.

mod reader;
pub(crate) mod tally;

use std::io::Write;

use jiff::civil::Date;
use pit_base::{Digest, Result, canonical};
use pit_episode::Pick;
use pit_gateway::{ChannelKind, ModelCall};
use pit_guard::{Egress, Failure, Isolation};
use pit_release::RowKey;
use pit_world::{Answer, Clock, Refusal, Toolbox};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::reader::Reader;
pub use crate::prompt::Prompt;
use crate::study::{Study, Unit};

/// The version of the trajectory's format.
pub(crate) const SCHEMA_VERSION: u64 = 1;

/// One line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The cell and session; `None` outside the cells.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

/// A point in the grid.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The cell's arm.
    pub arm: String,
    /// Its clock.
    pub clock: Clock,
    /// Its repeat, from 1.
    pub repeat: u32,
    /// The true date of the session; `None` before the first and after the last.
    pub session_date: Option<Date>,
}

/// A line's `kind` and `payload`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "payload", rename_all = "snake_case")]
pub enum Event {
    /// The first line.
    RunStart(Box<Header>),
    /// A fresh agent begins a cell.
    CellStart {},
    /// The agent is asked to decide.
    Prompt(Prompt),
    /// It called a tool.
    ToolCall(ToolCall),
    /// It called the model.
    ModelCall(ModelCall),
    /// It tried to reach past the guard.
    EgressBlocked(Egress),
    /// It decided, or failed to.
    Decision(Decision),
    /// The cell's agent has ended.
    CellEnd {},
    /// A fresh agent begins the probe.
    ProbeStart {},
    /// It answered a question, or failed to.
    ProbeAnswer(ProbeAnswer),
    /// The probe's agent has ended.
    ProbeEnd {},
    /// The last line.
    RunEnd {
        /// Whether an attempt on the network cut the run short.
        aborted: bool,
    },
}

/// What a run was asked to do, by whom and on what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of this format.
    pub schema_version: u64,
    /// The version of pit-harness.
    pub harness_version: String,
    /// The version of the tools' answers.
    pub tools_version: u64,
    /// Sixteen hex digits that the config, the agent and the data decide.
    pub run_id: String,
    /// The config, with its defaults, and paths as base names.
    pub config: Value,
    /// The agent.
    pub agent: AgentRecord,
    /// The data.
    pub data: Data,
    /// What held the agent.
    pub isolation: Isolation,
    /// Where its model was served.
    pub model_channel: ChannelKind,
    /// The doubts about the data that the run began with.
    pub warnings: Vec<String>,
}

/// The code that made the decisions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentRecord {
    /// How it was named.
    pub name: String,
    /// The digest of `files`; `None` for a built-in agent, which the harness's version fixes.
    pub source_sha256: Option<Digest>,
    /// Its source files and `agent_files`.
    pub files: Vec<String>,
    /// Whether it came as a pickle, which can carry data in.
    pub pickled: bool,
}

/// The digests of a run's data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Data {
    /// The release.
    pub content_digest: Digest,
    /// The bars.
    pub bars_sha256: Option<Digest>,
    /// The ticker map.
    pub tickers_sha256: Option<Digest>,
}

/// A call of a tool, with enough of its answer to check it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// The tool's name.
    pub tool: String,
    /// What the agent passed.
    pub arguments: Value,
    /// The rows in the answer.
    pub row_keys: Vec<RowKey>,
    /// The answer's `error`, if it was a refusal.
    pub error: Option<Refusal>,
    /// The digest of the answer's bytes.
    pub answer_sha256: Digest,
}

/// A session's picks. One that failed has none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// The picks of knowable rows.
    pub picks: Vec<Pick>,
    /// The picks of rows that do not exist or were not knowable.
    pub rejected: Vec<Pick>,
    /// Why there is no decision.
    pub error: Option<Failure>,
}

/// The answer to one of the probe's questions, which the seed and the data decide.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProbeAnswer {
    /// The digest of the question's text.
    pub question_sha256: Digest,
    /// What the agent said.
    pub answer: Value,
    /// Why it said nothing.
    pub error: Option<Failure>,
}

impl Line {
    /// Writes the line, and gives its length.
    pub(crate) fn write(place: Option<Place>, event: Event, out: &mut impl Write) -> Result<usize> {
        let line = canonical::to_string(&Self { place, event }) + "\n";
        out.write_all(line.as_bytes())?;
        Ok(line.len())
    }
}

impl Place {
    pub(crate) fn of(unit: &Unit, session_date: Option<Date>) -> Option<Self> {
        let Unit::Cell(cell) = unit else { return None };
        Some(Self { arm: cell.arm.clone(), clock: cell.clock, repeat: cell.repeat, session_date })
    }
}

impl Header {
    pub(crate) fn new(study: &Study, agent: AgentRecord, isolation: Isolation) -> Result<Self> {
        let (config, data) = (study.config.recorded(), study.data());
        Ok(Self {
            schema_version: SCHEMA_VERSION,
            harness_version: pit_base::VERSION.to_owned(),
            tools_version: pit_world::TOOLS_VERSION,
            run_id: Self::run_id(&config, &agent, data),
            config,
            agent,
            data,
            isolation,
            model_channel: study.config.model.channel(),
            warnings: study.warnings()?,
        })
    }

    pub(crate) fn run_id(config: &Value, agent: &AgentRecord, data: Data) -> String {
        format!("{:016x}", canonical::digest(&(config, agent, data)).prefix())
    }
}

impl ToolCall {
    /// Calls a tool, and gives the record of the call. `send` gets the answer before it is hashed.
    pub(crate) fn make(
        tools: &Toolbox,
        tool: &str,
        arguments: &Value,
        send: &mut dyn FnMut(&str),
    ) -> Result<Self> {
        let arguments = canonical::as_recorded(arguments);
        let Answer { json, row_keys, refusal: error } = tools.call(tool, &arguments)?;
        send(&json);
        let answer_sha256 = Digest::of(&json);
        Ok(Self { tool: tool.to_owned(), arguments, row_keys, error, answer_sha256 })
    }
}

impl Decision {
    /// Sorts picks by whether their rows are knowable.
    pub(crate) fn of(picks: Vec<Pick>, tools: &Toolbox) -> Self {
        let (picks, rejected) =
            picks.into_iter().partition(|pick| tools.locate(&pick.row_key).is_ok());
        Self { picks, rejected, error: None }
    }
}
