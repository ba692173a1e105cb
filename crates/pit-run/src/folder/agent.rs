//! The user's own agent in a run's folder: a copy of its files, and a note on how to start it.

use std::path::Path;

use pit_base::{Error, Result, atomic, canonical, unambiguous};
use pit_guard::{Guard, SourceCopy};

use super::FolderDraft;
use super::names::{self, AGENT};
use crate::stored::v2::Agent;

/// Copies an agent before it runs, so that a later edit cannot pass for it.
pub(crate) fn keep(draft: &mut FolderDraft, guard: &Guard) -> Result<()> {
    let copy = guard.copy_source(&draft.path(SourceCopy::FOLDER))?;
    add(draft, &copy)
}

/// Takes over the copy in an earlier run's folder, if that has one of this very agent.
pub(crate) fn keep_from(draft: &mut FolderDraft, earlier: &Path, agent: &Agent) -> Result<()> {
    let Ok(Some(copy)) = checked(earlier, agent) else { return Ok(()) };
    for name in copy.paths().map(names::of_agent_file) {
        atomic::copy(&earlier.join(&name), &draft.path(&name))?;
    }
    add(draft, &copy)
}

fn add(draft: &mut FolderDraft, copy: &SourceCopy) -> Result<()> {
    copy.paths().try_for_each(|path| draft.add(&names::of_agent_file(path)).map(drop))?;
    atomic::write(&draft.add(AGENT)?, canonical::to_pretty_string(copy))
}

/// The folder's copy of the user's own agent, if it has one, held against the receipt.
pub(crate) fn checked(folder: &Path, agent: &Agent) -> Result<Option<SourceCopy>> {
    let path = folder.join(AGENT);
    let Some(digest) = agent.source_sha256.filter(|_| path.is_file()) else { return Ok(None) };
    let copy = unambiguous::parse(&fs_err::read(&path)?)
        .map_err(|error| Error::failed_check(format!("this describes no agent: {error}")));
    let checked = copy.and_then(|copy: SourceCopy| {
        copy.check(&folder.join(SourceCopy::FOLDER), digest, &agent.files).map(|()| Some(copy))
    });
    checked.map_err(|error| error.in_file(path))
}
