//! `pit-harness compare`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::say;

use super::verify::DataFiles;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Two or more folders that `run --out` wrote
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The folder for comparison.json, its tables and report.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many runs were tried in all, for the deflated Sharpe ratio [default: those given]
    #[arg(long, value_name = "N")]
    trials: Option<u64>,
    #[command(flatten, next_help_heading = "Data that is not where the runs' folders say")]
    data: DataFiles,
}

pub(crate) fn run(Args { runs, out, trials, data }: Args) -> Result<u8> {
    say(crate::compare(&runs, &data.into(), trials, Some(&out))?);
    Ok(0)
}
