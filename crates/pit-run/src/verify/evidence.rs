//! What a second reader has of a run.

use std::path::PathBuf;

use pit_base::{Error, Result};
use pit_episode::Config;

use crate::Outputs;
use crate::stored::v2::Body;

/// The files to hold a receipt against. Each one that is given is checked.
#[derive(Debug, Clone, Default, serde::Deserialize)]
pub struct Evidence {
    pub trajectory: Option<PathBuf>,
    pub bundle: Option<PathBuf>,
    pub bars: Option<PathBuf>,
    pub tickers: Option<PathBuf>,
    pub recording: Option<PathBuf>,
    /// Whether to ask every tool call again and derive the whole body again.
    pub recompute: bool,
}

impl Evidence {
    /// All that a run of `config` reads and writes but its recording, to be recomputed.
    pub fn of_run(config: &Config, outputs: &Outputs) -> Self {
        Self {
            trajectory: Some(outputs.trajectory.clone()),
            bundle: Some(config.bundle_path.clone()),
            bars: config.bars_path.clone(),
            tickers: config.tickers_path.clone(),
            recording: None,
            recompute: true,
        }
    }

    pub(super) fn check_is_enough(&self, body: &Body) -> Result<()> {
        let (was_scored, has_bars) = (body.bars_sha256.is_some(), self.bars.is_some());
        let problem = if self.recompute && (self.trajectory.is_none() || self.bundle.is_none()) {
            "`--recompute` needs `--trajectory` and `--bundle`"
        } else if self.recording.is_some() && self.trajectory.is_none() {
            "`--recording` needs `--trajectory`"
        } else if !was_scored && (has_bars || self.tickers.is_some()) {
            "this run had no bars, so leave out `--bars` and `--tickers`"
        } else if has_bars != self.tickers.is_some() {
            "`--bars` and `--tickers` go together"
        } else if self.recompute && was_scored && !has_bars {
            "this run was scored, so `--recompute` needs `--bars` and `--tickers`"
        } else {
            return Ok(());
        };
        Err(Error::new(problem).hint("the receipt's `config` has the names of the run's files"))
    }

    /// The run's config, with its data where the verifier has it.
    pub(super) fn config(&self, body: &Body) -> Result<Config> {
        let config = body.config.to_live(self.bundle.clone().unwrap_or_default())?;
        Ok(Config { bars_path: self.bars.clone(), tickers_path: self.tickers.clone(), ..config })
    }
}
