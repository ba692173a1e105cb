//! A run's folder while the run is under way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pit_base::atomic::{DRAFT_PREFIX, resolved};
use pit_base::{Digest, Error, Lock, Result};
use walkdir::{DirEntry, WalkDir};

use super::names::RECORDING;
use super::{Digests, replace};

/// The files of a new run, apart from those of the old. It vanishes if it is dropped.
pub(crate) struct FolderDraft {
    folder: PathBuf,
    draft: PathBuf,
    names: BTreeSet<String>,
    /// The files of the folder's old run, each with the digest that it had.
    old: BTreeMap<String, Digest>,
    _lock: Lock,
}

impl FolderDraft {
    /// Refuses a folder that another run has, and clears away what a killed one left.
    pub(crate) fn begin(folder: &Path) -> Result<Self> {
        fs_err::create_dir_all(folder)?;
        let _lock = replace::lock(folder)?;
        replace::move_up(folder)?;
        let draft = folder.join(format!("{DRAFT_PREFIX}run"));
        if draft.exists() {
            fs_err::remove_dir_all(&draft)?;
        }
        let old = Digests::read(folder).ok().flatten().map(|it| it.files).unwrap_or_default();
        Ok(Self { folder: folder.to_owned(), draft, names: BTreeSet::new(), old, _lock })
    }

    /// The folder that it is for.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.draft.join(name)
    }

    /// Counts a file among the run's, and gives its path in the draft.
    pub(crate) fn add(&mut self, name: &str) -> PathBuf {
        self.names.insert(name.to_owned());
        self.path(name)
    }

    /// Counts a file that the draft has, if nothing of the user's would be lost to make way for it.
    pub(crate) fn add_unless_in_the_way(&mut self, name: &str) -> Result<()> {
        let place = replace::without_links(&self.folder, name)?;
        let digest = Digest::of_file(&self.add(name))?;
        let in_the_way = match place.ancestors().find(|it| it.exists()) {
            Some(found) if found == place && has_digest(found, digest) => None,
            Some(found) if found == place || !found.is_dir() => self.users_file_in(found),
            _ => None,
        };
        in_the_way.map_or(Ok(()), |path| {
            Err(Error::new(
                "the copy of the agent would replace this, which is not as a run left it",
            )
            .in_file(path)
            .hint("move it, or name another folder with --out"))
        })
    }

    /// The first thing at or beneath `path` that would stay if the old run's files went.
    fn users_file_in(&self, path: &Path) -> Option<PathBuf> {
        let is_leaf = |it: &PathBuf| it.read_dir().map_or(true, |mut all| all.next().is_none());
        let mut leaves =
            WalkDir::new(path).into_iter().flatten().map(DirEntry::into_path).filter(is_leaf);
        let name_of = |it: &Path| Some(it.strip_prefix(&self.folder).ok()?.to_str()?.to_owned());
        leaves.find(|it| name_of(it).is_none_or(|name| !self.is_as_left(&name)))
    }

    fn is_as_left(&self, name: &str) -> bool {
        self.old.get(name).is_some_and(|digest| has_digest(&self.folder.join(name), *digest))
    }

    /// What only the old run had goes, but for its paid calls, a file that the user has edited, and
    /// one among the `inputs` of the new run.
    pub(crate) fn commit<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        let inputs: Vec<PathBuf> = inputs.map(|input| resolved(input)).collect();
        let is_input =
            |name: &str| inputs.iter().any(|it| resolved(&self.folder.join(name)).starts_with(it));
        let outdated = self.old.keys().filter(|name| {
            !self.names.contains(*name)
                && *name != RECORDING
                && !is_input(name)
                && self.is_as_left(name)
        });
        Digests::write(&self.draft, &self.names)?;
        replace::replace(&self.folder, &self.draft, &Vec::from_iter(outdated))
    }
}

fn has_digest(path: &Path, digest: Digest) -> bool {
    path.is_file() && Digest::of_file(path).is_ok_and(|found| found == digest)
}

impl Drop for FolderDraft {
    fn drop(&mut self) {
        // There is none after a commit, and the next run removes one that stays.
        let _ = std::fs::remove_dir_all(&self.draft);
    }
}
