//! Checks every file of a run's folder, and makes again all that can be.

mod agent;
mod files;
mod rerun;
mod same_text;
mod verdict;

use std::path::Path;

use pit_base::atomic::resolved;
use pit_base::{Error, Result};
use pit_guard::Interpreter;

pub use self::verdict::Verdict;
use self::verdict::{DECISIONS, Stop};
use super::{Check, Evidence, Verification, verify};
use crate::folder::{self, names};
use crate::stored::v2::Original;
use crate::{MakePage, Observer};

pub struct FolderCheck<'a> {
    pub folder: &'a Path,
    /// Data that is not where the folder's config says.
    pub given: Evidence,
    /// The Python for the folder's own agent, if that may be run.
    pub rerun: Option<Interpreter>,
    pub make_page: MakePage,
    pub observer: &'a Observer<'a>,
}

/// A mismatch is in the verdict; an error means bad input.
pub fn verify_folder(request: FolderCheck) -> Result<Verdict> {
    if request.given.trajectory.is_some() || request.given.recording.is_some() {
        return Err(Error::new("a run's folder has its own trajectory and recording")
            .hint("leave out `--trajectory` and `--recording`, or name the receipt's file"));
    }
    let mut verdict = Verdict::default();
    match check(request, &mut verdict) {
        Ok(()) => verdict.leave(
            "Who made this folder and when, that the guard was on, and how many other runs were tried.",
        ),
        Err(Stop::Mismatch) => {
            verdict.not_checked = vec!["All that would have come after the mismatch.".to_owned()];
        }
        Err(Stop::BadInput(error)) => return Err(error),
    }
    Ok(verdict)
}

fn check(request: FolderCheck, verdict: &mut Verdict) -> Result<(), Stop> {
    let FolderCheck { folder, given, rerun, make_page, observer } = request;
    if verdict.require("files", folder::finish_if_stopped(folder))? {
        verdict.leave(
            "Any signature that was checked before now, since the files of a run that was stopped \
             have just been moved into place.",
        );
    }
    let digests = verdict.require("files", folder::checked_digests(folder))?;
    folder::check_holds_run(folder, None)?;
    let receipt = held(folder, &Evidence::default(), verdict)?.receipt.expect("its hash held");
    let body = &receipt.body;
    verdict.invalidated_by.clone_from(&body.invalidated_by);
    let copy = verdict.require("agent", agent::copy(folder, body))?;
    verdict.note("files", files::all_listed(body, digests.as_ref(), copy.as_ref()))?;
    verdict.note("agent", Ok(copy.iter().flat_map(|it| agent::describe(folder, it)).collect()))?;
    verdict.note("config", files::config(folder, body))?;

    let evidence = folder::evidence_of(folder, body, given)?;
    let found = held(folder, &evidence, verdict)?;
    verdict.checks.extend(found.checks.clone());
    let data = evidence.data_paths().into_iter().map(|it| resolved(&it).display().to_string());
    let data = Vec::from_iter(data);
    verdict.leave(format!("That the data is true. It was read from {}.", data.join(", ")));
    if found.checks.iter().any(Check::is_of_scope) {
        verdict.leave(
            "The rest of the data, which `data_scope` counts. It was added since, or was left out \
             of the run.",
        );
    }
    let derived = found.derived.as_ref().expect("the evidence was enough");
    verdict.note("recording", files::recording(folder, body))?;
    verdict.note("tables", files::tables(folder, body, derived))?;
    verdict.note("page", files::page(folder, body, || make_page(&found, &evidence)))?;

    let study = found.derived.expect("the evidence was enough").study;
    verdict.note(DECISIONS, agent::decide_again(folder, body, study, copy, rerun, observer))?;
    if let Some(Original { run_id, .. }) = &body.rescored_from {
        verdict.leave(format!("That these decisions are those of run {run_id:.16}, as it says."));
    }
    Ok(())
}

/// Stops, with the checks that were made, unless the receipt holds against `evidence`.
fn held(folder: &Path, evidence: &Evidence, verdict: &mut Verdict) -> Result<Verification, Stop> {
    let found = verify(&folder.join(names::RECEIPT), evidence)?;
    if found.is_ok() {
        return Ok(found);
    }
    verdict.checks.extend(found.checks);
    Err(Stop::Mismatch)
}
