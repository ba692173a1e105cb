//! The flags that name a run's files, for the commands that read a finished run.

use std::path::PathBuf;

use pit_run::Evidence;

/// The files that a receipt binds.
#[derive(clap::Args)]
pub(crate) struct RunFiles {
    /// Read the run's trajectory from this file.
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    #[command(flatten)]
    data: DataFiles,
    /// Read the run's model calls from this recording.
    #[arg(long, value_name = "FILE")]
    recording: Option<PathBuf>,
}

/// A run's release and market data.
#[derive(clap::Args)]
pub(crate) struct DataFiles {
    /// Read the run's release from this folder, in place of its `bundle_path`.
    #[arg(long, value_name = "RELEASE")]
    bundle: Option<PathBuf>,
    /// Read the run's prices from here, in place of its `bars_path`.
    #[arg(long, value_name = "PATH")]
    bars: Option<PathBuf>,
    /// Read the run's ticker map from this file, in place of its `tickers_path`.
    #[arg(long, value_name = "FILE")]
    tickers: Option<PathBuf>,
    /// Read the run's splits from this file, in place of its `splits_path`.
    #[arg(long, value_name = "FILE")]
    splits: Option<PathBuf>,
    /// Read the run's dividends from this file, in place of its `dividends_path`.
    #[arg(long, value_name = "FILE")]
    dividends: Option<PathBuf>,
    /// Read the run's universe from this file, in place of its `universe_path`.
    #[arg(long, value_name = "FILE")]
    universe: Option<PathBuf>,
    /// Read the run's delisting returns from this file, in place of its `delisting_returns_path`.
    #[arg(long, value_name = "FILE")]
    delisting_returns: Option<PathBuf>,
    /// Read the run's factor returns from this file, in place of its `factors_path`.
    #[arg(long, value_name = "FILE")]
    factors: Option<PathBuf>,
}

impl RunFiles {
    pub(crate) fn into_evidence(self, recompute: bool) -> Evidence {
        let Self { trajectory, data, recording } = self;
        let recording = recording.as_deref().map(pit_run::with_spare_calls);
        Evidence { trajectory, recording, recompute, ..data.into() }
    }
}

impl From<DataFiles> for Evidence {
    fn from(files: DataFiles) -> Self {
        Self {
            bundle: files.bundle,
            bars: files.bars,
            tickers: files.tickers,
            splits: files.splits,
            dividends: files.dividends,
            universe: files.universe,
            delisting_returns: files.delisting_returns,
            factors: files.factors,
            ..Self::default()
        }
    }
}
