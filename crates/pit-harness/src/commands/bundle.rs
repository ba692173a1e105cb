//! `pit-harness bundle`.

use std::path::PathBuf;

use pit_base::terminal::say_json;
use pit_base::{Result, canonical};
use pit_release::Release;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Check the release in this folder.
    release: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let summary = Release::open(&args.release)?.summarize()?;
    say_json(canonical::to_pretty_string(&summary).trim_end());
    Ok(0)
}
