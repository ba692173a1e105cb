//! What a second reader has of a run.

use std::path::PathBuf;

use pit_base::{Error, Result};
use pit_episode::Config;

use crate::stored::v1;
use crate::stored::v2::Body;

/// The files to hold a receipt against. Each one that is given is checked.
#[derive(Debug, Clone, Default, serde::Deserialize)]
pub struct Evidence {
    pub trajectory: Option<PathBuf>,
    pub bundle: Option<PathBuf>,
    pub bars: Option<PathBuf>,
    pub tickers: Option<PathBuf>,
    pub splits: Option<PathBuf>,
    pub dividends: Option<PathBuf>,
    pub universe: Option<PathBuf>,
    pub delisting_returns: Option<PathBuf>,
    pub factors: Option<PathBuf>,
    pub recording: Option<PathBuf>,
    /// Whether to ask every tool call again and derive the whole body again.
    #[serde(default)]
    pub recompute: bool,
}

/// One of the files of a market: its flag, whether the run had it, and whether it is given.
type MarketFile = (&'static str, bool, bool);

impl Evidence {
    /// All the data that a run of `config` reads, to be recomputed.
    pub(crate) fn of_data(config: &Config) -> Self {
        Self {
            bundle: config.bundle_path.clone(),
            bars: config.bars_path.clone(),
            tickers: config.tickers_path.clone(),
            splits: config.splits_path.clone(),
            dividends: config.dividends_path.clone(),
            universe: config.universe_path.clone(),
            delisting_returns: config.delisting_returns_path.clone(),
            factors: config.factors_path.clone(),
            recompute: true,
            ..Self::default()
        }
    }

    /// The release and the market's files, each with its flag.
    pub(crate) fn data_files(&mut self) -> [(&'static str, &mut Option<PathBuf>); 8] {
        [
            ("--bundle", &mut self.bundle),
            ("--bars", &mut self.bars),
            ("--tickers", &mut self.tickers),
            ("--splits", &mut self.splits),
            ("--dividends", &mut self.dividends),
            ("--universe", &mut self.universe),
            ("--delisting-returns", &mut self.delisting_returns),
            ("--factors", &mut self.factors),
        ]
    }

    pub(crate) fn data_paths(&self) -> Vec<PathBuf> {
        self.clone().data_files().into_iter().filter_map(|(_, file)| file.take()).collect()
    }

    /// The flags of the market's files that a run had.
    pub fn market_flags(body: &Body) -> Vec<&'static str> {
        Self::default().market_files(body).iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    pub fn is_enough_to_recompute(&self, body: &Body) -> bool {
        Self { recompute: true, ..self.clone() }.check_is_enough(body).is_ok()
    }

    pub(super) fn check_is_enough(&self, body: &Body) -> Result<()> {
        let (files, had_release) = (self.market_files(body), body.release.is_some());
        let market = listed(&Self::market_flags(body));
        let lacks_any = files.iter().any(|&(_, had, is_given)| had && !is_given);
        let surplus = files.iter().find(|&&(_, had, is_given)| is_given && !had);
        let problem = if self.recompute
            && (self.trajectory.is_none() || had_release && self.bundle.is_none())
        {
            let flags =
                if had_release { &["--trajectory", "--bundle"][..] } else { &["--trajectory"] };
            format!("`--recompute` needs {}", listed(flags))
        } else if self.recording.is_some() && self.trajectory.is_none() {
            "`--recording` needs `--trajectory`".to_owned()
        } else if self.bundle.is_some() && !had_release {
            "this run had no release, so leave out `--bundle`".to_owned()
        } else if surplus.is_some() && body.bars_sha256.is_none() {
            "this run had no bars, so leave out `--bars` and `--tickers`".to_owned()
        } else if let Some((flag, ..)) = surplus {
            format!("this run's config named no such file, so leave out `{flag}`")
        } else if lacks_any && files.iter().any(|it| it.2) {
            format!("{market} go together")
        } else if lacks_any && self.recompute {
            format!("this run was scored, so `--recompute` needs {market}")
        } else {
            return Ok(());
        };
        Err(Error::new(problem).hint("the receipt's `config` has the names of the run's files"))
    }

    /// The run's config, with its data where the verifier has it, to be read as far as the run had it.
    pub(super) fn config(&self, body: &Body) -> Result<Config> {
        let scope = body.data_scope.as_ref().filter(|_| body.schema_version != v1::VERSION);
        Ok(Config {
            bundle_path: self.bundle.clone(),
            bars_path: self.bars.clone(),
            tickers_path: self.tickers.clone(),
            splits_path: self.splits.clone(),
            dividends_path: self.dividends.clone(),
            universe_path: self.universe.clone(),
            delisting_returns_path: self.delisting_returns.clone(),
            factors_path: self.factors.clone(),
            data_scope: scope.map(|scope| scope.to_live().into()),
            ..body.config.to_live()?
        })
    }

    fn market_files(&self, Body { config, .. }: &Body) -> [MarketFile; 7] {
        [
            ("--bars", &config.bars_path, &self.bars),
            ("--tickers", &config.tickers_path, &self.tickers),
            ("--splits", &config.splits_path, &self.splits),
            ("--dividends", &config.dividends_path, &self.dividends),
            ("--universe", &config.universe_path, &self.universe),
            ("--delisting-returns", &config.delisting_returns_path, &self.delisting_returns),
            ("--factors", &config.factors_path, &self.factors),
        ]
        .map(|(flag, had, given)| (flag, had.is_some(), given.is_some()))
    }
}

fn listed(flags: &[&str]) -> String {
    match flags {
        [first @ .., last] if !first.is_empty() => format!("`{}` and `{last}`", first.join("`, `")),
        _ => format!("`{}`", flags.concat()),
    }
}
