//! What the receipt says about which agent ran.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pit_base::{Digest, Error, Result, canonical};
use serde::{Deserialize, Serialize};

/// A pickle's name among an agent's files.
pub(crate) const PICKLE: &str = "<pickle>";

/// An agent's identity. It holds no absolute path, so it is the same in any folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// `MODULE:NAME`, the command line, or the name of a pickled callable.
    pub name: String,
    /// The digest of the canonical JSON of `files`.
    pub source_sha256: Digest,
    pub files: BTreeMap<String, Digest>,
    /// Whether the agent came as a pickle, which can carry data that no one can review.
    pub pickled: bool,
}

impl Fingerprint {
    pub(crate) fn new(
        name: String,
        files: &BTreeMap<String, PathBuf>,
        pickle: Option<Digest>,
    ) -> Result<Self> {
        let mut digests = BTreeMap::from_iter(pickle.map(|digest| (PICKLE.to_owned(), digest)));
        for (name, path) in files {
            digests.insert(name.clone(), Digest::of_file(path)?);
        }
        let source_sha256 = canonical::digest(&digests);
        Ok(Self { name, source_sha256, files: digests, pickled: pickle.is_some() })
    }
}

pub(crate) fn base_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Adds a file under `name`, or under a numbered form of it if another file has that name.
pub(crate) fn add_named(files: &mut BTreeMap<String, PathBuf>, name: &Path, path: PathBuf) {
    let mut label = name.to_string_lossy().into_owned();
    let mut copy = 1;
    while files.get(&label).is_some_and(|other| *other != path) {
        copy += 1;
        label = format!("{} ({copy})", name.display());
    }
    files.insert(label, path);
}

/// Notices an edit during the run, after which the fingerprint would name code that did not run.
pub(crate) struct Unchanged(Vec<(PathBuf, Option<(u64, SystemTime)>)>);

impl Unchanged {
    pub(crate) fn watch(files: impl Iterator<Item = PathBuf>) -> Self {
        Self(files.map(|path| (path.clone(), stamp(&path))).collect())
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.0.iter().find(|(path, before)| stamp(path) != *before) {
            None => Ok(()),
            Some((path, _)) => Err(changed(path)),
        }
    }
}

pub(crate) fn changed(path: &Path) -> Error {
    Error::new("this file of the agent changed during the run")
        .in_file(path)
        .hint("run again, and leave the agent as it is until the run ends")
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
