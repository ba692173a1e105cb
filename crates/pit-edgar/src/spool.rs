//! Text from users' tables, parked on disk until its day is written.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use pit_base::{Error, Result};

/// A file without a name, so that a killed build leaves nothing of it.
pub(crate) struct Spool {
    file: File,
    end: AtomicU64,
}

/// The place of one text in the [`Spool`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spooled {
    offset: u64,
    length: usize,
}

impl Spool {
    /// Uses the disk of `folder`, as the system's temporary folder is often memory.
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder)
            .map_err(|error| Error::new(format!("cannot write: {error}")).in_file(folder))?;
        Ok(Self { file, end: AtomicU64::new(0) })
    }

    pub(crate) fn put(&self, text: &str) -> io::Result<Spooled> {
        let offset = self.end.fetch_add(text.len() as u64, Ordering::Relaxed);
        self.file.write_all_at(text.as_bytes(), offset)?;
        Ok(Spooled { offset, length: text.len() })
    }

    pub(crate) fn get(&self, place: Spooled) -> io::Result<String> {
        let mut bytes = vec![0; place.length];
        self.file.read_exact_at(&mut bytes, place.offset)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}
