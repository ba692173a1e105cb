//! Files and folders that appear whole or not at all, so that a kill never spoils an earlier output.

mod folder;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub use self::folder::AtomicFolder;
use crate::{Error, NamedWriter, Result};

/// How the name of every draft begins.
pub const DRAFT_PREFIX: &str = ".pit-draft-";

/// Replaces `path` with `bytes`, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes.as_ref())?;
    file.commit()
}

/// Replaces `to` with a copy of `from`, making its folder if need be.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    AtomicFile::filled(to, fs_err::File::open(from)?)?.commit()
}

/// A file that takes its name on [`commit`](Self::commit), and vanishes if it is dropped first.
pub struct AtomicFile {
    writer: NamedWriter<BufWriter<File>>,
    draft: TempPath,
}

impl AtomicFile {
    /// Starts a draft beside `path`, making its folder if need be.
    pub fn create(path: &Path) -> Result<Self> {
        // Renaming over a device or a pipe would destroy it.
        if path.exists() && !path.is_file() {
            return Err(Error::new("this is not a regular file")
                .in_file(path)
                .hint("name a file to write"));
        }
        let folder = folder_of(path);
        fs_err::create_dir_all(folder)?;
        let (file, draft) = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .permissions(std::fs::Permissions::from_mode(0o666))
            .tempfile_in(folder)
            .map_err(|error| Error::cannot_write(path, &error))?
            .into_parts();
        Ok(Self { writer: NamedWriter::new(BufWriter::with_capacity(1 << 16, file), path), draft })
    }

    /// A draft that has all of `source`, on disk.
    pub fn filled(path: &Path, mut source: impl io::Read) -> Result<Self> {
        let mut file = Self::create(path)?;
        io::copy(&mut source, &mut file)?;
        file.sync().map(|()| file)
    }

    /// Flushes the draft to disk, after which a commit needs no more room.
    fn sync(&mut self) -> Result<()> {
        self.writer.flush()?;
        let synced = self.writer.get_ref().get_ref().sync_all();
        synced.map_err(|error| Error::cannot_write(self.writer.path(), &error))
    }

    /// Flushes the draft to disk and gives it its name.
    pub fn commit(mut self) -> Result<()> {
        self.sync()?;
        let path = self.writer.path();
        self.draft.persist(path).map_err(|failure| Error::cannot_write(path, &failure.error))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The absolute form of `path` without links, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |ancestor: &Path| {
        let rest = absolute.strip_prefix(ancestor).ok()?;
        Some(ancestor.canonicalize().ok()?.components().chain(rest.components()).collect())
    };
    absolute.ancestors().find_map(through).unwrap_or(absolute)
}
