//! The keys of a config, with their meanings and their defaults.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::SignedDuration;
use jiff::civil::Date;
use pit_input::delisting_returns::DelistingReturns;
use pit_input::lenient;
use pit_input::prices::PriceBasis;
use pit_input::table::Roles;
use pit_ledger::{CostRates, Terms};
use pit_release::{Arm, Format};
use pit_world::Clock;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::limits::{self, within};
use super::{Assumptions, Costs, DecideAt, DecideEvery, Env, Model};
use crate::data_scope::DataScope;
use crate::decision::DecisionKind;

/// A config holds everything that you choose about a run, apart from its agent.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Config {
    /// This is the kind of answer that the agent gives at each decision. With `weights` or
    /// `scores` the run is a [portfolio run](portfolios.md).
    #[serde(deserialize_with = "lenient::word")]
    pub decision: DecisionKind,
    /// The run makes its first decision on this day, or at the next session. A run from prices
    /// alone starts by default on the second day of its bars, and a run with documents starts on
    /// its release's first day.
    ///
    /// The agent can see earlier bars and facts. It sees the documents whose `index_date` is from
    /// `start` to `end`, and earlier ones only with `lookback_days`.
    #[serde(deserialize_with = "lenient::date")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub start: Option<Date>,
    /// This is the run's last day, and it is included. By default it is the last day of the
    /// release's documents or, in a run with none, of the bars. Facts do not set the window.
    #[serde(deserialize_with = "lenient::date")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub end: Option<Date>,
    /// A portfolio is decided and traded at this time of the session. Picks are always made at the
    /// open.
    #[serde(deserialize_with = "lenient::word")]
    pub decide_at: DecideAt,
    /// A portfolio is decided this often, and always at the run's first session. Picks are made at
    /// every session.
    #[serde(deserialize_with = "lenient::word")]
    pub decide_every: DecideEvery,
    /// This says which days count as sessions. With `bars` or `partitions`, the run warns where
    /// those days differ from the NYSE's, as EDGAR's do on Good Friday and Veterans Day.
    #[serde(deserialize_with = "lenient::word")]
    pub session_source: SessionSource,

    /// The agent is run once under each of these [clocks](tools.md). A clock is the rule for when
    /// a record became known. A portfolio run has only `pit` unless you list others.
    ///
    /// List `pit` beside a clock such as `leaky:bars` to learn [what that leak is worth](leaks.md).
    /// The run refuses the clock of a source that its agent is not shown.
    #[serde(deserialize_with = "lenient::words")]
    pub clocks: Vec<Clock>,
    /// The agent is run once on each of these versions of the data. The arm `main` is the data as
    /// it is. The [control arms](control-arms.md) hide names (`redacted`), dates (`shifted`) or
    /// both (`blind`), or show false prices to a portfolio (`decoy`). A release may also have arms
    /// of your own.
    #[serde(deserialize_with = "lenient::words")]
    pub arms: Vec<String>,
    /// A run with no release derives the pseudonyms and the date shift of its arms from this
    /// secret. The default is public. The agent never sees the salt, but the receipt records it.
    /// A release has its own, from `build --salt`.
    #[serde(deserialize_with = "salt")]
    pub salt: Option<String>,
    /// Each cell, which is one arm under one clock, is run this many times. Raise it for an agent
    /// that is not deterministic.
    #[schemars(transform = within(limits::REPEATS))]
    pub repeats: u32,
    /// If this is true, the run also asks the agent multiple-choice questions that
    /// [measure what it remembers](probe.md) of the period.
    pub probe: bool,
    /// The probe asks at most this many questions of each kind.
    #[schemars(transform = within(limits::PROBE_QUESTIONS))]
    pub probe_questions: usize,
    /// The probe's questions and all statistical resampling are drawn from this seed. The agent
    /// gets a one-way hash of it.
    pub seed: u64,

    /// The run reads daily prices from this file or folder, in any layout that a
    /// [backtest](prices.md) reads. The bars need opening prices to trade at the open. Series
    /// may begin and end on different days.
    ///
    /// A portfolio run must have bars. Picks can be made without them, but their `total_return`
    /// is then `n/a`.
    pub bars_path: Option<PathBuf>,
    /// This names the column of the bars that plays each role, where its heading is an unusual
    /// one, as in `{"close": "Schluss"}`. The roles include `date`, `symbol`, `open`, `high`,
    /// `low`, `close`, `adj_close` and `volume`.
    #[schemars(with = "BTreeMap<String, String>")]
    pub bars_columns: Roles,
    /// This says what the prices are already adjusted for. Without it the run judges from the
    /// files, and warns of what it could not settle.
    #[serde(deserialize_with = "price_basis")]
    pub price_basis: Option<PriceBasis>,
    /// The run reads splits from this table of `symbol,date,ratio`. Without it, they come from a
    /// column of the bars or from a file beside them, such as `splits.csv`.
    pub splits_path: Option<PathBuf>,
    /// The run reads dividends from this table of `symbol,ex_date,pay_date,amount`, in which
    /// `pay_date` is optional. Without it, they come from a column of the bars or from a file
    /// beside them, such as `dividends.csv`.
    pub dividends_path: Option<PathBuf>,
    /// This [ticker map](scoring.md) says which company had which symbol, and when. Picks of
    /// filings need one to be traded. In a portfolio run it is optional, and lets a position follow
    /// its company through a change of ticker.
    pub tickers_path: Option<PathBuf>,
    /// This table of `symbol,start,end` says which symbols a [portfolio](portfolios.md) may open a
    /// position in on each day. Without it, the universe is the symbols that have a bar in the
    /// last five sessions, and those in your files may all be survivors.
    pub universe_path: Option<PathBuf>,

    /// The run reads filings, news and facts from this [release](releases.md), which is a folder
    /// that `pit-harness build` made. Picks need one, and a portfolio run may have one.
    pub bundle_path: Option<PathBuf>,
    /// The release's documents are read from its files of this format. Both formats give the same
    /// trajectory. A release that has only one format is read from that one.
    #[serde(deserialize_with = "bundle_format")]
    #[schemars(with = "BundleFormat", extend("default" = "auto"))]
    pub bundle_format: Format,
    /// The agent sees only the documents of these forms, such as `8-K` or `NEWS`. By default it
    /// sees them all. A form must match exactly, so `8-K` does not include `8-K/A`, and one that
    /// matches no document is an error.
    #[serde(deserialize_with = "forms")]
    pub forms: Vec<String>,
    /// The agent may also read the documents of this many calendar days before `start`, as far
    /// back as the release goes.
    pub lookback_days: u16,
    /// A document or a fact must have been public for this many minutes before a decision can use
    /// it. The run warns if over 2% of the picks under `pit` came out in the last five minutes
    /// before their decision. The most is a year.
    #[schemars(transform = within(limits::LAG_MINUTES))]
    pub lag_minutes: u32,

    /// Each cell starts with this much cash. It may also be text, such as `"$100,000"`.
    #[serde(deserialize_with = "lenient::money")]
    #[schemars(transform = within(limits::INITIAL_CAPITAL))]
    pub initial_capital: f64,
    /// Each pick is held for this many trading days. A portfolio run does not take this key,
    /// since it holds its positions until the next decision.
    #[schemars(transform = within(limits::HOLD_SESSIONS))]
    pub hold_sessions: usize,
    /// Alpha is measured against this symbol, which must be in the bars. Each cell then also has a
    /// `benchmark_return` and an `excess_return`. Read the second beside the cell's `exposure`,
    /// since a cell that holds cash trails a rising market.
    pub benchmark_symbol: Option<String>,
    /// The cells' returns are also regressed on the daily [factor returns](skill.md) in this file,
    /// which is laid out as in Ken French's data library.
    pub factors_path: Option<PathBuf>,
    /// A position whose price series ends is closed at this return on its last close, so -1 is a
    /// total loss and 0 is a sale at that close. There is no default, because a takeover and a
    /// bankruptcy both end a series. A cell that needs this figure and lacks it gets no return.
    #[schemars(transform = within(DelistingReturns::RANGE))]
    pub delisting_return: Option<f64>,
    /// This table of `symbol,return` gives symbols their own delisting returns. A symbol that it
    /// does not list gets `delisting_return`.
    pub delisting_returns_path: Option<PathBuf>,
    /// These are the choices of a [backtest](backtests.md) under which the run trades. The receipt
    /// records those that were used, defaults included.
    pub assumptions: Assumptions,
    /// These are the rates that the run pays. `assumptions.cost_model` chooses which of the
    /// trading fees applies. A rate may also be text, such as `"0.05%"`.
    pub costs: Costs,

    /// The agent gets these [tools](tools.md). By default, a portfolio run has all that its data
    /// supports, and a run of picks has those for its release. A run of picks may add `pit_bars`
    /// and `pit_universe`.
    #[serde(deserialize_with = "tools")]
    pub tools: Option<Vec<String>>,
    /// [Your own agent](agents.md) may read these files and folders, such as its prompts or a
    /// model's weights. Their digests go into the receipt.
    pub agent_files: Vec<PathBuf>,
    /// Your own agent inherits nothing from your shell, and gets these
    /// [environment variables](libraries.md), as in `{"DEBATE_ROUNDS": 2}`. A value is text, a
    /// whole number, `true` or `false`. The run's files keep only its digest.
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    pub env: Env,
    /// A decision fails if it takes more seconds than this. Time spent waiting for a model does
    /// not count.
    #[schemars(transform = within(limits::DECISION_TIMEOUT_SECONDS))]
    pub decision_timeout_seconds: f64,
    /// The run is invalid if more than this share of any cell's decisions fail. A decision fails
    /// if it raises an error, times out or is malformed.
    #[schemars(transform = within(limits::SHARE))]
    pub max_failed_share: f64,
    /// This says what happens when [the guard](guard.md) stops the agent from reaching the
    /// network. Either way, the run is invalid.
    #[serde(deserialize_with = "lenient::word")]
    pub on_egress: OnEgress,

    /// This declares the [language model](models.md) that the agent uses, and says how to reach
    /// it. The endpoint's port and path, the key, the budget, the retries and the timeout stay out
    /// of the receipt and the run's id, so they may change before a run is resumed.
    // Read this key and the next through `Config::declared_models`.
    pub model: Model,
    /// An agent that uses several models declares them in this list, in place of `model`. Each
    /// item has the keys of `model`, and needs a `name` that no other has. The built-in agent uses
    /// the first, so only that one may have `llm`.
    pub models: Vec<Model>,

    /// The file that it was read from.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// That of an earlier run, to which the reading of the market's files must keep.
    #[serde(skip)]
    pub data_scope: Option<Arc<DataScope>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            bundle_path: None,
            bundle_format: Format::default(),
            arms: vec![Arm::MAIN.to_owned()],
            clocks: Clock::UNIFORM.to_vec(),
            forms: Vec::new(),
            start: None,
            end: None,
            lookback_days: 0,
            session_source: SessionSource::Exchange,
            on_egress: OnEgress::Abort,
            max_failed_share: 0.05,
            decision_timeout_seconds: 300.0,
            agent_files: Vec::new(),
            env: Env::default(),
            repeats: 1,
            probe: false,
            probe_questions: 40,
            seed: 0,
            salt: None,
            decision: DecisionKind::Picks,
            tools: None,
            decide_at: DecideAt::Open,
            decide_every: DecideEvery::Session,
            lag_minutes: 0,
            bars_path: None,
            bars_columns: Roles::default(),
            tickers_path: None,
            splits_path: None,
            dividends_path: None,
            universe_path: None,
            delisting_returns_path: None,
            factors_path: None,
            price_basis: None,
            hold_sessions: 1,
            initial_capital: 1_000_000.0,
            benchmark_symbol: None,
            delisting_return: None,
            assumptions: Assumptions::default(),
            costs: Costs::default(),
            model: Model::default(),
            models: Vec::new(),
            file: None,
            data_scope: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SessionSource {
    /// The sessions are those of the NYSE's calendar.
    Exchange,
    /// The sessions are the days on which the bars have prices.
    Bars,
    /// The sessions are the days on which the release has documents.
    Partitions,
}

/// What a blocked attempt on the network does, besides making the run invalid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnEgress {
    /// The run ends at the first attempt.
    Abort,
    /// The run goes on to its end.
    Continue,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum BundleFormat {
    /// The run reads the JSON Lines files if the release has them, since they are quicker to load.
    Auto,
    /// The run reads the JSON Lines files.
    Jsonl,
    /// The run reads the Parquet files.
    Parquet,
}

fn bundle_format<'de, D: Deserializer<'de>>(input: D) -> Result<Format, D::Error> {
    Ok(match lenient::word(input)? {
        BundleFormat::Auto => Format::default(),
        BundleFormat::Jsonl => Format::Jsonl,
        BundleFormat::Parquet => Format::Parquet,
    })
}

fn price_basis<'de, D: Deserializer<'de>>(input: D) -> Result<Option<PriceBasis>, D::Error> {
    lenient::word(input).map(Some)
}

fn tools<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    lenient::words(input).map(Some)
}

fn salt<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    lenient::text(input).map(Some)
}

/// EDGAR spells every form in capitals.
fn forms<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(lenient::list(input)?.iter().map(|form| form.to_uppercase()).collect())
}

impl Config {
    pub(crate) fn terms(&self) -> Terms {
        self.assumptions.terms(&self.costs.rates)
    }

    /// Whether `costs` sets rates, and none that its cost model uses.
    pub fn has_only_unused_rates(&self) -> bool {
        let usual = CostRates::default();
        self.costs.rates != usual && self.terms() == self.assumptions.terms(&usual)
    }

    pub(crate) fn lag(&self) -> SignedDuration {
        SignedDuration::from_mins(self.lag_minutes.into())
    }
}
