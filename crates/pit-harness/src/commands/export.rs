//! `pit-harness export`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::say;

use super::shared::run_files::RunFiles;
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Export the run in this folder, which `run --out` wrote.
    run: PathBuf,
    /// Write the files in this format.
    ///
    /// `atif` is Harbor's Agent Trajectory Interchange Format.
    #[arg(long)]
    format: Format,
    /// Write the files into this folder: one for each cell and repeat, and one for the probe.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten, next_help_heading = "Files that are not where the run's folder says")]
    files: RunFiles,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Atif,
}

pub(crate) fn run(Args { run, format: Format::Atif, out, files }: Args) -> Result<u8> {
    let console = Console::new();
    let written =
        pit_run::export_atif(&run, files.into_evidence(false), &out, &|it| console.show(it))?;
    written.iter().for_each(|path| say(path.display()));
    Ok(0)
}
