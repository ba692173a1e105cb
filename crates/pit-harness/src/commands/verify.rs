//! `pit-harness verify`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::tell;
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
    /// Its `splits_path`
    #[arg(long, value_name = "FILE")]
    splits: Option<PathBuf>,
    /// Its `dividends_path`
    #[arg(long, value_name = "FILE")]
    dividends: Option<PathBuf>,
    /// Its universe
    #[arg(long, value_name = "FILE")]
    universe: Option<PathBuf>,
    /// Its table of delisting returns
    #[arg(long, value_name = "FILE")]
    delisting_returns: Option<PathBuf>,
    /// Its table of factors
    #[arg(long, value_name = "FILE")]
    factors: Option<PathBuf>,
    /// Its recording of model calls
    #[arg(long, value_name = "FILE")]
    recording: Option<PathBuf>,
}

impl RunFiles {
    pub(super) fn into_evidence(self, recompute: bool) -> Evidence {
        Evidence {
            trajectory: self.trajectory,
            bundle: self.bundle,
            bars: self.bars,
            tickers: self.tickers,
            splits: self.splits,
            dividends: self.dividends,
            universe: self.universe,
            delisting_returns: self.delisting_returns,
            factors: self.factors,
            recording: self.recording,
            recompute,
            keeps_journals: false,
        }
    }
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let evidence = args.files.into_evidence(args.recompute);
    let verification = pit_run::verify(&args.receipt, &evidence)?;
    say(&verification)?;
    let data = match verification.receipt.as_ref().is_some_and(|it| it.body.release.is_none()) {
        true => ("bars", "were", &evidence.bars),
        false => ("bundle", "was", &evidence.bundle),
    };
    for (flag, was, file) in [("trajectory", "was", &evidence.trajectory), data] {
        if file.is_none() {
            tell(format_args!("note: the {flag} {was} not checked; `--{flag}` names it"));
        }
    }
    Ok(u8::from(!verification.is_ok()))
}
