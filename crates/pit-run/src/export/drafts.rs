//! The files of an export, none of which takes its name until all are whole.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use pit_base::atomic::{AtomicFile, AtomicFolder};
use pit_base::{Error, Result};

use super::atif;

pub(super) struct Drafts {
    /// It is never committed, since `out` may hold other files. The next export clears one that a
    /// kill has left.
    folder: AtomicFolder,
    out: PathBuf,
    names: Vec<String>,
}

impl Drafts {
    pub(super) fn new(out: &Path) -> Result<Self> {
        if out.exists() && !out.is_dir() {
            return Err(Error::new("this is not a folder").in_file(out).hint(ELSEWHERE));
        }
        let folder = AtomicFolder::create(&out.join("atif-export"))?;
        Ok(Self { folder, out: out.to_owned(), names: Vec::new() })
    }

    /// Starts a trajectory's file, up to its first step. Only an earlier export may be in its way.
    pub(super) fn start(&mut self, id: &str) -> Result<AtomicFile> {
        let (name, version) = (format!("{id}.json"), atif::VERSION);
        let opening = format!(r#"{{"trajectory_id":"{id}","schema_version":"{version}","steps":["#);
        let path = self.out.join(&name);
        if path.symlink_metadata().is_ok() && !starts_with(&path, &opening) {
            let cause = "the export would replace this, which is not as an export left it";
            return Err(Error::new(cause).in_file(path).hint(format!("rename it, or {ELSEWHERE}")));
        }
        let mut file = AtomicFile::create(&self.folder.path().join(&name))?;
        file.write_all(opening.as_bytes())?;
        self.names.push(name);
        Ok(file)
    }

    pub(super) fn commit(self) -> Result<Vec<PathBuf>> {
        let publish = |name: &String| {
            fs_err::rename(self.folder.path().join(name), self.out.join(name))?;
            Ok(self.out.join(name))
        };
        self.names.iter().map(publish).collect()
    }
}

const ELSEWHERE: &str = "name another folder with --out";

fn starts_with(path: &Path, opening: &str) -> bool {
    let mut start = vec![0; opening.len()];
    path.is_file()
        && fs_err::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == opening.as_bytes()
}
