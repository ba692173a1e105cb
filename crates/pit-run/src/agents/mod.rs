//! The agent of a run: chosen by the user, and started afresh for each cell.

mod builtin;

use std::sync::Arc;

use pit_base::{Error, Result, did_you_mean};
use pit_gateway::{Channel, ChannelKind, LlmAgent, ToolDefinition};
use pit_guard::{
    Agent, AgentSpec, Fingerprint, Guard, GuardSettings, Interpreter, Isolation, ModelChannel,
};
use serde::{Deserialize, Serialize};

use self::builtin::{Reader, Stub};
use crate::trajectory::AgentRecord;
use crate::{Config, Observer, Progress};

/// Who makes the decisions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub enum AgentChoice {
    /// `stub_agent`, which picks every newly knowable row.
    #[default]
    Stub,
    /// `reader_agent`, which trades on a change of outlook in a new row's text.
    Reader,
    /// `llm`, which hands the tools to the config's model.
    Llm,
    /// The user's own code, under the guard.
    Outside(AgentSpec),
}

const BUILT_IN: [(&str, AgentChoice); 3] = [
    ("stub_agent", AgentChoice::Stub),
    ("reader_agent", AgentChoice::Reader),
    ("llm", AgentChoice::Llm),
];

impl AgentChoice {
    /// A built-in agent's name, or a Python callable as `MODULE:NAME`.
    pub fn named(name: &str, python: Interpreter) -> Result<Self> {
        if name.contains(':') {
            return AgentSpec::python(name, python).map(Self::Outside);
        }
        let found = BUILT_IN.into_iter().find(|(known, _)| *known == name);
        found.map(|(_, choice)| choice).ok_or_else(|| {
            let hint = did_you_mean(name, BUILT_IN.map(|(known, _)| known));
            Error::new(format!("there is no built-in agent `{name}`"))
                .hint(format!("name your own as MODULE:NAME, or {hint}"))
        })
    }

    /// Refuses a built-in agent that the config cannot serve.
    pub(crate) fn check(&self, config: &Config) -> Result<()> {
        if matches!(self, Self::Llm) && config.model.channel() == ChannelKind::None {
            return Err(Error::new("the `llm` agent needs a model to call")
                .hint("give `model.name` and `model.endpoint` in the config"));
        }
        Ok(())
    }
}

/// An [`AgentChoice`] that is ready to start, its guard tested.
pub(crate) enum Agents {
    Stub,
    Reader,
    Llm,
    Outside(Box<Guard>),
}

impl Agents {
    pub(crate) fn prepare(
        choice: &AgentChoice,
        guard: &GuardSettings,
        observer: &Observer,
    ) -> Result<Self> {
        Ok(match choice {
            AgentChoice::Stub => Self::Stub,
            AgentChoice::Reader => Self::Reader,
            AgentChoice::Llm => Self::Llm,
            AgentChoice::Outside(spec) => {
                let guard = Guard::prepare(spec, guard)?;
                if let Some(warning) = guard.warning() {
                    observer(Progress::Warning(warning.to_owned()));
                }
                Self::Outside(Box::new(guard))
            }
        })
    }

    pub(crate) fn start(&self, channel: Option<Arc<Channel>>) -> Box<dyn Agent> {
        match self {
            Self::Stub => Box::new(Stub),
            Self::Reader => Box::new(Reader),
            Self::Llm => {
                let tools = pit_world::definitions().into_iter().map(|tool| ToolDefinition {
                    name: tool.name.to_owned(),
                    description: tool.description,
                    parameters: tool.parameters.into(),
                });
                let channel = channel.expect("the choice was checked against the config");
                Box::new(LlmAgent::new(channel, tools.collect()))
            }
            Self::Outside(guard) => {
                guard.spawn(channel.map(|channel| channel as Arc<dyn ModelChannel>))
            }
        }
    }

    pub(crate) fn isolation(&self) -> Isolation {
        match self {
            Self::Outside(guard) => guard.isolation(),
            _ => Isolation::Builtin,
        }
    }

    pub(crate) fn record(&self) -> AgentRecord {
        let [stub, reader, llm] = BUILT_IN.map(|(name, _)| name);
        let name = match self {
            Self::Stub => stub,
            Self::Reader => reader,
            Self::Llm => llm,
            Self::Outside(guard) => {
                let Fingerprint { name, source_sha256, files, pickled } =
                    guard.fingerprint().clone();
                return AgentRecord { name, source_sha256: Some(source_sha256), files, pickled };
            }
        };
        AgentRecord {
            name: name.to_owned(),
            source_sha256: None,
            files: Vec::new(),
            pickled: false,
        }
    }
}
