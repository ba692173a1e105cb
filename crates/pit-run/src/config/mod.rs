//! A run's config: what the user wrote, checked, and the form in which a receipt binds it.

mod cutoff;
mod lenient;

use std::path::{Path, PathBuf};

use jiff::civil::Date;
use pit_base::atomic::folder_of;
use pit_base::{Error, Result, canonical, did_you_mean};
use pit_gateway::ModelSettings;
use pit_input::settings;
use pit_input::table::{parse_money, quote};
use pit_release::{Arm, Format};
use pit_world::Clock;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub(crate) use self::cutoff::last_day_of_training;

const CAPITAL: &str = "initial_capital";

/// Everything that decides a run, but for its agent.
#[derive(Debug, Clone)]
pub struct Config {
    pub(crate) design: Design,
    pub(crate) scoring: pit_episode::Settings,
    pub(crate) model: ModelSettings,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
}

/// The keys that are neither about scoring nor about the model. `docs/runs.md` explains each.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Design {
    pub(crate) bundle_path: PathBuf,
    #[serde(deserialize_with = "lenient::word")]
    pub(crate) bundle_format: BundleFormat,
    #[serde(deserialize_with = "lenient::words")]
    pub(crate) arms: Vec<String>,
    #[serde(deserialize_with = "lenient::words")]
    pub(crate) clocks: Vec<Clock>,
    #[serde(deserialize_with = "lenient::forms")]
    pub(crate) forms: Vec<String>,
    #[serde(deserialize_with = "lenient::date")]
    pub(crate) start: Option<Date>,
    #[serde(deserialize_with = "lenient::date")]
    pub(crate) end: Option<Date>,
    pub(crate) lookback_days: u16,
    #[serde(deserialize_with = "lenient::word")]
    pub(crate) session_source: SessionSource,
    #[serde(deserialize_with = "lenient::word")]
    pub(crate) on_egress: OnEgress,
    pub(crate) max_failed_share: f64,
    pub(crate) decision_timeout_seconds: f64,
    pub(crate) agent_files: Vec<PathBuf>,
    pub(crate) repeats: u32,
    pub(crate) probe: bool,
    pub(crate) probe_questions: usize,
    pub(crate) seed: u64,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            bundle_path: PathBuf::new(),
            bundle_format: BundleFormat::Auto,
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
            probe_questions: pit_episode::probe::DEFAULT_QUESTIONS,
            seed: 0,
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BundleFormat {
    Auto,
    Jsonl,
    Parquet,
}

impl From<BundleFormat> for Format {
    fn from(format: BundleFormat) -> Self {
        match format {
            BundleFormat::Auto => Self::default(),
            BundleFormat::Jsonl => Self::Jsonl,
            BundleFormat::Parquet => Self::Parquet,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SessionSource {
    Exchange,
    Bars,
    Partitions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnEgress {
    Abort,
    Continue,
}

impl Config {
    /// Reads a JSON or YAML file. A relative path in it starts from the file's folder, or from the
    /// working folder if only that has it.
    pub fn read(path: &Path) -> Result<Self> {
        let mut config = Self::from_value(settings::read_value_keeping_digits(path, CAPITAL)?)
            .map_err(|e| e.in_file(path))?;
        config.file = Some(path.to_owned());
        for named in config.paths() {
            let beside_config = folder_of(path).join(&named);
            if folder_of(path) != Path::new(".") && (beside_config.exists() || !named.exists()) {
                *named = beside_config;
            }
        }
        Ok(config)
    }

    /// Reads the keys of a config from plain data. Relative paths start from the working folder.
    pub fn from_value(value: Value) -> Result<Self> {
        // The receipt holds six decimals, so the run must not act on more.
        let Value::Object(given) = canonical::as_recorded(&value) else {
            return Err(Error::new("a config is an object of keys and values")
                .hint(r#"the smallest is {"bundle_path": "RELEASE"}"#));
        };
        let known = Self::default_keys();
        let (mut design, mut scoring, mut model) = (Map::new(), Map::new(), Map::new());
        for (typed, value) in given {
            let key = typed.to_lowercase();
            let value = match value {
                Value::String(text) if key == CAPITAL => {
                    let capital = parse_money(&text).map_err(|error| error.about(quote(&key)))?;
                    canonical::as_recorded(&capital.into())
                }
                other => other,
            };
            let part = match key.as_str() {
                "model" => &mut model,
                key if pit_episode::Settings::KEYS.contains(&key) => &mut scoring,
                key if known.contains_key(key) => &mut design,
                _ => {
                    let hint = did_you_mean(&key, known.keys().map(String::as_str));
                    return Err(Error::new(format!("unknown key `{typed}`")).hint(hint));
                }
            };
            if !value.is_null() && part.insert(key, value).is_some() {
                return Err(Error::new(format!("the key `{typed}` is given twice")));
            }
        }

        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Model {
            model: ModelSettings,
        }
        let config = Self {
            design: settings::from_value(design.into())?,
            scoring: settings::from_value(scoring.into())?,
            model: settings::from_value::<Model>(model.into())?.model,
            file: None,
        };
        config.check()?;
        Ok(config)
    }

    /// Reads a receipt's config, whose model is a record and no longer a way to reach one.
    pub(crate) fn from_recorded(recorded: &Value) -> Result<Self> {
        let mut recorded = recorded.clone();
        if let Some(Value::Object(model)) = recorded.get_mut("model") {
            let declared = ["name", "version", "provider", "training_cutoff", "declared_by"];
            model.retain(|key, _| declared.contains(&key.as_str()));
        }
        Self::from_value(recorded)
    }

    /// The config as the trajectory records it: every default filled in, paths as base names, and
    /// without what cannot change a result.
    pub(crate) fn recorded(&self) -> Value {
        let mut config = self.clone();
        config.paths().for_each(|path| *path = base_name(path).into());
        let mut keys = config.keys();
        keys.insert("model".to_owned(), self.model.receipt_view());
        keys.remove("bundle_format");
        canonical::as_recorded(&keys.into())
    }

    /// Every key, in the form that [`from_value`](Self::from_value) reads.
    pub(crate) fn keys(&self) -> Map<String, Value> {
        let parts = [json!(self.design), json!(self.scoring), json!({"model": self.model})];
        parts
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(k, v)| (k.clone(), v.clone()))
            .collect()
    }

    fn default_keys() -> Map<String, Value> {
        let (design, scoring, model) = Default::default();
        Self { design, scoring, model, file: None }.keys()
    }

    /// The release and the market data, none of which an agent may read.
    pub(crate) fn data_paths(&self) -> impl Iterator<Item = &PathBuf> {
        let scoring = &self.scoring;
        [&self.design.bundle_path]
            .into_iter()
            .chain(&scoring.bars_path)
            .chain(&scoring.tickers_path)
    }

    /// Every file and folder that the run reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.data_paths().chain(&self.design.agent_files).chain(&self.file)
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let Self { design, scoring, .. } = self;
        ([&mut design.bundle_path].into_iter().chain(&mut design.agent_files))
            .chain(&mut scoring.bars_path)
            .chain(&mut scoring.tickers_path)
    }

    fn check(&self) -> Result<()> {
        let design = &self.design;
        let require = |holds: bool, rule: &str| if holds { Ok(()) } else { Err(Error::new(rule)) };
        require(design.bundle_path != Path::new(""), "missing key `bundle_path`")
            .map_err(|error| error.hint("name the folder that `pit-harness build --out` made"))?;
        require(is_set(&design.arms), "`arms` must name at least one arm, and each once")?;
        require(is_set(&design.clocks), "`clocks` must name at least one clock, and each once")?;
        require((1..=1_000).contains(&design.repeats), "`repeats` must be from 1 to 1000")?;
        require(
            (1..=10_000).contains(&design.probe_questions),
            "`probe_questions` must be from 1 to 10000",
        )?;
        require(
            (0.0..=1.0).contains(&design.max_failed_share),
            "`max_failed_share` must be from 0 to 1",
        )?;
        require(
            (0.001..=86_400.0).contains(&design.decision_timeout_seconds),
            "`decision_timeout_seconds` must be above 0 and at most 86400",
        )?;
        require(
            design.session_source != SessionSource::Bars || self.scoring.bars_path.is_some(),
            "`session_source` is `bars`, which needs `bars_path`",
        )?;
        last_day_of_training(&self.model)?;
        self.model.check()
    }
}

fn is_set<T: PartialEq>(items: &[T]) -> bool {
    !items.is_empty() && items.iter().enumerate().all(|(n, item)| !items[..n].contains(item))
}

/// The last part of a path, which is all that a hashed file may say of it.
fn base_name(path: &Path) -> String {
    let whole = std::fs::canonicalize(path).unwrap_or_default();
    path.file_name().or(whole.file_name()).unwrap_or("/".as_ref()).to_string_lossy().into_owned()
}
