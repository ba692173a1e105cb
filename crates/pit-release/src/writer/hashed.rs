//! A file that is hashed as it is written.

use std::io::{self, Write};
use std::path::Path;

use pit_base::{Error, Hasher, Result};

use crate::manifest::Fingerprint;

pub(super) fn cannot_write(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the release: {error}"))
}

pub(super) struct HashedFile {
    pub(super) file: fs_err::File,
    hasher: Hasher,
    bytes: u64,
}

impl HashedFile {
    pub(super) fn create(path: &Path) -> Result<Self> {
        Ok(Self { file: fs_err::File::create(path)?, hasher: Hasher::default(), bytes: 0 })
    }

    pub(super) fn fingerprint(self) -> Fingerprint {
        Fingerprint { bytes: self.bytes, sha256: self.hasher.finish() }
    }
}

impl Write for HashedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.hasher.update(&bytes[..count]);
        self.bytes += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
