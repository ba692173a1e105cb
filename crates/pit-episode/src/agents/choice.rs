//! The agent of a run: chosen by the user, and started afresh for each cell.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pit_base::{Error, Result, did_you_mean};
use pit_gateway::Channel;
use pit_guard::{Fingerprint, Guard, GuardSettings, Interpreter, ModelChannel, OutsideAgent};
use serde::{Deserialize, Serialize};

use super::Agent;
use super::baselines::{EqualWeight, Momentum, RandomPortfolio};
use super::llm::{self, LlmAgent};
use super::pickers::{Reader, Stub};
use super::sealed::SealedAgent;
use crate::decision::DecisionKind;
use crate::{Config, Spec};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum AgentChoice {
    /// The simplest that can make the config's kind of decision.
    #[default]
    Simplest,
    /// `stub_agent`, which picks every newly knowable row.
    Stub,
    /// `reader_agent`, which trades on a change of outlook in a new row's text.
    Reader,
    EqualWeight,
    Momentum,
    Random,
    /// `llm`, which hands the tools to the config's model.
    Llm,
    /// The user's own code, under the guard.
    Outside(OutsideAgent),
}

const BUILT_IN: [(&str, AgentChoice); 6] = [
    ("stub_agent", AgentChoice::Stub),
    ("reader_agent", AgentChoice::Reader),
    ("equal_weight", AgentChoice::EqualWeight),
    ("momentum", AgentChoice::Momentum),
    ("random", AgentChoice::Random),
    ("llm", AgentChoice::Llm),
];

impl AgentChoice {
    /// The agent that the user names: a built-in one, a Python callable as `MODULE:NAME`, or else a
    /// command.
    pub fn new(name: Option<&str>, command: Option<&str>, python: Interpreter) -> Result<Self> {
        let Some(name) = name else {
            return command
                .map_or(Ok(Self::Simplest), |it| OutsideAgent::command(it).map(Self::Outside));
        };
        if name.contains(':') {
            return OutsideAgent::python(name, python).map(Self::Outside);
        }
        Self::built_in(name)
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let found = BUILT_IN.into_iter().find(|(known, _)| *known == name);
        found.map(|(_, choice)| choice).ok_or_else(|| {
            let hint = did_you_mean(name, BUILT_IN.map(|(known, _)| known));
            Error::new(format!("there is no built-in agent `{name}`"))
                .hint(format!("name your own as MODULE:NAME, or {hint}"))
        })
    }

    /// The agent that will run under a config. It refuses a built-in one that cannot.
    pub fn under(&self, config: &Config) -> Result<Self> {
        use DecisionKind::{Picks, Scores, Weights};
        let (kinds, tools): (&[_], &[_]) = match (self, config.decision) {
            (Self::Simplest, Picks) => return Self::Stub.under(config),
            (Self::Simplest, Weights) => return Self::EqualWeight.under(config),
            (Self::Simplest, Scores) => return Self::Momentum.under(config),
            (Self::Outside(_), _) => return Ok(self.clone()),
            (Self::Llm, kind) => {
                let connection = config.first_connection().ok_or_else(|| {
                    Error::new("the `llm` agent needs a model to call").hint(
                        "give `model.name` and `model.endpoint` in the config, or those of the first of `models`",
                    )
                })?;
                llm::check_temperature(&config.first_model().llm, &connection)?;
                (&[Picks, Weights, Scores], config.first_model().llm.mode.needs(kind))
            }
            (Self::Stub, _) => (&[Picks], &["pit_list"]),
            (Self::Reader, _) => (&[Picks], &["pit_list", "pit_read"]),
            (Self::EqualWeight, _) => (&[Weights], &["pit_bars"]),
            (Self::Momentum | Self::Random, _) => (&[Weights, Scores], &["pit_bars"]),
        };
        let name = self.built_in_name();
        if !kinds.contains(&config.decision) {
            let cause = format!("`{name}` cannot make a `decision` of `{}`", config.decision);
            let hint = format!("choose another agent, or set `decision` to `{}`", kinds[0]);
            return Err(Error::new(cause).hint(hint));
        }
        match tools.iter().find(|tool| config.offered_tools().all(|it| it.0 != **tool)) {
            Some(tool) => {
                Err(Error::new(format!("`{name}` needs the tool `{tool}`"))
                    .hint("add it to `tools`"))
            }
            None => Ok(self.clone()),
        }
    }

    fn built_in_name(&self) -> &'static str {
        BUILT_IN.into_iter().find(|(_, choice)| choice == self).map_or("", |(name, _)| name)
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
            env: spec.config.env.values()?,
            hidden: spec.config.data_paths().chain(own_files).cloned().collect(),
            time_limit: Duration::from_secs_f64(spec.config.decision_timeout_seconds),
        };
        Ok(Self { choice, spec, guard: Some(Guard::prepare(agent, &settings)?) })
    }

    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.guard.as_ref().map(Guard::fingerprint)
    }

    pub fn name(&self) -> &str {
        self.fingerprint().map_or(self.choice.built_in_name(), |it| it.name.as_str())
    }

    /// A fresh agent, whose one way to a model is `channel`.
    pub fn start(&self, channel: Option<Arc<Channel>>) -> Box<dyn Agent + '_> {
        match (&self.guard, self.choice) {
            (Some(guard), _) => {
                let channel = channel.map(|it| it as Arc<dyn ModelChannel>);
                Box::new(SealedAgent::new(guard, &self.spec.config.env, channel))
            }
            (None, AgentChoice::Llm) => {
                let channel = channel.expect("the choice was checked against the config");
                Box::new(LlmAgent::new(channel, &self.spec.config, self.spec.tools_version))
            }
            (None, AgentChoice::Reader) => Box::new(Reader),
            (None, AgentChoice::EqualWeight) => Box::new(EqualWeight),
            (None, AgentChoice::Momentum) => Box::new(Momentum),
            (None, AgentChoice::Random) => Box::new(RandomPortfolio),
            (None, _) => Box::new(Stub),
        }
    }
}
