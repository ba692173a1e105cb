//! The temporary folders of one process, which are removed when it ends.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub(crate) struct Scratch {
    root: TempDir,
    /// The agent's working, home and temporary folder: the one place where it may write.
    pub(crate) home: PathBuf,
}

impl Scratch {
    pub(crate) fn new(links: &BTreeMap<PathBuf, PathBuf>) -> io::Result<Self> {
        let private = PermissionsExt::from_mode(0o700);
        let root = tempfile::Builder::new().prefix("pit-agent-").permissions(private).tempdir()?;
        let home = fs_err::canonicalize(root.path())?.join("scratch");
        fs_err::create_dir(&home)?;
        for (name, target) in links {
            let link = home.join(name);
            // A file that lies in a folder linked before it is there already.
            if !link.exists() {
                link.parent().map(fs_err::create_dir_all).transpose()?;
                fs_err::os::unix::fs::symlink(target, link)?;
            }
        }
        Ok(Self { root, home })
    }

    pub(crate) fn root(&self) -> &Path {
        self.root.path()
    }
}
