//! `pit-harness report`.

use std::path::PathBuf;

use pit_base::Result;
use pit_report::Page;

use super::verify::RunFiles;
use crate::console::say;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The receipt. Each file that is given is checked against it, and adds to the page
    receipt: PathBuf,
    #[command(flatten)]
    files: RunFiles,
    /// Where to write the page
    #[arg(long, value_name = "FILE", default_value = Page::FILE_NAME)]
    out: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    Page::of_run(&args.receipt, args.files.into_evidence(false))?.save(&args.out)?;
    say(args.out.display())?;
    Ok(0)
}
