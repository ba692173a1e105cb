//! The lines of jobs that have ended before their turn.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use pit_base::Result;

use crate::scratch::{ScratchFile, scratch_file};

/// They share one file, since behind one slow job there may be more than a process can have open.
pub(super) struct Backlog {
    file: ScratchFile,
    length: u64,
}

impl Backlog {
    pub(super) fn in_folder(folder: &Path) -> Result<Self> {
        Ok(Self { file: scratch_file(folder)?, length: 0 })
    }

    /// Takes a job's lines, and gives their place.
    pub(super) fn keep(&mut self, mut lines: File) -> Result<Range<u64>> {
        let start = self.length;
        self.length += io::copy(&mut lines, &mut self.file)?;
        Ok(start..self.length)
    }

    pub(super) fn copy(&mut self, place: Range<u64>, out: &mut impl Write) -> Result<()> {
        self.file.flush()?;
        io::copy(&mut Part { file: self.file.get_ref().get_ref(), unread: place }, out)?;
        Ok(())
    }
}

/// Reads some bytes of a file, and leaves its cursor where the next write belongs.
struct Part<'a> {
    file: &'a File,
    unread: Range<u64>,
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.unread.end - self.unread.start).min(buffer.len() as u64);
        self.file.read_exact_at(&mut buffer[..count as usize], self.unread.start)?;
        self.unread.start += count;
        Ok(count as usize)
    }
}
