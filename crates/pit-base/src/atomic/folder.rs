//! A folder that takes another's place in one step, or vanishes.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use tempfile::TempDir;

use super::{DRAFT_PREFIX, folder_of};
use crate::{Error, Result};

/// A file that names the target, and is locked for as long as its writer lives.
const CLAIM: &str = "claim";
const NEW: &str = "new";
const EARLIER: &str = "earlier";

/// A folder that takes its name on [`commit`](Self::commit), and vanishes if it is dropped first.
pub struct AtomicFolder {
    // Closed first, since NFS cannot remove a folder that holds an open file.
    _claim: File,
    scratch: TempDir,
    target: PathBuf,
}

impl AtomicFolder {
    /// Starts a draft beside `target`, and removes any that a killed writer of `target` left.
    pub fn create(target: &Path) -> Result<Self> {
        // A link stays a link, and `.` gets a name that can be renamed.
        let target = match target.exists() {
            true => fs_err::canonicalize(target)?,
            false => target.components().collect(),
        };
        let parent = folder_of(&target);
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        fs_err::create_dir_all(parent)?;
        for entry in fs_err::read_dir(parent).into_iter().flatten().flatten() {
            let is_draft =
                entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes());
            if is_draft && is_abandoned(&entry.path(), name).unwrap_or(false) {
                // One that cannot be removed costs only space.
                let _ = fs_err::remove_dir_all(entry.path());
            }
        }
        let begin = || -> io::Result<_> {
            let scratch = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(parent)?;
            let mut claim = File::create(scratch.path().join(CLAIM))?;
            // Without a lock the claim stays empty, so that nobody takes the draft for abandoned.
            if claim.try_lock().is_ok() {
                claim.write_all(name)?;
            }
            std::fs::create_dir(scratch.path().join(NEW))?;
            Ok((claim, scratch))
        };
        let (claim, scratch) = begin().map_err(|error| Error::cannot_write(&target, &error))?;
        Ok(Self { _claim: claim, scratch, target })
    }

    pub fn path(&self) -> PathBuf {
        self.scratch.path().join(NEW)
    }

    /// Gives the draft the target's name, and only then deletes whatever had it. It is for the
    /// caller to check that this may go.
    pub fn commit(mut self) -> Result<()> {
        let (new, target) = (self.path(), &self.target);
        if !target.exists() {
            return Ok(fs_err::rename(new, target)?);
        }
        if renameat_with(CWD, &new, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
        // Network file systems cannot exchange. Between these renames both folders are whole.
        let earlier = self.scratch.path().join(EARLIER);
        fs_err::rename(target, &earlier)?;
        let renamed = fs_err::rename(new, target);
        if renamed.is_err() && fs_err::rename(earlier, target).is_err() {
            self.scratch.disable_cleanup(true);
        }
        Ok(renamed?)
    }
}

/// Whether its writer has died. A draft that holds the earlier folder is kept all the same, as
/// that may be the only copy.
fn is_abandoned(draft: &Path, target_name: &[u8]) -> io::Result<bool> {
    let claim = draft.join(CLAIM);
    Ok(claim.is_file()
        && std::fs::read(&claim)? == target_name
        && File::options().write(true).open(claim)?.try_lock().is_ok()
        && !draft.join(EARLIER).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Leaves what a kill leaves.
    fn abandon(target: &Path) -> PathBuf {
        AtomicFolder::create(target).unwrap().scratch.keep()
    }

    #[test]
    fn only_an_abandoned_draft_of_the_same_target_is_removed() {
        let parent = tempfile::tempdir().unwrap();
        let target = parent.path().join("out");
        let live = AtomicFolder::create(&target).unwrap();
        let of_another = abandon(&parent.path().join("other"));
        let with_earlier = abandon(&target);
        std::fs::create_dir(with_earlier.join(EARLIER)).unwrap();
        let abandoned = abandon(&target);
        assert!(abandoned.exists());

        AtomicFolder::create(&target).unwrap().commit().unwrap();
        assert!(!abandoned.exists());
        assert!(live.path().exists() && of_another.exists() && with_earlier.exists());
    }
}
