//! Texts and values that together may not fit in memory, kept on disk until they are needed.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::atomic::folder_of;
use crate::{Error, Result};

/// A file without a name, so that a killed process leaves nothing of it.
#[derive(Debug)]
pub struct Spool {
    file: File,
    folder: PathBuf,
    end: AtomicU64,
}

/// The place of one text or value in the [`Spool`].
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spooled {
    offset: u64,
    length: usize,
}

impl Spooled {
    /// The place of some of its bytes.
    pub fn part(self, bytes: Range<usize>) -> Self {
        assert!(bytes.end <= self.length, "a part lies within its whole");
        Self { offset: self.offset + bytes.start as u64, length: bytes.len() }
    }
}

impl Spool {
    /// A spool on the disk that will hold `out`, which need not exist yet. The system's temporary
    /// folder is avoided because it is often memory.
    pub fn beside(out: &Path) -> Result<Self> {
        let folder = out.ancestors().map(folder_of).find(|folder| folder.is_dir()).unwrap_or(out);
        Self::in_folder(folder)
    }

    /// A spool for work that has no output to lie beside. It is in the folder that `TMPDIR` names,
    /// or else in `/var/tmp`, which unlike `/tmp` is on a disk.
    pub fn on_any_disk() -> Result<Self> {
        let named = std::env::var_os("TMPDIR").filter(|folder| !folder.is_empty());
        Self::in_folder(named.as_deref().map_or(Path::new("/var/tmp"), Path::new))
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        let file =
            tempfile::tempfile_in(folder).map_err(|error| Error::cannot_write(folder, &error))?;
        Ok(Self { file, folder: folder.to_owned(), end: AtomicU64::new(0) })
    }

    /// A further spool on the same disk, whose room is freed apart from this one's.
    pub(crate) fn sibling(&self) -> Result<Self> {
        Self::in_folder(&self.folder)
    }

    /// Stores a text. Several threads may do so at once.
    pub fn put(&self, text: &str) -> Result<Spooled> {
        self.put_bytes(text.as_bytes())
    }

    pub fn get(&self, place: Spooled) -> io::Result<String> {
        String::from_utf8(self.get_bytes(place)?).map_err(io::Error::other)
    }

    pub fn put_value(&self, value: &impl Serialize) -> Result<Spooled> {
        let mut bytes = Vec::new();
        encode(value, &mut bytes);
        self.put_bytes(&bytes)
    }

    pub fn get_value<T: DeserializeOwned>(&self, place: Spooled) -> Result<T> {
        decode(&mut &self.get_bytes(place)?[..])
    }

    pub fn put_bytes(&self, bytes: &[u8]) -> Result<Spooled> {
        let offset = self.end.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        let written = self.file.write_all_at(bytes, offset);
        written.map_err(|error| Error::cannot_write(&self.folder, &error))?;
        Ok(Spooled { offset, length: bytes.len() })
    }

    pub fn get_bytes(&self, place: Spooled) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; place.length];
        self.file.read_exact_at(&mut bytes, place.offset).map(|()| bytes)
    }
}

/// Appends a value in a compact form, which only this process reads again.
pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    let taken = std::mem::take(bytes);
    *bytes = postcard::to_extend(value, taken).expect("every list in it knows its length");
}

/// Takes a value from the front of `bytes`.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T> {
    let (value, rest) = postcard::take_from_bytes(bytes)
        .map_err(|error| Error::new(format!("a temporary file was damaged: {error}")))?;
    *bytes = rest;
    Ok(value)
}
