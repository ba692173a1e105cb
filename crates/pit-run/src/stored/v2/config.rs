//! The config as it is recorded: every default filled in, paths as base names, and without what
//! cannot change a result, such as a port, a key or a budget. A key that version 1 lacks is left out
//! where it has no effect.

use std::path::Path;
use std::slice;

use jiff::civil::Date;
use pit_base::Result;
use pit_episode::agents::llm::{LlmMode, LlmSettings};
use pit_episode::config::{self as live, DecideAt, DecideEvery, Env, OnEgress, SessionSource};
use pit_episode::decision::DecisionKind;
use pit_gateway::{Api, Connection};
use pit_input::prices::PriceBasis;
use pit_input::table::Roles;
use pit_ledger::{CostModel, DividendTreatment, ShareMode};
use pit_release::Format;
use pit_world::Clock;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// How a receipt names any address of the machine that made it.
const LOCAL_HOST: &str = "localhost";

stored! {
    #[serde(deny_unknown_fields)]
    Config from |config: live::Config| {
        bundle_path: Option<String> = config.bundle_path.as_deref().map(base_name),
        /// In the receipt alone, since both formats give one trajectory.
        #[serde(skip_serializing_if = "Option::is_none")]
        bundle_format: Option<Format> = None,
        arms: Vec<String>,
        clocks: Vec<Clock>,
        forms: Vec<String>,
        start: Option<Date>,
        end: Option<Date>,
        lookback_days: u16,
        session_source: SessionSource,
        on_egress: OnEgress,
        max_failed_share: f64,
        decision_timeout_seconds: f64,
        agent_files: Vec<String> = config.agent_files.iter().map(|it| base_name(it)).collect(),
        #[serde(default, skip_serializing_if = "Env::is_empty")]
        env: Env = config.env.recorded(),
        repeats: u32,
        probe: bool,
        probe_questions: usize,
        seed: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        salt: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        decision: Option<DecisionKind> = of_portfolio(config, config.decision),
        #[serde(skip_serializing_if = "Option::is_none")]
        decide_at: Option<DecideAt> = of_portfolio(config, config.decide_at),
        #[serde(skip_serializing_if = "Option::is_none")]
        decide_every: Option<DecideEvery> = of_portfolio(config, config.decide_every),
        #[serde(skip_serializing_if = "Option::is_none")]
        tools: Option<Vec<String>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        lag_minutes: Option<u32> = Some(config.lag_minutes).filter(|minutes| *minutes > 0),
        bars_path: Option<String> = config.bars_path.as_deref().map(base_name),
        #[serde(default, skip_serializing_if = "Roles::is_empty")]
        bars_columns: Roles,
        tickers_path: Option<String> = config.tickers_path.as_deref().map(base_name),
        #[serde(skip_serializing_if = "Option::is_none")]
        splits_path: Option<String> = config.splits_path.as_deref().map(base_name),
        #[serde(skip_serializing_if = "Option::is_none")]
        dividends_path: Option<String> = config.dividends_path.as_deref().map(base_name),
        #[serde(skip_serializing_if = "Option::is_none")]
        universe_path: Option<String> = config.universe_path.as_deref().map(base_name),
        #[serde(skip_serializing_if = "Option::is_none")]
        delisting_returns_path: Option<String> = config.delisting_returns_path.as_deref().map(base_name),
        #[serde(skip_serializing_if = "Option::is_none")]
        factors_path: Option<String> = config.factors_path.as_deref().map(base_name),
        #[serde(skip_serializing_if = "Option::is_none")]
        price_basis: Option<PriceBasis>,
        hold_sessions: usize,
        initial_capital: f64,
        benchmark_symbol: Option<String>,
        delisting_return: Option<f64>,
        assumptions: Assumptions = (&config.assumptions).into(),
        #[serde(skip_serializing_if = "Option::is_none")]
        costs: Option<Costs> = (config.costs != live::Costs::default()).then(|| (&config.costs).into()),
        /// The first, where there are several.
        model: Model = config.first_model().into(),
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        models: Vec<Model> = several_models(config),
    }

    #[serde(deny_unknown_fields)]
    Assumptions from |assumptions: live::Assumptions| {
        dividend_treatment: DividendTreatment,
        cost_model: CostModel,
        share_mode: ShareMode,
    }

    #[serde(deny_unknown_fields)]
    Costs from |costs: live::Costs| {
        proportional: f64 = costs.rates.proportional,
        per_share: f64 = costs.rates.per_share,
        per_share_minimum: f64 = costs.rates.per_share_minimum,
        per_order: f64 = costs.rates.per_order,
        borrow_rate: f64,
    }

    Model from |model: live::Model| {
        name: Option<String>,
        version: Option<String>,
        provider: Option<String>,
        training_cutoff: Option<String>,
        declared_by: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        api: Option<Api> = connection(model).map(|it| it.api),
        #[serde(skip_serializing_if = "Option::is_none")]
        host: Option<String> = connection(model).as_ref().map(host),
        #[serde(skip_serializing_if = "Option::is_none")]
        llm: Option<Llm> = connection(model).map(|_| (&model.llm).into()),
    }

    Llm from |llm: LlmSettings| {
        instructions: Option<String>,
        mode: LlmMode,
        max_steps: usize = llm.max_steps.get(),
        max_rows: usize = llm.max_rows.get(),
        context_chars: usize = llm.context_chars.get(),
        max_tokens: Option<u32> = llm.max_tokens.map(Into::into),
        temperature: Option<f64>,
        extra: Map<String, Value>,
    }
}

/// Where a run's model calls went: nowhere, to the same machine, or to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelChannel {
    None,
    Local,
    Hosted,
}

impl Config {
    fn declared_models(&self) -> &[Model] {
        if self.models.is_empty() { slice::from_ref(&self.model) } else { &self.models }
    }

    pub(crate) fn model_names(&self) -> Vec<&str> {
        self.declared_models().iter().filter_map(|model| model.name.as_deref()).collect()
    }

    /// The farthest that any call could go.
    pub(crate) fn model_channel(&self) -> ModelChannel {
        let channels = self.declared_models().iter().map(|model| match model.host.as_deref() {
            None => ModelChannel::None,
            Some(LOCAL_HOST) => ModelChannel::Local,
            Some(_) => ModelChannel::Hosted,
        });
        channels.fold(ModelChannel::None, Ord::max)
    }

    pub fn is_portfolio(&self) -> bool {
        self.decision.is_some_and(DecisionKind::is_portfolio)
    }

    /// The config again, checked. Its paths are base names, and it has no way to reach its model.
    pub fn to_live(&self) -> Result<live::Config> {
        self.live_with(|_| None)
    }

    /// The same, but each model has its host for an endpoint, which is all that a replay needs.
    pub(crate) fn to_replay(&self) -> Result<live::Config> {
        self.live_with(|host| match host.contains(':') {
            true => Some(format!("https://[{host}]")),
            false => Some(format!("https://{host}")),
        })
    }

    fn live_with(&self, endpoint: fn(&str) -> Option<String>) -> Result<live::Config> {
        let models = self.declared_models().iter().map(|model| {
            let mut keys = json!(Model { host: None, ..model.clone() });
            keys["endpoint"] = model.host.as_deref().and_then(endpoint).into();
            keys
        });
        let mut keys = json!(self);
        (keys["model"], keys["models"]) = match Vec::from_iter(models) {
            only if self.models.is_empty() => (json!(only[0]), Value::Null),
            several => (Value::Null, json!(several)),
        };
        live::Config::from_value(&keys)
    }
}

fn of_portfolio<T>(config: &live::Config, value: T) -> Option<T> {
    config.decision.is_portfolio().then_some(value)
}

/// A list of one is the same run as that `model`. Only the first has options for the built-in agent.
fn several_models(config: &live::Config) -> Vec<Model> {
    let [first, _, ..] = &config.models[..] else { return Vec::new() };
    let others = config.models[1..].iter().map(|model| Model { llm: None, ..model.into() });
    [first.into()].into_iter().chain(others).collect()
}

fn connection(model: &live::Model) -> Option<Connection> {
    model.connection(String::new())
}

fn host(connection: &Connection) -> String {
    let endpoint = &connection.endpoint;
    if endpoint.is_local() { LOCAL_HOST } else { endpoint.host() }.to_owned()
}

/// The last part of a path, which is all that a hashed file may say of it.
fn base_name(path: &Path) -> String {
    let whole = std::fs::canonicalize(path).unwrap_or_default();
    path.file_name().or(whole.file_name()).unwrap_or("/".as_ref()).to_string_lossy().into_owned()
}
