//! `pit-harness compare`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::say;

use super::shared::run_files::DataFiles;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Compare the runs in these folders. Give two or more that `run --out` wrote.
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// Write `comparison.json`, its tables and `report.html` into this folder.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Say how many runs you tried in all, for the deflated Sharpe ratio.
    ///
    /// By default it is the number of runs that you compare.
    #[arg(long, value_name = "N")]
    trials: Option<u64>,
    #[command(flatten, next_help_heading = "Data that is not where the runs' folders say")]
    data: DataFiles,
}

pub(crate) fn run(Args { runs, out, trials, data }: Args) -> Result<u8> {
    say(crate::compare(&runs, &data.into(), trials, Some(&out))?);
    Ok(0)
}
