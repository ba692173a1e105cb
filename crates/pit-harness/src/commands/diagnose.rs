//! `pit-harness diagnose`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::say;
use pit_ledger::{Inputs, TOLERANCE};

use super::shared::ledger::{InputArgs, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Explain the curve in this table of `date,equity`.
    #[arg(long, value_name = "FILE")]
    equity: PathBuf,
    /// Check the curve against the assumptions that this file declares.
    #[arg(long, value_name = "FILE")]
    assumptions: Option<PathBuf>,
    /// Take two curves to agree if they never differ by more than this share of equity.
    #[arg(long, default_value_t = TOLERANCE)]
    tolerance: f64,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let Args { inputs, equity, assumptions, tolerance } = args;
    let diagnosis =
        Inputs::try_from(inputs)?.diagnose(&equity, assumptions.as_deref(), tolerance)?;
    warn(&diagnosis.warnings, &diagnosis.left_out);
    say(&diagnosis);
    Ok(if diagnosis.passed { 0 } else { 1 })
}
