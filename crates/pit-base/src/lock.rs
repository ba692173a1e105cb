//! Keeps a second process, or thread, away from what a run writes.

use std::fs::TryLockError;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use fs_err::{File, OpenOptions};

use crate::Result;

/// A lock on an empty file, which goes when the lock is dropped. After a kill the file stays, and
/// means nothing.
pub struct Lock {
    path: PathBuf,
    file: Option<File>,
}

impl Lock {
    /// Gives `None` at once if another has it.
    pub fn take(path: &Path) -> Result<Option<Self>> {
        loop {
            // Where no lock can be had, in a folder or on a file system, the work goes on without.
            let file = match OpenOptions::new().append(true).create(true).open(path) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    let is_free = !Self::is_taken(path);
                    return Ok(is_free.then(|| Self { path: path.to_owned(), file: None }));
                }
                opened => opened?,
            };
            if let Err(TryLockError::WouldBlock) = file.file().try_lock() {
                return Ok(None);
            }
            // Its last holder may have removed the file just after it was opened here.
            let locked = file.metadata()?.ino();
            if path.metadata().is_ok_and(|named| named.ino() == locked) {
                return Ok(Some(Self { path: path.to_owned(), file: Some(file) }));
            }
        }
    }

    /// Whether another has it. This writes nothing.
    pub fn is_taken(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| {
            matches!(file.file().try_lock_shared(), Err(TryLockError::WouldBlock))
        })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.file.is_some() {
            // One that stays is only an empty file.
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_holder_at_a_time_and_no_file_afterwards() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let first = Lock::take(&path).unwrap().unwrap();
        assert!(Lock::is_taken(&path) && Lock::take(&path).unwrap().is_none());
        drop(first);
        assert!(!path.exists() && !Lock::is_taken(&path));
        assert!(Lock::take(&path).unwrap().is_some());
    }
}
