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
use crate::verify::verify_beside;
use crate::{Evidence, Outputs, Receipt, Verification};

pub(crate) fn outputs(folder: &Path) -> Outputs {
    Outputs::new(None, None, Some(folder.to_owned()))
}

/// `trajectory` takes the place of the folder's own.
pub(crate) fn check_holds_run(folder: &Path, trajectory: Option<&Path>) -> Result<()> {
    let own = outputs(folder);
    if own.receipt.is_file() && trajectory.unwrap_or(&own.trajectory).is_file() {
        return Ok(());
    }
    Err(refusal(
        folder,
        "this is not a folder with a receipt.json and a trajectory.jsonl",
        "name the folder that `pit-harness run --out` wrote",
    ))
}

/// Opens a run's folder, and gives its receipt if the hash of that holds.
pub(crate) fn open(folder: &Path, trajectory: Option<&Path>) -> Result<Receipt> {
    finish_if_stopped(folder)?;
    check_holds_run(folder, trajectory)?;
    Ok(verified(folder, &Evidence::default(), None)?.receipt.expect("its hash held"))
}

/// The folder's list of digests, once each file has been held against it. One of 0.1.0 has none.
pub(crate) fn checked_digests(folder: &Path) -> Result<Option<Digests>> {
    Digests::read(folder)?.map(|digests| digests.check(folder).map(|()| digests)).transpose()
}

/// Holds each file of a run's folder against its digest, and says whether the folder lists any.
pub fn check_digests(folder: &Path) -> Result<bool> {
    finish_if_stopped(folder)?;
    Ok(checked_digests(folder)?.is_some())
}

/// All that a run's folder has or names. A file in `given` takes the place of the folder's.
pub fn evidence_in(folder: &Path, given: Evidence) -> Result<Evidence> {
    evidence_of(folder, &open(folder, given.trajectory.as_deref())?.body, given)
}

/// The same, for a folder that is open.
pub(crate) fn evidence_of(folder: &Path, body: &Body, given: Evidence) -> Result<Evidence> {
    let own =
        Some(folder.join(names::RECORDING)).filter(|it| body.model_use.is_some() && it.exists());
    let trajectory = given.trajectory.clone().or_else(|| Some(outputs(folder).trajectory));
    let recording = given.recording.clone().or(own);
    Ok(Evidence { trajectory, recording, ..find_data(folder, body, given)?? })
}

/// Verifies the folder's receipt. A mismatch is a failed check.
pub(crate) fn verified(
    folder: &Path,
    evidence: &Evidence,
    recovered: Option<&mut Recovered>,
) -> Result<Verification> {
    let verification = verify_beside(&outputs(folder).receipt, evidence, recovered, None)?;
    let failure = verification.failure().map(|failure| {
        let folder = one_line(&folder.to_string_lossy());
        failure.in_file(folder).hint("give the files of this run, as the run left them")
    });
    failure.map_or(Ok(verification), Err)
}

pub(crate) fn refusal(path: &Path, cause: &str, hint: &str) -> Error {
    Error::new(one_line(cause)).in_file(one_line(&path.to_string_lossy())).hint(hint)
}
