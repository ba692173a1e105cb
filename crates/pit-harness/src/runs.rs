//! Runs as the commands, the demo and Python all make them: with a page, if they have a folder.

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_episode::Config;
use pit_report::Page;
use pit_run::{Evidence, Observer, Outputs, Receipt, RunOptions, Session};

/// Runs the grid and writes its outputs.
pub fn run(
    config: Config,
    options: &RunOptions,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    let evidence = Evidence::of_run(&config, outputs);
    let receipt = pit_run::run(config, options, outputs, observer)?;
    let recording = receipt.body.model_use.is_some().then(|| options.recording_path(outputs));
    write_run_page(evidence, recording, outputs)?;
    Ok(receipt)
}

/// Scores an earlier trajectory's decisions under `config` and writes the outputs.
pub fn rescore(
    config: Config,
    earlier: &Path,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    let evidence = Evidence::of_run(&config, outputs);
    let receipt = pit_run::rescore(config, earlier, outputs, observer)?;
    write_run_page(evidence, None, outputs)?;
    Ok(receipt)
}

/// Writes the outputs of a session that was stepped from outside, if it has any.
pub fn publish_session(session: &Session, observer: &Observer) -> Result<Option<Receipt>> {
    let Some(outputs) = session.outputs() else { return Ok(None) };
    let receipt = session.publish(outputs, observer)?;
    write_run_page(Evidence::of_run(session.config(), outputs), None, outputs)?;
    Ok(Some(receipt))
}

fn write_run_page(evidence: Evidence, recording: Option<PathBuf>, outputs: &Outputs) -> Result<()> {
    let Some(folder) = &outputs.folder else { return Ok(()) };
    Page::of_run(&outputs.receipt, Evidence { recording, ..evidence })
        .and_then(|page| page.save(&folder.join(Page::FILE_NAME)))
        .map_err(|error| {
            error.hint("the run's other files are written; `pit-harness report` makes its page")
        })
}
