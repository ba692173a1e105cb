//! A run's config, as the user wrote it and checked.

mod assumptions;
mod model;

use std::path::{Path, PathBuf};

use jiff::ToSpan;
use jiff::civil::Date;
use pit_base::atomic::folder_of;
use pit_base::{Error, Result, canonical};
use pit_input::prices::{PriceBasis, PriceFiles};
use pit_input::{lenient, settings};
use pit_release::{Arm, Format, Selection, Window};
use pit_world::Clock;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

pub use self::assumptions::Assumptions;
pub use self::model::Model;

/// Everything that the user chooses of a run, but for its agent.
/// `docs/runs.md` and `docs/scoring.md` explain each key.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub bundle_path: PathBuf,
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
    pub repeats: u32,
    pub probe: bool,
    pub probe_questions: usize,
    pub seed: u64,
    pub bars_path: Option<PathBuf>,
    pub tickers_path: Option<PathBuf>,
    #[serde(deserialize_with = "price_basis")]
    pub price_basis: Option<PriceBasis>,
    pub hold_sessions: usize,
    #[serde(deserialize_with = "lenient::money")]
    pub initial_capital: f64,
    pub benchmark_symbol: Option<String>,
    pub delisting_return: Option<f64>,
    pub assumptions: Assumptions,
    pub model: Model,
    /// The file that it was read from.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            bundle_path: PathBuf::new(),
            bundle_format: Format::default(),
            arms: vec![Arm::MAIN.to_owned()],
            clocks: Clock::ALL.to_vec(),
            forms: Vec::new(),
            start: None,
            end: None,
            lookback_days: 0,
            session_source: SessionSource::Exchange,
            on_egress: OnEgress::Abort,
            max_failed_share: 0.05,
            decision_timeout_seconds: 300.0,
            agent_files: Vec::new(),
            repeats: 1,
            probe: false,
            probe_questions: 40,
            seed: 0,
            bars_path: None,
            tickers_path: None,
            price_basis: None,
            hold_sessions: 1,
            initial_capital: 1_000_000.0,
            benchmark_symbol: None,
            delisting_return: None,
            assumptions: Assumptions::default(),
            model: Model::default(),
            file: None,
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

/// EDGAR spells every form in capitals.
fn forms<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(lenient::list(input)?.iter().map(|form| form.to_uppercase()).collect())
}

impl Config {
    /// Reads a JSON or YAML file. A relative path in it starts from the file's folder, or from the
    /// working folder if only that has it.
    pub fn read(path: &Path) -> Result<Self> {
        let keys = settings::read_value_keeping_digits(path, "initial_capital")?;
        let mut config = Self::from_value(&keys).map_err(|error| error.in_file(path))?;
        config.file = Some(path.to_owned());
        let paths = [&mut config.bundle_path].into_iter().chain(&mut config.agent_files);
        for named in paths.chain(&mut config.bars_path).chain(&mut config.tickers_path) {
            let beside_config = folder_of(path).join(&named);
            if folder_of(path) != Path::new(".") && (beside_config.exists() || !named.exists()) {
                *named = beside_config;
            }
        }
        Ok(config)
    }

    /// Reads the keys of a config from plain data. Relative paths start from the working folder.
    pub fn from_value(keys: &Value) -> Result<Self> {
        if !keys.is_object() {
            return Err(Error::new("a config is an object of keys and values")
                .hint(r#"the smallest is {"bundle_path": "RELEASE"}"#));
        }
        let defaults = json!(Self::default());
        let known = defaults.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        // The receipt holds six decimals, so the run must not act on more.
        let keys = lenient::tidy_keys(canonical::as_recorded(keys), &Vec::from_iter(known))?;
        let keys = keys.into();
        check_objects(&keys, &defaults, "")?;
        let mut config: Self = settings::from_value(keys)?;
        config.initial_capital = canonical::round(config.initial_capital);
        config.check().and_then(|()| config.check_scoring()).and_then(|()| config.model.check())?;
        Ok(config)
    }

    /// The release and the market data, none of which an agent may read.
    pub fn data_paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.bundle_path].into_iter().chain(&self.bars_path).chain(&self.tickers_path)
    }

    pub fn price_files(&self) -> Option<PriceFiles> {
        Some(PriceFiles { basis: self.price_basis, ..PriceFiles::new(self.bars_path.as_ref()?) })
    }

    /// The rows that a run loads of a release that covers `whole`, those of the look-back included.
    pub fn selection(&self, whole: Window) -> Selection {
        let start = self.start.unwrap_or(whole.start);
        // A start outside the release is passed on as it is, for the release to refuse.
        let first_day = if whole.contains(start) && self.end.is_none_or(|end| start <= end) {
            start.saturating_sub(i32::from(self.lookback_days).days()).max(whole.start)
        } else {
            start
        };
        let (arms, forms) = (self.arms.clone(), self.forms.clone());
        Selection { arms, forms, start: Some(first_day), end: self.end, format: self.bundle_format }
    }

    fn check(&self) -> Result<()> {
        let require = |holds: bool, rule: &str| if holds { Ok(()) } else { Err(Error::new(rule)) };
        require(self.bundle_path != Path::new(""), "missing key `bundle_path`")
            .map_err(|error| error.hint("name the folder that `pit-harness build --out` made"))?;
        require(is_set(&self.arms), "`arms` must name at least one arm, and each once")?;
        require(is_set(&self.clocks), "`clocks` must name at least one clock, and each once")?;
        require((1..=1_000).contains(&self.repeats), "`repeats` must be from 1 to 1000")?;
        require(
            (1..=10_000).contains(&self.probe_questions),
            "`probe_questions` must be from 1 to 10000",
        )?;
        require(
            (0.0..=1.0).contains(&self.max_failed_share),
            "`max_failed_share` must be from 0 to 1",
        )?;
        require(
            (0.001..=86_400.0).contains(&self.decision_timeout_seconds),
            "`decision_timeout_seconds` must be above 0 and at most 86400",
        )?;
        require(
            self.session_source != SessionSource::Bars || self.bars_path.is_some(),
            "`session_source` is `bars`, which needs `bars_path`",
        )
    }

    fn check_scoring(&self) -> Result<()> {
        let refuse = |cause: String, hint: &str| Err(Error::new(cause).hint(hint));
        let Self { hold_sessions, initial_capital, .. } = self;
        if !(1..=10_000).contains(hold_sessions) {
            return refuse(format!("`hold_sessions` is {hold_sessions}"), "give 1 to 10000");
        }
        if !(1.0..=1e15).contains(initial_capital) {
            return refuse(format!("`initial_capital` is {initial_capital}"), "give 1 to 1e15");
        }
        if let Some(wrong) = self.delisting_return.filter(|it| !(-1.0..=10.0).contains(it)) {
            let hint = "give a share of the last close from -1 to 10: a loss of 30% is -0.3";
            return refuse(format!("`delisting_return` is {wrong}"), hint);
        }
        let needs_bars =
            |key| refuse(format!("`{key}` needs `bars_path`"), "add bars, or remove it");
        match (&self.bars_path, &self.tickers_path, &self.benchmark_symbol) {
            (Some(_), None, _) => refuse(
                "`bars_path` needs `tickers_path`".to_owned(),
                "give a table of cik,symbol or SEC's company_tickers.json",
            ),
            (None, Some(_), _) => needs_bars("tickers_path"),
            (None, _, Some(_)) => needs_bars("benchmark_symbol"),
            (None, ..) if self.price_basis.is_some() => needs_bars("price_basis"),
            _ => Ok(()),
        }
    }
}

/// Serde would take a list for an object, and its items for the keys in their order.
fn check_objects(given: &Value, defaults: &Value, path: &str) -> Result<()> {
    for (key, default) in defaults.as_object().into_iter().flatten().filter(|it| it.1.is_object()) {
        if given[key].is_array() {
            return Err(Error::new(format!("`{path}{key}` is a list"))
                .hint("write one object of keys and values"));
        }
        check_objects(&given[key], default, &format!("{path}{key}."))?;
    }
    Ok(())
}

fn is_set<T: PartialEq>(items: &[T]) -> bool {
    !items.is_empty() && items.iter().enumerate().all(|(n, item)| !items[..n].contains(item))
}
