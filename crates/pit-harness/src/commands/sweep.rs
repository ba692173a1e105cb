//! `pit-harness sweep`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::say;
use pit_ledger::{Effect, Inputs};

use super::shared::ledger::{InputArgs, span, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Write the results into this folder.
    ///
    /// It gets `sweep.csv`, `effects.json` and `sweep.html`. The page is also written as
    /// `report.html`, unless a backtest's page has that name.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let sweep = crate::sweep(&Inputs::try_from(args.inputs)?, Some(&args.out))?;
    warn(&sweep.warnings, &sweep.left_out);
    say(format_args!("{} combinations over {}", sweep.runs.len(), span(&sweep.dates)));
    if let Some((lowest, highest)) = sweep.extremes() {
        for (label, run) in [("lowest", lowest), ("highest", highest)] {
            say(format_args!("  {label:<20}{:>14.2}  {}", run.stats.final_equity, run.assumptions));
        }
    }
    say("how far each assumption moves final equity, with the other four held");
    say(format_args!("  {:<20}{:>14}{:>14}", "", "on average", "at most"));
    for Effect { key, mean_range, max_range, .. } in &sweep.effects {
        say(format_args!("  {key:<20}{mean_range:>14.2}{max_range:>14.2}"));
    }
    if let Some((lowest, highest)) = sweep.extremes() {
        match [lowest, highest].map(|run| sweep.tied_with(run).len()) {
            [1, 1] => {}
            [all, _] if all == sweep.runs.len() => say("all the combinations tie"),
            [low, high] => say(format_args!(
                "some combinations tie: {low} end at the lowest equity, and {high} at the highest"
            )),
        }
    }
    Ok(0)
}
