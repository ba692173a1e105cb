//! `pit-harness task`.

use std::path::PathBuf;

use clap::{ArgGroup, Subcommand};
use pit_base::terminal::{say, tell};
use pit_base::{Error, Result};
use pit_task::{Audit, Scoring, Seeds};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write a Harbor task from a seed, or a dataset from many
    #[command(group(ArgGroup::new("which").required(true)))]
    Export {
        /// Write one task
        #[arg(long, value_name = "N", group = "which")]
        seed: Option<u64>,
        /// Write a dataset, with a task for each seed from A to B, both included
        #[arg(long, value_name = "A..B", group = "which")]
        seeds: Option<Seeds>,
        /// `weighted` for three metrics and their sum, or `strict` for one 0-or-1 reward
        #[arg(long, default_value = "weighted")]
        scoring: Scoring,
        /// The folder to write
        #[arg(long, value_name = "TASK")]
        out: PathBuf,
    },
    /// Grade an answer with the task's own verifier; exits with 0 whatever the reward
    Verify {
        /// An exported task, whose Python code this runs
        task: PathBuf,
        /// The folder that holds assumptions.json, equity.csv and stats.json
        #[arg(long, value_name = "DIR")]
        output: PathBuf,
        /// Write the reward to this file, and the diagnosis beside it
        #[arg(long, value_name = "FILE")]
        reward: Option<PathBuf>,
    },
    /// Check that honest answers earn full credit and that traps do not
    Audit {
        /// Audit this exported task, whose Python code this runs, in place of fresh ones
        #[arg(conflicts_with_all = ["seeds", "scoring"])]
        task: Option<PathBuf>,
        /// The seeds from A to B, both included
        #[arg(long, value_name = "A..B", default_value = "1..5")]
        seeds: Seeds,
        /// `weighted` or `strict`
        #[arg(long, default_value = "weighted")]
        scoring: Scoring,
    },
}

pub(crate) fn run(args: Args) -> Result<u8> {
    match args.action {
        Action::Export { seed, seeds, scoring, out } => {
            if let Some(seed) = seed {
                pit_task::export(seed, scoring, &out)?;
            } else if let Some(seeds) = seeds {
                pit_task::export_dataset(seeds, scoring, &out)?;
            }
            tell(format_args!("wrote {}", out.display()));
        }
        Action::Verify { task, output, reward } => {
            let grade = pit_task::verify(&task, &output)?;
            reward.map_or(Ok(()), |path| grade.save(&path))?;
            say(grade);
        }
        Action::Audit { task: Some(task), .. } => report(&[pit_task::audit(&task)?])?,
        Action::Audit { task: None, seeds, scoring } => {
            report(&pit_task::audit_seeds(seeds, scoring)?)?;
        }
    }
    Ok(0)
}

fn report(audits: &[Audit]) -> Result<()> {
    say(pit_task::audit_table(audits));
    let failures: Vec<String> = audits.iter().flat_map(Audit::failures).collect();
    if failures.is_empty() {
        say("audit passed");
        return Ok(());
    }
    Err(Error::failed_check(format!("audit failed:\n  {}", failures.join("\n  "))))
}
