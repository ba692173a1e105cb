//! The lines of a trajectory.

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::{Digest, canonical};
use pit_episode::agents::{self, Agents};
use pit_episode::decision::{self, BySymbol, Side};
use pit_episode::{Cell, DataDigests, FailureCause, Spec, Warning};
use pit_gateway::ModelCall;
use pit_guard::{Fingerprint, Isolation};
use pit_input::settings;
use pit_release::RowKey;
use pit_world::{Answer, Clock, Refusal, ToolsVersion};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use super::{Config, ModelChannel};

/// The `schema_version` of the trajectory and of the receipt.
pub const VERSION: u64 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// `None` outside the cells.
    #[serde(flatten)]
    pub place: Option<Place>,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "payload", rename_all = "snake_case")]
pub enum Event {
    RunStart(#[serde(deserialize_with = "header")] Box<Header>),
    CellStart {},
    Prompt(Prompt),
    ToolCall(ToolCall),
    ModelCall(ModelCall),
    EgressBlocked(Egress),
    Decision(Decision),
    CellEnd {},
    ProbeStart {},
    ProbeAnswer(ProbeAnswer),
    ProbeEnd {},
    RunEnd { aborted: bool },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub schema_version: u64,
    pub harness_version: String,
    pub tools_version: ToolsVersion,
    pub run_id: String,
    pub config: Config,
    pub agent: Agent,
    pub data: Data,
    pub isolation: Isolation,
    pub model_channel: ModelChannel,
    pub warnings: Vec<String>,
    #[serde(default)]
    pub warning_codes: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rescored_from: Option<Original>,
}

/// Goes by the receipt's reader, so that a config's is compiled once, and not for each of the forms
/// in which serde holds a line.
fn header<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<Header>, D::Error> {
    settings::from_value(Value::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// The run whose decisions were scored again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Original {
    pub run_id: String,
    pub trajectory_sha256: Digest,
}

stored! {
    /// A cell, and a session of it by its true date.
    Place from |cell: Cell| {
        arm: String,
        clock: Clock,
        repeat: u32,
        session_date: Option<Date> = None,
    }

    #[serde(deny_unknown_fields)]
    Agent from |fingerprint: Fingerprint| {
        name: String,
        /// `None` for a built-in agent, which the harness's version fixes.
        source_sha256: Option<Digest> = Some(fingerprint.source_sha256),
        files: Vec<String> = fingerprint.files.keys().cloned().collect(),
        pickled: bool,
    }

    Data from |data: DataDigests| {
        content_digest: Option<Digest> = data.release,
        bars_sha256: Option<Digest> = data.bars,
        tickers_sha256: Option<Digest> = data.tickers,
        #[serde(skip_serializing_if = "Option::is_none")]
        universe_sha256: Option<Digest> = data.universe,
        #[serde(skip_serializing_if = "Option::is_none")]
        delisting_returns_sha256: Option<Digest> = data.delisting_returns,
        #[serde(skip_serializing_if = "Option::is_none")]
        factors_sha256: Option<Digest> = data.factors,
    }

    Prompt from |prompt: pit_episode::Prompt| {
        text: String,
        session_date: Date = prompt.facts.session_date,
        as_of: Timestamp = prompt.facts.as_of,
        knowable_rows: usize = prompt.facts.knowable_rows,
        new_rows: usize = prompt.facts.new_rows,
        hold_sessions: Option<usize> = prompt.facts.hold_sessions,
    }

    Egress from |egress: pit_guard::Egress| {
        operation: String,
        target: String,
        call_site: Option<String>,
    }

    Failure from |failure: agents::Failure| {
        cause: FailureCause,
        message: String,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    pub arguments: Value,
    pub row_keys: Vec<RowKey>,
    pub error: Option<Refusal>,
    pub answer_sha256: Digest,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub picks: Vec<Pick>,
    pub rejected: Vec<Pick>,
    /// A portfolio's decision that has neither of these, and no error, kept every position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<BySymbol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<BySymbol>,
    pub error: Option<Failure>,
}

/// A pick in the words that an agent may use, and so read by the same reader. It is a bare key
/// where that says everything.
#[derive(Debug, Clone, PartialEq)]
pub struct Pick(pub decision::Pick);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProbeAnswer {
    pub question_sha256: Digest,
    pub answer: Value,
    pub error: Option<Failure>,
}

impl Agent {
    /// Whatever steps a run from outside.
    pub(crate) fn external() -> Self {
        Self::without_source("external")
    }

    pub(crate) fn without_source(name: &str) -> Self {
        Self { name: name.to_owned(), source_sha256: None, files: Vec::new(), pickled: false }
    }
}

impl From<&Agents<'_>> for Agent {
    fn from(agents: &Agents) -> Self {
        agents.fingerprint().map_or_else(|| Self::without_source(agents.name()), Into::into)
    }
}

impl Header {
    /// The header of a run of `spec`, as yet without words for its warnings.
    pub(crate) fn new(
        spec: &Spec,
        agent: Agent,
        isolation: Isolation,
        warnings: Vec<Warning>,
    ) -> Self {
        let (config, data) = (Config::from(&spec.config), Data::from(&spec.data));
        Self {
            schema_version: VERSION,
            harness_version: pit_base::VERSION.to_owned(),
            tools_version: spec.tools_version,
            run_id: Self::run_id(&config, &agent, &data),
            model_channel: config.model_channel(),
            config,
            agent,
            data,
            isolation,
            warnings: Vec::new(),
            warning_codes: warnings,
            rescored_from: None,
        }
    }

    pub(crate) fn run_id(config: &Config, agent: &Agent, data: &Data) -> String {
        format!("{:016x}", canonical::digest(&(config, agent, data)).prefix())
    }
}

impl ToolCall {
    pub(crate) fn new(tool: &str, arguments: Value, answer: Answer) -> Self {
        let Answer { json, row_keys, refusal: error } = answer;
        Self { tool: tool.to_owned(), arguments, row_keys, error, answer_sha256: Digest::of(json) }
    }
}

impl Serialize for Pick {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decision::Pick { row_key, side, weight, confidence, note, symbol } = &self.0;
        if let (Side::Long, 1.0, None, None, None) = (side, *weight, confidence, note, symbol) {
            return serializer.serialize_str(row_key);
        }
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("row_key", row_key)?;
        fields.serialize_entry("side", side)?;
        fields.serialize_entry("weight", weight)?;
        if let Some(confidence) = confidence {
            fields.serialize_entry("confidence", confidence)?;
        }
        if let Some(note) = note {
            fields.serialize_entry("note", note)?;
        }
        if let Some(symbol) = symbol {
            fields.serialize_entry("symbol", symbol)?;
        }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Pick {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        decision::Pick::parse(&Value::deserialize(deserializer)?, ToolsVersion::V2)
            .map(Self)
            .map_err(de::Error::custom)
    }
}
