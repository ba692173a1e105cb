//! A copy of an agent's files, from which a second reader can start the same agent.

mod lay_out;
mod take;

use std::collections::BTreeMap;
use std::path::{Component, Path};

use pit_base::{Digest, Error, Result, canonical};
use serde::{Deserialize, Serialize};

use crate::fingerprint::PICKLE;

/// What a copy holds, and how to start it. Paths are relative to the copy's folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceCopy {
    start: Start,
    /// By the names that the receipt lists.
    files: BTreeMap<String, SourceFile>,
    /// In the config's order.
    agent_files: Vec<AgentFiles>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    /// As `MODULE:NAME`.
    Python(String),
    /// The name of the callable.
    Pickle(String),
    Command(Vec<String>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SourceFile {
    sha256: Digest,
    /// `None` if it is part of an entry of `agent_files` that was too large to copy.
    path: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AgentFiles {
    path: String,
    copied: bool,
}

impl SourceCopy {
    /// The name of a copy's folder, which is never taken for the source of a later agent.
    pub const FOLDER: &str = "pit-agent";

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.values().filter_map(|file| file.path.as_deref())
    }

    /// Whether it has every file that the receipt lists.
    pub fn is_whole(&self) -> bool {
        self.agent_files.iter().all(|entry| entry.copied)
    }

    /// Holds the copy in `folder` against the digest and the files that a receipt gives its agent.
    pub fn check(&self, folder: &Path, source_sha256: Digest, names: &[String]) -> Result<()> {
        let digests: BTreeMap<_, _> =
            self.files.iter().map(|(it, file)| (it, file.sha256)).collect();
        if canonical::digest(&digests) != source_sha256 || !self.files.keys().eq(names) {
            return Err(Error::failed_check("this is not the agent that the receipt names"));
        }
        let mut paths = self.paths().chain(self.agent_files.iter().map(|it| it.path.as_str()));
        if let Some(path) = paths.find(|path| !leads_down(path)) {
            return Err(Error::failed_check(format!("`{path}` leads out of the agent's folder")));
        }
        for (name, SourceFile { sha256, path }) in &self.files {
            let is_sound = match path.as_ref().map(|path| folder.join(path)) {
                // Its digest leaves out the folders that it names, so only Python can work it out.
                Some(_) if name == PICKLE => true,
                Some(path) => path.is_file() && Digest::of_file(&path)? == *sha256,
                None => !self.is_whole(),
            };
            if !is_sound {
                return Err(Error::failed_check(format!("`{name}` is not the file that ran")));
            }
        }
        Ok(())
    }
}

/// Whether a path names something beneath the folder that it starts from.
pub fn leads_down(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
}
