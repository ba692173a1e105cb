//! A writer whose errors say where it was writing.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// For a file whose own name would tell a user nothing, since it is a draft or has none.
pub struct NamedWriter<W> {
    writer: W,
    path: PathBuf,
}

impl<W: Write> NamedWriter<W> {
    pub fn new(writer: W, path: &Path) -> Self {
        Self { writer, path: path.to_owned() }
    }

    pub fn get_ref(&self) -> &W {
        &self.writer
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Flushes the writer, and gives it back.
    pub fn finish(mut self) -> Result<W> {
        self.flush()?;
        Ok(self.writer)
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), Error::cannot_write(&self.path, &error))
    }
}

impl<W: Write> Write for NamedWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}
