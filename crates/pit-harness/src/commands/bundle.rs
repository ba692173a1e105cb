//! `pit-harness bundle`.

use std::path::PathBuf;

use pit_base::{Result, canonical};
use pit_release::Release;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The release's folder
    release: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let summary = Release::open(&args.release)?.summarize()?;
    crate::console::say(canonical::to_pretty_string(&summary).trim_end())?;
    Ok(0)
}
