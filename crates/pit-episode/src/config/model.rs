//! The `model` object of a config: what the user declares of the model, and how to reach it.

use std::num::NonZeroU32;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_gateway::{Api, Budget, Connection, Endpoint};
use pit_input::table::parse_date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agents::llm::{LlmSettings, check_options};

const RETRIES: u32 = 10;
const TIMEOUT_SECONDS: u32 = 600;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    /// The server knows the model by this name. A model with an `endpoint` must have one.
    pub name: Option<String>,
    /// You declare the model's version here, for the receipt.
    pub version: Option<String>,
    /// You declare who provides the model here, for the receipt.
    pub provider: Option<String>,
    /// You declare here when the model's training data ends, as a month such as `2026-05` or a day
    /// such as `2026-05-31`. The receipt then says whether the run comes after it.
    pub training_cutoff: Option<String>,
    /// You say here who vouches for these declarations, for the receipt.
    pub declared_by: Option<String>,
    /// This is the base URL of the model's [server](providers.md), such as
    /// `https://api.openai.com/v1`, with no credentials and no query. A model with no endpoint,
    /// such as one that the agent loads from `agent_files`, is only declared.
    endpoint: Option<String>,
    /// The API key is read from the environment variable of this name, such as `OPENAI_API_KEY`.
    /// Never write the key itself here. By default no key is sent.
    api_key_env: Option<String>,
    /// The built-in agent speaks this API to the server. The default
    /// [depends on the host](providers.md).
    api: Option<Api>,
    /// The run stops when this [budget](recordings.md) is spent. It counts all that the recording
    /// says was billed for this model, over every run that added to it. By default there is no
    /// limit.
    budget: Budget,
    /// A call that fails for a passing reason, such as a rate limit, is tried again this many times.
    #[schemars(extend("default" = RETRIES))]
    retries: Option<u32>,
    /// One attempt at a call may take this many seconds.
    #[schemars(extend("default" = TIMEOUT_SECONDS))]
    timeout_seconds: Option<NonZeroU32>,
    /// These are the options of the built-in agent, which `run --agent llm` chooses.
    pub llm: LlmSettings,
}

impl Model {
    /// The way to the model, if it has an endpoint. `config_key` is where the config declares it.
    pub fn connection(&self, config_key: String) -> Option<Connection> {
        let endpoint = self.endpoint().ok()??;
        // OpenAI's newer models take tools and reasoning together only in Responses. But the fields
        // of `extra` were written for Chat Completions.
        let usual_api = match endpoint.is_openai() && self.llm.extra.is_empty() {
            true => Api::OpenaiResponses,
            false if endpoint.is_anthropic() => Api::Anthropic,
            false => Api::Openai,
        };
        Some(Connection {
            config_key,
            model: self.name.clone().unwrap_or_default(),
            version: self.version.clone(),
            endpoint,
            api: self.api.unwrap_or(usual_api),
            api_key_env: self.api_key_env.clone(),
            budget: self.budget,
            retries: self.retries.unwrap_or(RETRIES),
            timeout_seconds: self.timeout_seconds.map_or(TIMEOUT_SECONDS, NonZeroU32::get),
        })
    }

    /// 0.1.0 spoke Chat Completions to OpenAI.
    pub(super) fn with_api_of_version_1(self) -> Self {
        let is_openai = self.endpoint().ok().flatten().is_some_and(|it| it.is_openai());
        Self { api: self.api.or(is_openai.then_some(Api::Openai)), ..self }
    }

    /// What is declared of the model, with no way to reach it.
    pub(super) fn unreachable(self) -> Self {
        Self { endpoint: None, api_key_env: None, ..self }
    }

    fn endpoint(&self) -> Result<Option<Endpoint>> {
        let anthropic = self.api == Some(Api::Anthropic);
        self.endpoint.as_deref().map(|text| Endpoint::parse(text, anthropic)).transpose()
    }

    /// Refuses what could not work. It needs no key and calls no server.
    pub(super) fn check(&self, key: String) -> Result<()> {
        self.last_day_of_training()
            .map_err(|error| error.about(format!("`{key}.training_cutoff`")))?;
        let endpoint = self.endpoint().map_err(|error| error.about(format!("`{key}.endpoint`")))?;
        if endpoint.is_none() && self.api_key_env.is_some() {
            return Err(Error::new(format!("`{key}.api_key_env` needs `{key}.endpoint`"))
                .hint("add the server's URL, such as https://api.openai.com/v1"));
        }
        let Some(connection) = self.connection(key) else { return Ok(()) };
        connection.check()?;
        check_options(&self.llm, &connection)
    }

    /// The last day that the training data may cover. A month covers all of its days.
    pub(super) fn last_day_of_training(&self) -> Result<Option<Date>> {
        let Some(cutoff) = self.training_cutoff.as_deref().map(str::trim) else {
            return Ok(None);
        };
        let month = ["%Y-%m", "%Y/%m", "%B %Y", "%b %Y"]
            .iter()
            .find_map(|layout| Date::strptime(format!("{layout} %d"), format!("{cutoff} 01")).ok());
        let last_day = month.map(Date::last_of_month).or_else(|| parse_date(cutoff).ok());
        last_day.filter(|day| *day >= pit_calendar::FIRST_DAY).map(Some).ok_or_else(|| {
            Error::new(format!("it cannot be `{cutoff}`"))
                .hint("write a month such as 2026-05, or a day such as 2026-05-31")
        })
    }
}
