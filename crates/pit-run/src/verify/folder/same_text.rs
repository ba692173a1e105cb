//! Holds a file against the text that it should have, as that text is written.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use pit_base::{Error, Result};

pub(super) struct SameText {
    path: PathBuf,
    stored: BufReader<fs_err::File>,
    line: u64,
}

impl SameText {
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let file = fs_err::File::open(&path).map_err(|it| Error::from(it).into_failed_check())?;
        Ok(Self { path, stored: BufReader::with_capacity(1 << 16, file), line: 1 })
    }

    /// Fails if the file goes on.
    pub(super) fn finish(mut self) -> Result<()> {
        if self.stored.fill_buf()?.is_empty() { Ok(()) } else { Err(self.differs()) }
    }

    fn differs(&self) -> Error {
        let error = Error::failed_check("this is not what the run's decisions give");
        error.in_file(&self.path).line(self.line)
    }
}

impl Write for SameText {
    fn write(&mut self, derived: &[u8]) -> io::Result<usize> {
        let stored = self.stored.fill_buf()?;
        let same = stored.iter().zip(derived).take_while(|(a, b)| a == b).count();
        if same == 0 && !derived.is_empty() {
            return Err(io::Error::other(self.differs()));
        }
        self.line += derived[..same].iter().filter(|byte| **byte == b'\n').count() as u64;
        self.stored.consume(same);
        Ok(same)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
