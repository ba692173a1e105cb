//! `pit-harness report`.

use std::path::PathBuf;

use pit_base::Result;
use pit_base::terminal::{say, tell};
use pit_report::Page;
use pit_run::{evidence_in, names};

use super::shared::run_files::RunFiles;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Show the run in this folder, or the run of this receipt.
    #[arg(value_name = "DIR|RECEIPT")]
    receipt: PathBuf,
    #[command(flatten)]
    files: RunFiles,
    /// Write the page to this file.
    ///
    /// An existing file is replaced only if its name ends in `.html`.
    #[arg(long, value_name = "FILE", default_value = Page::FILE_NAME)]
    out: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let given = args.files.into_evidence(false);
    let warn = |text: &str| tell(format_args!("warning: {text}"));
    let page = match args.receipt.is_dir() {
        true => {
            let evidence = evidence_in(&args.receipt, given)?;
            Page::of_run(&args.receipt.join(names::RECEIPT), evidence, warn)
        }
        false => Page::of_run(&args.receipt, given, warn),
    };
    page?.save(&args.out)?;
    say(args.out.display());
    Ok(0)
}
