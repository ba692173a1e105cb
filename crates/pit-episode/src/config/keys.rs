//! The keys of a config, their defaults, and what follows from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::{SignedDuration, ToSpan};
use pit_base::Result;
use pit_input::lenient;
use pit_input::prices::{PriceBasis, PriceFiles};
use pit_input::table::Roles;
use pit_ledger::{CostRates, Terms};
use pit_release::{Arm, Format, Release, Selection};
use pit_world::{Clock, Needs};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Assumptions, Costs, DecideAt, DecideEvery, Env, Model};
use crate::data_scope::DataScope;
use crate::decision::DecisionKind;

/// Everything that the user chooses of a run, but for its agent.
/// `docs/runs.md`, `docs/scoring.md` and `docs/portfolios.md` explain each key.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub bundle_path: Option<PathBuf>,
    #[serde(deserialize_with = "bundle_format")]
    pub bundle_format: Format,
    #[serde(deserialize_with = "lenient::words")]
    pub arms: Vec<String>,
    #[serde(deserialize_with = "lenient::words")]
    pub clocks: Vec<Clock>,
    #[serde(deserialize_with = "forms")]
    pub forms: Vec<String>,
    #[serde(deserialize_with = "lenient::date")]
    pub start: Option<Date>,
    #[serde(deserialize_with = "lenient::date")]
    pub end: Option<Date>,
    pub lookback_days: u16,
    #[serde(deserialize_with = "lenient::word")]
    pub session_source: SessionSource,
    #[serde(deserialize_with = "lenient::word")]
    pub on_egress: OnEgress,
    pub max_failed_share: f64,
    pub decision_timeout_seconds: f64,
    pub agent_files: Vec<PathBuf>,
    pub env: Env,
    pub repeats: u32,
    pub probe: bool,
    pub probe_questions: usize,
    pub seed: u64,
    #[serde(deserialize_with = "salt")]
    pub salt: Option<String>,
    #[serde(deserialize_with = "lenient::word")]
    pub decision: DecisionKind,
    #[serde(deserialize_with = "tools")]
    pub tools: Option<Vec<String>>,
    #[serde(deserialize_with = "lenient::word")]
    pub decide_at: DecideAt,
    #[serde(deserialize_with = "lenient::word")]
    pub decide_every: DecideEvery,
    pub lag_minutes: u32,
    pub bars_path: Option<PathBuf>,
    pub bars_columns: Roles,
    pub tickers_path: Option<PathBuf>,
    pub splits_path: Option<PathBuf>,
    pub dividends_path: Option<PathBuf>,
    pub universe_path: Option<PathBuf>,
    pub delisting_returns_path: Option<PathBuf>,
    pub factors_path: Option<PathBuf>,
    #[serde(deserialize_with = "price_basis")]
    pub price_basis: Option<PriceBasis>,
    pub hold_sessions: usize,
    #[serde(deserialize_with = "lenient::money")]
    pub initial_capital: f64,
    pub benchmark_symbol: Option<String>,
    pub delisting_return: Option<f64>,
    pub assumptions: Assumptions,
    pub costs: Costs,
    /// Read these two through [`Config::declared_models`].
    pub model: Model,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SessionSource {
    Exchange,
    Bars,
    /// The days on which the release has rows.
    Partitions,
}

/// What a blocked attempt on the network does, besides making the run invalid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnEgress {
    /// It ends the run.
    Abort,
    Continue,
}

fn bundle_format<'de, D: Deserializer<'de>>(input: D) -> Result<Format, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Choice {
        Auto,
        Jsonl,
        Parquet,
    }
    Ok(match lenient::word(input)? {
        Choice::Auto => Format::default(),
        Choice::Jsonl => Format::Jsonl,
        Choice::Parquet => Format::Parquet,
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
    /// The market's files, each with its key.
    pub(super) fn market_paths(&self) -> [(&'static str, &Option<PathBuf>); 7] {
        [
            ("bars_path", &self.bars_path),
            ("tickers_path", &self.tickers_path),
            ("splits_path", &self.splits_path),
            ("dividends_path", &self.dividends_path),
            ("universe_path", &self.universe_path),
            ("delisting_returns_path", &self.delisting_returns_path),
            ("factors_path", &self.factors_path),
        ]
    }

    /// The release and the market data, none of which an agent may read.
    pub fn data_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.bundle_path.iter().chain(self.market_paths().into_iter().flat_map(|it| it.1))
    }

    /// The same config, for use from any working folder.
    pub fn with_absolute_paths(mut self) -> Result<Self> {
        for path in self.paths_mut() {
            *path = std::path::absolute(&path)?;
        }
        self.file = self.file.map(std::path::absolute).transpose()?;
        Ok(self)
    }

    /// Every path that it names.
    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let data = [
            &mut self.bundle_path,
            &mut self.bars_path,
            &mut self.tickers_path,
            &mut self.splits_path,
            &mut self.dividends_path,
            &mut self.universe_path,
            &mut self.delisting_returns_path,
            &mut self.factors_path,
        ];
        data.into_iter().flatten().chain(&mut self.agent_files)
    }

    /// Its release, if it has one.
    pub fn release(&self, open: fn(&Path) -> Result<Release>) -> Result<Option<Release>> {
        self.bundle_path.as_deref().map(open).transpose()
    }

    pub fn price_files(&self) -> Option<PriceFiles> {
        let (splits, dividends) = (self.splits_path.clone(), self.dividends_path.clone());
        let prices = PriceFiles::new(self.bars_path.as_ref()?);
        Some(PriceFiles {
            splits,
            dividends,
            basis: self.price_basis,
            columns: self.bars_columns.clone(),
            ..prices
        })
    }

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

    /// Whether the run may have what a tool needs. Only its release can say what that holds.
    pub(super) fn has(&self, needs: Needs) -> bool {
        match needs {
            Needs::Documents | Needs::Facts => self.bundle_path.is_some(),
            Needs::Bars => self.bars_path.is_some(),
            Needs::Portfolio => self.decision.is_portfolio(),
        }
    }

    /// The tools that the agent gets if the release has what they need, each with that need.
    pub(crate) fn offered_tools(&self) -> impl Iterator<Item = (&'static str, Needs)> {
        pit_world::catalogue().filter(|(name, needs)| match &self.tools {
            Some(chosen) => chosen.iter().any(|it| it == name),
            None if self.decision.is_portfolio() => self.has(*needs),
            None => matches!(needs, Needs::Documents | Needs::Facts),
        })
    }

    /// Whether the agent sees or trades securities by their tickers.
    pub fn shows_prices(&self) -> bool {
        self.decision.is_portfolio() || self.offered_tools().any(|it| it.1 == Needs::Bars)
    }

    /// The rows that a run loads of a release, those of the look-back included.
    pub fn selection(&self, release: &Release) -> Selection {
        let stored = self.arms.iter().map(|arm| if arm == Arm::DECOY { Arm::MAIN } else { arm });
        let (arms, forms) = (stored.map(str::to_owned).collect(), self.forms.clone());
        let (whole, all) = (
            release.window(),
            Selection { arms, forms, format: self.bundle_format, ..Selection::default() },
        );
        // Facts are there on any day, so they set no window.
        if !release.kinds().has_documents() {
            return all;
        }
        let start = self.start.unwrap_or(whole.start);
        // A start outside the release is passed on as it is, for the release to refuse.
        let first_day = if whole.contains(start) && self.end.is_none_or(|end| start <= end) {
            start.saturating_sub(i32::from(self.lookback_days).days()).max(whole.start)
        } else {
            start
        };
        Selection { start: Some(first_day), end: self.end, ..all }
    }
}
