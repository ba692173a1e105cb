//! `pit-harness backtest`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::say;
use pit_ledger::{Inputs, Statistics};

use super::shared::ledger::{InputArgs, span, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Read a choice for each of the five assumptions from this JSON or YAML file.
    #[arg(long, value_name = "FILE")]
    assumptions: PathBuf,
    /// Write the results into this folder.
    ///
    /// It gets `equity.csv`, `trades.csv`, `stats.json` and `assumptions.json`, and the page as
    /// both `backtest.html` and `report.html`.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let result =
        crate::backtest(&Inputs::try_from(args.inputs)?, &args.assumptions, Some(&args.out))?;
    warn(&result.warnings, &[]);
    say(format_args!("{}  {}", span(&result.dates), result.assumptions));
    for (key, figure) in Statistics::KEYS.into_iter().zip(result.stats.figures()) {
        let decimals = match key {
            "trades" => 0,
            "final_equity" | "total_costs" | "total_dividends" => 2,
            _ => 6,
        };
        let figure = figure.map_or("n/a".to_owned(), |figure| format!("{figure:.decimals$}"));
        say(format_args!("  {key:<16}{figure:>14}"));
    }
    Ok(0)
}
