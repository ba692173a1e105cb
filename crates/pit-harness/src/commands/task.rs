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
    /// Write one Harbor task from a seed, or a dataset from many seeds.
    #[command(group(ArgGroup::new("which").required(true)))]
    Export {
        /// Write one task, from this seed.
        #[arg(long, value_name = "N", group = "which")]
        seed: Option<u64>,
        /// Write a dataset, with a task for each seed from A to B, both included.
        #[arg(long, value_name = "A..B", group = "which")]
        seeds: Option<Seeds>,
        /// Grade answers in this way.
        ///
        /// `weighted` gives three metrics and their weighted sum, and `strict` gives one reward of
        /// 0 or 1.
        #[arg(long, default_value = "weighted")]
        scoring: Scoring,
        /// Write the task or the dataset into this folder.
        #[arg(long, value_name = "TASK")]
        out: PathBuf,
    },
    /// Grade an answer with the task's own verifier.
    ///
    /// It exits with 0 whatever the reward is.
    Verify {
        /// Grade against this exported task.
        ///
        /// The command runs the task's Python code, so use only a task that you trust.
        task: PathBuf,
        /// Read the answer's `assumptions.json`, `equity.csv` and `stats.json` from this folder.
        #[arg(long, value_name = "DIR")]
        output: PathBuf,
        /// Write the reward to this file, and the diagnosis beside it.
        #[arg(long, value_name = "FILE")]
        reward: Option<PathBuf>,
    },
    /// Check that honest answers earn full credit, and that cheating ones do not.
    Audit {
        /// Audit this exported task, in place of fresh ones.
        ///
        /// The command runs the task's Python code, so use only a task that you trust.
        #[arg(conflicts_with_all = ["seeds", "scoring"])]
        task: Option<PathBuf>,
        /// Audit a fresh task for each seed from A to B, both included.
        #[arg(long, value_name = "A..B", default_value = "1..5")]
        seeds: Seeds,
        /// Grade the fresh tasks' answers as `weighted` or as `strict`.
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
