//! `pit-harness verify`.

use std::path::{Path, PathBuf};

use pit_base::terminal::say;
use pit_base::{Error, Result};
use pit_guard::Interpreter;
use pit_run::{Evidence, Progress};

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Check this folder, which `run --out` wrote, or this receipt.
    #[arg(value_name = "DIR|RECEIPT")]
    receipt: PathBuf,
    #[command(flatten)]
    files: RunFiles,
    /// Also ask every tool call again, and compute every figure from the recorded decisions.
    ///
    /// It needs the trajectory and the data. A folder is always checked in this way.
    #[arg(long)]
    recompute: bool,
    /// Also run the agent's code from the folder, and check that it makes the same decisions.
    ///
    /// The code runs under the guard. No other command runs code from a run's folder.
    #[arg(long)]
    rerun: bool,
}

/// The files that a receipt binds.
#[derive(clap::Args)]
pub(super) struct RunFiles {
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
pub(super) struct DataFiles {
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
    pub(super) fn into_evidence(self, recompute: bool) -> Evidence {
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

pub(crate) fn run(args: Args) -> Result<u8> {
    let evidence = args.files.into_evidence(args.recompute);
    if args.receipt.is_dir() {
        return folder(&args.receipt, evidence, args.rerun);
    }
    if args.rerun {
        return Err(Error::new("`--rerun` takes the agent from a run's folder")
            .in_file(args.receipt)
            .hint("name the folder that `run --out` wrote"));
    }
    let verification = pit_run::verify(&args.receipt, &evidence)?;
    say(&verification);
    let console = Console::new();
    verification.left_out(&evidence).into_iter().for_each(|it| console.show(Progress::Note(it)));
    Ok(u8::from(!verification.is_ok()))
}

fn folder(folder: &Path, given: Evidence, rerun: bool) -> Result<u8> {
    pit_base::interrupt::catch_signals()?;
    let (console, python) = (Console::new(), rerun.then(Interpreter::from_environment));
    let verdict = crate::verify_folder(folder, given, python, &|it| console.show(it))?;
    drop(console);
    say(&verdict);
    Ok(u8::from(!verdict.is_ok()))
}
