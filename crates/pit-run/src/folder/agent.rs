//! The user's own agent in a run's folder: a copy of its files, and a note on how to start it.

use std::path::Path;

use pit_base::{Error, Result, atomic, canonical, unambiguous};
use pit_guard::{Guard, RecordedAgent, SourceCopy};

use super::FolderDraft;
use super::names::{self, AGENT};
use crate::stored::v2::{Agent, Config, Header};

/// Copies an agent before it runs, so that a later edit cannot pass for it.
pub(crate) fn keep(draft: &mut FolderDraft, guard: &Guard) -> Result<()> {
    let copy = guard.copy_source(&draft.path(SourceCopy::FOLDER))?;
    add(draft, &copy)
}

/// Takes over the copy in an earlier run's folder, if that has one of this very agent.
pub(crate) fn keep_from(draft: &mut FolderDraft, earlier: &Path, run: &Header) -> Result<()> {
    let Ok(Some(copy)) = checked(earlier, &run.agent, &run.config) else { return Ok(()) };
    for name in names_in(&copy) {
        atomic::copy(&earlier.join(&name), &draft.path(&name))?;
    }
    add(draft, &copy)
}

fn add(draft: &mut FolderDraft, copy: &SourceCopy) -> Result<()> {
    names_in(copy).try_for_each(|name| draft.add_unless_in_the_way(&name))?;
    atomic::write(&draft.add(AGENT), canonical::to_pretty_string(copy))
}

/// The names in a run's folder of a copy's files.
pub(crate) fn names_in(copy: &SourceCopy) -> impl Iterator<Item = String> {
    copy.paths().into_iter().map(names::of_agent_file)
}

/// The folder's copy of the user's own agent, if it has one, held against the receipt.
pub(crate) fn checked(folder: &Path, agent: &Agent, config: &Config) -> Result<Option<SourceCopy>> {
    let path = folder.join(AGENT);
    let Some(source_sha256) = agent.source_sha256.filter(|_| path.is_file()) else {
        return Ok(None);
    };
    let copy = unambiguous::parse(&fs_err::read(&path)?)
        .map_err(|error| Error::failed_check(format!("this describes no agent: {error}")));
    let checked = copy.and_then(|copy: SourceCopy| {
        let (name, files, agent_files) = (&agent.name, &agent.files, &config.agent_files);
        let recorded = RecordedAgent { name, source_sha256, files, agent_files };
        copy.check(&folder.join(SourceCopy::FOLDER), &recorded).map(|()| Some(copy))
    });
    checked.map_err(|error| error.in_file(path))
}
