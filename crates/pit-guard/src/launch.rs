//! The program, environment and permissions with which each of an agent's processes starts.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use pit_base::Digest;
use serde_json::Value;
use tempfile::TempDir;

use crate::Isolation;
use crate::access::{Access, Language};
use crate::fingerprint::Unchanged;
use crate::local_names::LocalNames;

/// A program and what it needs, as found on this machine.
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) executable: PathBuf,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) language: Language,
    /// Installed packages, which are readable whole.
    pub(crate) libraries: Vec<PathBuf>,
    /// Folders of which only source files are readable.
    pub(crate) source_folders: Vec<PathBuf>,
    pub(crate) python_path: Vec<PathBuf>,
    /// Where `pip install --user` put packages, which Python would otherwise find by `HOME`.
    pub(crate) python_user_base: Option<PathBuf>,
    /// The files to fingerprint, by the names that the receipt shows.
    pub(crate) sources: BTreeMap<String, PathBuf>,
    pub(crate) pickle: Option<Digest>,
    /// What our Python worker should load, if the program is that worker.
    pub(crate) python_load: Option<Value>,
}

pub(crate) struct Launch {
    pub(crate) program: Program,
    pub(crate) environment: Vec<(String, OsString)>,
    pub(crate) access: Access,
    /// Links to make in the scratch folder, so that `agent_files` open by their usual names.
    pub(crate) links: BTreeMap<PathBuf, PathBuf>,
    pub(crate) isolation: Isolation,
    pub(crate) local_names: LocalNames,
    pub(crate) time_limit: Duration,
    pub(crate) unchanged: Unchanged,
    pub(crate) working_folder: PathBuf,
    pub(crate) runtime: TempDir,
}
