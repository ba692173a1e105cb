//! Runs as the commands, the demo and Python all make and check them: with a page, if they have a
//! folder.

use std::path::Path;

use pit_base::Result;
use pit_episode::Config;
use pit_guard::Interpreter;
use pit_report::Page;
use pit_run::{
    Evidence, FolderCheck, Observer, Outputs, Receipt, RunOptions, Session, Verdict, Verification,
};

/// Runs the grid and writes its outputs.
pub fn run(
    config: Config,
    options: &RunOptions,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    pit_run::run(config, options, &with_page(outputs), observer)
}

/// Scores an earlier trajectory's decisions under `config` and writes the outputs.
pub fn rescore(
    config: Config,
    earlier: &Path,
    recording: Option<&Path>,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    pit_run::rescore(config, earlier, recording, &with_page(outputs), observer)
}

/// Writes the outputs of a session that was stepped from outside, if it has any.
pub fn publish_session(session: &Session, observer: &Observer) -> Result<Option<Receipt>> {
    session.outputs().map(|outputs| session.publish(&with_page(outputs), observer)).transpose()
}

/// Checks all of a run's folder. Its own agent is run only if `rerun` gives a Python for that.
pub fn verify_folder(
    folder: &Path,
    given: Evidence,
    rerun: Option<Interpreter>,
    observer: &Observer,
) -> Result<Verdict> {
    pit_run::verify_folder(FolderCheck { folder, given, rerun, make_page, observer })
}

fn with_page(outputs: &Outputs) -> Outputs {
    Outputs { make_page: Some(make_page), ..outputs.clone() }
}

fn make_page(verification: &Verification, evidence: &Evidence) -> Result<String> {
    Page::of_verified(verification, evidence).map(Page::into_string)
}
