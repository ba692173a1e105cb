//! A run's folder, which `docs/folders.md` describes: how it is written, and how it is opened.

pub(crate) mod agent;
pub(crate) mod config;
mod data;
mod digests;
mod draft;
pub mod names;
mod recording;
mod replace;

use std::path::Path;

use pit_base::terminal::one_line;
use pit_base::{Error, Result};

pub(crate) use self::data::{NotFound, find_data};
pub(crate) use self::digests::Digests;
pub(crate) use self::draft::FolderDraft;
pub use self::recording::with_spare_calls;
pub(crate) use self::recording::{LiveRecording, extract};
pub(crate) use self::replace::finish_if_stopped;
use crate::recovered::Recovered;
use crate::stored::v2::Body;
use crate::verify::verify_and_recover;
use crate::{Evidence, Outputs, Verification};

pub(crate) fn outputs(folder: &Path) -> Outputs {
    Outputs::new(None, None, Some(folder.to_owned()))
}

pub(crate) fn check_holds_run(folder: &Path, outputs: &Outputs) -> Result<()> {
    replace::finish_if_stopped(folder)?;
    if outputs.receipt.is_file() && outputs.trajectory.is_file() {
        return Ok(());
    }
    Err(refusal(
        folder,
        "this is not a folder with a receipt.json and a trajectory.jsonl",
        "name the folder that `pit-harness run --out` wrote",
    ))
}

/// The folder's list of digests, once each file has been held against it. One of 0.1.0 has none.
pub(crate) fn checked_digests(folder: &Path) -> Result<Option<Digests>> {
    replace::finish_if_stopped(folder)?;
    Digests::read(folder)?.map(|digests| digests.check(folder).map(|()| digests)).transpose()
}

/// Holds each file of a run's folder against its digest, and says whether the folder lists any.
pub fn check_digests(folder: &Path) -> Result<bool> {
    Ok(checked_digests(folder)?.is_some())
}

/// All that a run's folder has or names. A file in `given` takes the place of the folder's.
pub fn evidence_in(folder: &Path, given: Evidence) -> Result<Evidence> {
    let outputs = Outputs::new(given.trajectory.clone(), None, Some(folder.to_owned()));
    check_holds_run(folder, &outputs)?;
    let body = body_in(folder)?;
    let own =
        Some(folder.join(names::RECORDING)).filter(|it| body.model_use.is_some() && it.exists());
    let (trajectory, recording) = (Some(outputs.trajectory), given.recording.clone().or(own));
    Ok(Evidence { trajectory, recording, ..find_data(folder, &body, given)?? })
}

pub(crate) fn body_in(folder: &Path) -> Result<Body> {
    Ok(verified(folder, &Evidence::default(), None)?.receipt.expect("its hash held").body)
}

/// Verifies the folder's receipt. A mismatch is a failed check.
pub(crate) fn verified(
    folder: &Path,
    evidence: &Evidence,
    recovered: Option<&mut Recovered>,
) -> Result<Verification> {
    let verification = verify_and_recover(&outputs(folder).receipt, evidence, recovered)?;
    let failure = verification.failure().map(|failure| {
        let folder = one_line(&folder.to_string_lossy());
        failure.in_file(folder).hint("give the files of this run, as the run left them")
    });
    failure.map_or(Ok(verification), Err)
}

pub(crate) fn refusal(path: &Path, cause: &str, hint: &str) -> Error {
    Error::new(one_line(cause)).in_file(one_line(&path.to_string_lossy())).hint(hint)
}
