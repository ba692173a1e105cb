//! A copy of an agent's files, from which a second reader can start the same agent.

mod lay_out;
mod take;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use pit_base::{Digest, Error, Result, canonical};
use serde::{Deserialize, Serialize};

use crate::fingerprint::{PICKLE, base_name};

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
    path: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AgentFiles {
    /// The path by which the agent opens it.
    name: String,
    path: String,
    /// False if the entry was too large to copy.
    copied: bool,
}

/// What a receipt says of its agent.
pub struct RecordedAgent<'a> {
    pub name: &'a str,
    pub source_sha256: Digest,
    pub files: &'a [String],
    /// The base name of each entry of `agent_files`.
    pub agent_files: &'a [String],
}

impl SourceCopy {
    /// The name of a copy's folder, which is never taken for the source of a later agent.
    pub const FOLDER: &str = "pit-agent";

    /// The paths of the files that were copied.
    pub fn paths(&self) -> BTreeSet<&str> {
        self.files.values().map(|file| file.path.as_str()).filter(|it| self.has(it)).collect()
    }

    fn has(&self, path: &str) -> bool {
        self.left_out().all(|entry| !Path::new(path).starts_with(entry))
    }

    /// The entries of `agent_files` that were too large to copy.
    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        self.agent_files.iter().filter(|entry| !entry.copied).map(|entry| entry.path.as_str())
    }

    /// Checks the copy in `folder` against a receipt. It cannot check a command's arguments, which
    /// takes finding the agent again, or a pickle's digest, which takes Python.
    pub fn check(&self, folder: &Path, agent: &RecordedAgent) -> Result<()> {
        let digests: BTreeMap<_, _> =
            self.files.iter().map(|(it, file)| (it, file.sha256)).collect();
        let has_name = match &self.start {
            Start::Python(name) | Start::Pickle(name) => name == agent.name,
            Start::Command(_) => true,
        };
        let entries = self.agent_files.iter().map(|entry| base_name(entry.path.as_ref()));
        if canonical::digest(&digests) != agent.source_sha256
            || !self.files.keys().eq(agent.files)
            || !entries.eq(agent.agent_files.iter().cloned())
            || !has_name
        {
            return Err(Error::failed_check("this is not the agent that the receipt names"));
        }
        let entries = self.agent_files.iter().flat_map(|entry| [&entry.name, &entry.path]);
        let mut paths = self.files.values().map(|file| &file.path).chain(entries);
        if let Some(path) = paths.find(|path| !leads_down(path)) {
            return Err(Error::failed_check(format!("`{path}` leads out of the agent's folder")));
        }
        for (name, SourceFile { sha256, path }) in
            self.files.iter().filter(|it| self.has(&it.1.path))
        {
            let path = folder.join(path);
            if !path.is_file() || (name != PICKLE && Digest::of_file(&path)? != *sha256) {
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
