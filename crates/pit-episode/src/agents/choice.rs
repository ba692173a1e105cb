//! The agent of a run: chosen by the user, and started afresh for each cell.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pit_base::{Error, Result, did_you_mean};
use pit_gateway::Channel;
use pit_guard::{Fingerprint, Guard, GuardSettings, Interpreter, ModelChannel, OutsideAgent};
use serde::{Deserialize, Serialize};

use super::Agent;
use super::builtin::{Reader, Stub};
use super::llm::LlmAgent;
use super::sealed::SealedAgent;
use crate::{Config, Spec};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum AgentChoice {
    /// `stub_agent`, which picks every newly knowable row.
    #[default]
    Stub,
    /// `reader_agent`, which trades on a change of outlook in a new row's text.
    Reader,
    /// `llm`, which hands the tools to the config's model.
    Llm,
    /// The user's own code, under the guard.
    Outside(OutsideAgent),
}

const BUILT_IN: [(&str, AgentChoice); 3] = [
    ("stub_agent", AgentChoice::Stub),
    ("reader_agent", AgentChoice::Reader),
    ("llm", AgentChoice::Llm),
];

impl AgentChoice {
    /// The agent that the user names: a built-in one, a Python callable as `MODULE:NAME`, or else a
    /// command.
    pub fn new(name: Option<&str>, command: Option<&str>, python: Interpreter) -> Result<Self> {
        let Some(name) = name else {
            return command
                .map_or(Ok(Self::Stub), |it| OutsideAgent::command(it).map(Self::Outside));
        };
        if name.contains(':') {
            return OutsideAgent::python(name, python).map(Self::Outside);
        }
        let found = BUILT_IN.into_iter().find(|(known, _)| *known == name);
        found.map(|(_, choice)| choice).ok_or_else(|| {
            let hint = did_you_mean(name, BUILT_IN.map(|(known, _)| known));
            Error::new(format!("there is no built-in agent `{name}`"))
                .hint(format!("name your own as MODULE:NAME, or {hint}"))
        })
    }

    /// Refuses a built-in agent that the config cannot serve.
    pub fn check(&self, config: &Config) -> Result<()> {
        if matches!(self, Self::Llm) && config.model.connection().is_none() {
            return Err(Error::new("the `llm` agent needs a model to call")
                .hint("give `model.name` and `model.endpoint` in the config"));
        }
        Ok(())
    }
}

/// An [`AgentChoice`] that is ready to start.
pub struct Agents<'a> {
    choice: &'a AgentChoice,
    spec: &'a Spec,
    pub guard: Option<Guard>,
}

impl<'a> Agents<'a> {
    /// Finds the agent without running it. It may read neither the run's data nor `own_files`.
    pub fn prepare(choice: &'a AgentChoice, spec: &'a Spec, own_files: &[PathBuf]) -> Result<Self> {
        let AgentChoice::Outside(agent) = choice else {
            return Ok(Self { choice, spec, guard: None });
        };
        let settings = GuardSettings {
            agent_files: spec.config.agent_files.clone(),
            hidden: spec.config.data_paths().chain(own_files).cloned().collect(),
            time_limit: Duration::from_secs_f64(spec.config.decision_timeout_seconds),
        };
        Ok(Self { choice, spec, guard: Some(Guard::prepare(agent, &settings)?) })
    }

    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.guard.as_ref().map(Guard::fingerprint)
    }

    pub fn name(&self) -> &str {
        let built_in = BUILT_IN.into_iter().find(|(_, choice)| choice == self.choice);
        let outside = self.fingerprint().map(|it| it.name.as_str());
        outside.or(built_in.map(|(name, _)| name)).unwrap_or_default()
    }

    /// A fresh agent, whose one way to a model is `channel`.
    pub fn start(&self, channel: Option<Arc<Channel>>) -> Box<dyn Agent + '_> {
        match (&self.guard, self.choice) {
            (Some(guard), _) => {
                Box::new(SealedAgent::new(guard, channel.map(|it| it as Arc<dyn ModelChannel>)))
            }
            (None, AgentChoice::Llm) => {
                let channel = channel.expect("the choice was checked against the config");
                let settings = self.spec.config.model.llm.clone();
                Box::new(LlmAgent::new(channel, settings, self.spec.tools_version))
            }
            (None, AgentChoice::Reader) => Box::new(Reader),
            (None, _) => Box::new(Stub),
        }
    }
}
