//! `pit-harness verify`.

use std::path::PathBuf;

use pit_base::Result;
use pit_run::Evidence;

use crate::console::say;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The receipt
    receipt: PathBuf,
    #[command(flatten)]
    files: RunFiles,
    /// Also ask every tool call again, and derive every figure from the recorded decisions
    #[arg(long)]
    recompute: bool,
}

/// The files that a receipt binds.
#[derive(clap::Args)]
pub(super) struct RunFiles {
    /// The run's trajectory
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// Its release
    #[arg(long, value_name = "RELEASE")]
    bundle: Option<PathBuf>,
    /// Its bars
    #[arg(long, value_name = "PATH")]
    bars: Option<PathBuf>,
    /// Its ticker map
    #[arg(long, value_name = "FILE")]
    tickers: Option<PathBuf>,
    /// Its recording of model calls
    #[arg(long, value_name = "FILE")]
    recording: Option<PathBuf>,
}

impl RunFiles {
    pub(super) fn into_evidence(self, recompute: bool) -> Evidence {
        let Self { trajectory, bundle, bars, tickers, recording } = self;
        Evidence { trajectory, bundle, bars, tickers, recording, recompute }
    }
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let evidence = args.files.into_evidence(args.recompute);
    let verification = pit_run::verify(&args.receipt, &evidence)?;
    say(&verification)?;
    for (flag, file) in [("trajectory", &evidence.trajectory), ("bundle", &evidence.bundle)] {
        if file.is_none() {
            eprintln!("note: the {flag} was not checked; `--{flag}` names it");
        }
    }
    Ok(u8::from(!verification.is_ok()))
}
