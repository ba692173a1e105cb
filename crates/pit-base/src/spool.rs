//! Texts that together may not fit in memory, kept on disk until they are needed.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::atomic::folder_of;
use crate::{Error, Result};

/// A file without a name, so that a killed process leaves nothing of it.
#[derive(Debug)]
pub struct Spool {
    file: File,
    folder: PathBuf,
    end: AtomicU64,
}

/// The place of one text in the [`Spool`].
#[derive(Debug, Clone, Copy)]
pub struct Spooled {
    offset: u64,
    length: usize,
}

impl Spool {
    /// A spool on the disk that will hold `out`, which need not exist yet. The system's temporary
    /// folder is avoided because it is often memory.
    pub fn beside(out: &Path) -> Result<Self> {
        let folder = out.ancestors().map(folder_of).find(|folder| folder.is_dir()).unwrap_or(out);
        let file =
            tempfile::tempfile_in(folder).map_err(|error| Error::cannot_write(folder, &error))?;
        Ok(Self { file, folder: folder.to_owned(), end: AtomicU64::new(0) })
    }

    /// Stores a text. Several threads may do so at once.
    pub fn put(&self, text: &str) -> Result<Spooled> {
        let offset = self.end.fetch_add(text.len() as u64, Ordering::Relaxed);
        let written = self.file.write_all_at(text.as_bytes(), offset);
        written.map_err(|error| Error::cannot_write(&self.folder, &error))?;
        Ok(Spooled { offset, length: text.len() })
    }

    pub fn get(&self, place: Spooled) -> io::Result<String> {
        let mut bytes = vec![0; place.length];
        self.file.read_exact_at(&mut bytes, place.offset)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}
