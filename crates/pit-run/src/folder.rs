//! The folder that `run --out` wrote, as the commands that take one open it.

use std::path::Path;

pub(crate) use pit_base::terminal::one_line as printable;
use pit_base::{Error, Result};

use crate::recovered::Recovered;
use crate::verify::verify_and_recover;
use crate::{Evidence, Outputs, Verification};

pub(crate) fn outputs(folder: &Path) -> Outputs {
    Outputs::new(None, None, Some(folder.to_owned()))
}

pub(crate) fn check_holds_run(folder: &Path, outputs: &Outputs) -> Result<()> {
    if outputs.receipt.is_file() && outputs.trajectory.is_file() {
        return Ok(());
    }
    Err(refusal(
        folder,
        "this is not a folder with a receipt.json and a trajectory.jsonl",
        "name the folder that `pit-harness run --out` wrote",
    ))
}

/// Verifies the folder's receipt. A mismatch is a failed check.
pub(crate) fn verified(
    folder: &Path,
    evidence: &Evidence,
    recovered: Option<&mut Recovered>,
) -> Result<Verification> {
    let verification = verify_and_recover(&outputs(folder).receipt, evidence, recovered)?;
    let failure = verification.failure().map(|failure| {
        let folder = printable(&folder.to_string_lossy());
        failure.in_file(folder).hint("give the files of this run, as the run left them")
    });
    failure.map_or(Ok(verification), Err)
}

pub(crate) fn refusal(path: &Path, cause: &str, hint: &str) -> Error {
    Error::new(printable(cause)).in_file(printable(&path.to_string_lossy())).hint(hint)
}
