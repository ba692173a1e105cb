//! The `model` object of a config: what the user declares of the model, and how to reach it.

use std::num::NonZeroU32;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_gateway::{Api, Budget, Connection, Endpoint};
use pit_input::table::parse_date;
use serde::{Deserialize, Serialize};

use crate::agents::llm::{LlmSettings, check_options};

/// The keys of `model`. `docs/models.md` explains each key.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub name: Option<String>,
    pub version: Option<String>,
    pub provider: Option<String>,
    pub training_cutoff: Option<String>,
    pub declared_by: Option<String>,
    endpoint: Option<String>,
    api_key_env: Option<String>,
    api: Option<Api>,
    budget: Budget,
    retries: Option<u32>,
    timeout_seconds: Option<NonZeroU32>,
    pub llm: LlmSettings,
}

impl Model {
    /// The way to the model, if the config has an endpoint.
    pub fn connection(&self) -> Option<Connection> {
        let endpoint = self.endpoint().ok()??;
        let is_anthropic = endpoint.host().ends_with(".anthropic.com");
        Some(Connection {
            model: self.name.clone().unwrap_or_default(),
            version: self.version.clone(),
            endpoint,
            api: self.api.unwrap_or(if is_anthropic { Api::Anthropic } else { Api::Openai }),
            api_key_env: self.api_key_env.clone(),
            budget: self.budget,
            retries: self.retries.unwrap_or(10),
            timeout_seconds: self.timeout_seconds.map_or(600, NonZeroU32::get),
        })
    }

    /// What is declared of the model, with no way to reach it.
    #[must_use]
    pub fn unreachable(self) -> Self {
        Self { endpoint: None, api_key_env: None, ..self }
    }

    fn endpoint(&self) -> Result<Option<Endpoint>> {
        let anthropic = self.api == Some(Api::Anthropic);
        self.endpoint.as_deref().map(|text| Endpoint::parse(text, anthropic)).transpose()
    }

    /// Refuses what could not work. It needs no key and calls no server.
    pub(super) fn check(&self) -> Result<()> {
        self.last_day_of_training()?;
        if self.endpoint()?.is_none() && self.api_key_env.is_some() {
            return Err(Error::new("`model.api_key_env` needs `model.endpoint`")
                .hint("add the server's URL, such as https://api.openai.com/v1"));
        }
        let Some(connection) = self.connection() else { return Ok(()) };
        connection.check()?;
        check_options(&self.llm, &connection)
    }

    /// The last day that the training data may cover. A month covers all of its days.
    pub(crate) fn last_day_of_training(&self) -> Result<Option<Date>> {
        let Some(cutoff) = self.training_cutoff.as_deref().map(str::trim) else {
            return Ok(None);
        };
        let month = ["%Y-%m", "%Y/%m", "%B %Y", "%b %Y"]
            .iter()
            .find_map(|layout| Date::strptime(format!("{layout} %d"), format!("{cutoff} 01")).ok());
        let last_day = month.map(Date::last_of_month).or_else(|| parse_date(cutoff).ok());
        last_day.filter(|day| *day >= pit_calendar::FIRST_DAY).map(Some).ok_or_else(|| {
            Error::new(format!("`model.training_cutoff` cannot be `{cutoff}`"))
                .hint("write a month such as 2026-05, or a day such as 2026-05-31")
        })
    }
}
