//! `pit-harness verify`.

use std::path::{Path, PathBuf};

use pit_base::terminal::say;
use pit_base::{Error, Result};
use pit_guard::Interpreter;
use pit_run::{Evidence, Progress};

use super::shared::run_files::RunFiles;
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
