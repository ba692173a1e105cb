//! A config's models: the one of `model`, or the list of `models`.

use std::slice;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_gateway::Connection;
use pit_world::ToolsVersion;

use super::{Config, Model};
use crate::agents::llm::LlmSettings;

impl Config {
    /// At least one, which may declare nothing.
    pub fn declared_models(&self) -> &[Model] {
        if self.models.is_empty() { slice::from_ref(&self.model) } else { &self.models }
    }

    /// The one that the built-in agent uses.
    pub fn first_model(&self) -> &Model {
        &self.declared_models()[0]
    }

    /// Each model with the key under which the config has it.
    fn keyed_models(&self) -> impl Iterator<Item = (String, &Model)> {
        self.declared_models().iter().enumerate().map(|(place, model)| match self.models.len() {
            0 => ("model".to_owned(), model),
            _ => (format!("models[{place}]"), model),
        })
    }

    /// The way to each model that has an endpoint.
    pub fn connections(&self) -> Vec<Connection> {
        self.keyed_models().filter_map(|(key, model)| model.connection(key)).collect()
    }

    /// The way to the first model, if it has an endpoint.
    pub(crate) fn first_connection(&self) -> Option<Connection> {
        self.keyed_models().next().and_then(|(key, model)| model.connection(key))
    }

    /// The model that was trained last, and on what day. Unless all say, there is no telling.
    pub fn latest_training(&self) -> Option<(&Model, Date)> {
        let days =
            self.declared_models().iter().map(|it| Some((it, it.last_day_of_training().ok()??)));
        days.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|(_, day)| *day)
    }

    /// What is declared of the models, with no way to reach them.
    #[must_use]
    pub fn with_unreachable_models(self) -> Self {
        self.map_models(Model::unreachable)
    }

    /// The config as a version of the tools reads it.
    #[must_use]
    pub fn as_of(self, version: ToolsVersion) -> Self {
        if version == ToolsVersion::V1 {
            self.map_models(Model::with_api_of_version_1)
        } else {
            self
        }
    }

    fn map_models(self, change: fn(Model) -> Model) -> Self {
        Self {
            model: change(self.model),
            models: self.models.into_iter().map(change).collect(),
            ..self
        }
    }

    pub(super) fn check_models(&self) -> Result<()> {
        if !self.models.is_empty() && self.model != Model::default() {
            return Err(Error::new("the config has both `model` and `models`")
                .hint("make `model` the first item of `models`"));
        }
        for (place, model) in self.models.iter().enumerate() {
            let Some(name) = model.name.as_ref().filter(|name| !name.trim().is_empty()) else {
                return Err(Error::new(format!("`models[{place}]` has no `name`"))
                    .hint("give the name by which the agent asks for it"));
            };
            if self.models[..place].iter().any(|earlier| earlier.name == model.name) {
                return Err(Error::new(format!("`models` has `{name}` twice"))
                    .hint("a request chooses its model by name, so keep one"));
            }
            if place > 0 && model.llm != LlmSettings::default() {
                return Err(Error::new(format!("`models[{place}].llm` would have no effect"))
                    .hint("the built-in agent uses the first model; move this one there, or remove `llm`"));
            }
        }
        self.keyed_models().try_for_each(|(key, model)| model.check(key))
    }
}
