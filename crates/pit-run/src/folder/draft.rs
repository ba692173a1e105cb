//! A run's folder while the run is under way.

use std::path::{Path, PathBuf};

use pit_base::atomic::DRAFT_PREFIX;
use pit_base::{Lock, Result};

use super::{Digests, replace};

/// The files of a new run, apart from those of the old. It vanishes if it is dropped.
pub(crate) struct FolderDraft {
    folder: PathBuf,
    draft: PathBuf,
    names: Vec<String>,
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
        Ok(Self { folder: folder.to_owned(), draft, names: Vec::new(), _lock })
    }

    /// The folder that it is for.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.draft.join(name)
    }

    /// Counts a file among the run's, and gives its path in the draft.
    pub(crate) fn add(&mut self, name: &str) -> Result<PathBuf> {
        replace::without_links(&self.folder, name)?;
        self.names.push(name.to_owned());
        Ok(self.path(name))
    }

    pub(crate) fn commit(&mut self) -> Result<()> {
        Digests::write(&self.draft, &self.names)?;
        replace::replace(&self.folder, &self.draft)
    }
}

impl Drop for FolderDraft {
    fn drop(&mut self) {
        // There is none after a commit, and the next run removes one that stays.
        let _ = std::fs::remove_dir_all(&self.draft);
    }
}
