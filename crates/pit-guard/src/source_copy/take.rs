//! Copies the files of an agent that is about to run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pit_base::{Digest, Result, atomic};

use super::{AgentFiles, SourceCopy, SourceFile, Start, leads_down};
use crate::Guard;
use crate::command::base_name;
use crate::fingerprint::{PICKLE, changed};
use crate::outside_agent::{Callable, Kind};

/// Room for prompts and small tables, but not for a model's weights.
const MOST_BYTES_OF_AGENT_FILES: u64 = 64 << 20;
const PICKLE_FILE: &str = "agent.pickle";

impl Guard {
    /// Copies the files of the fingerprint into `folder`.
    pub fn copy_source(&self, folder: &Path) -> Result<SourceCopy> {
        let places = self.places();
        let agent_files = self.agent_files_that_fit(&places)?;
        let is_left_out =
            |place: &Path| agent_files.iter().any(|it| !it.copied && place.starts_with(&it.path));
        let mut files = BTreeMap::new();
        for (name, &sha256) in &self.fingerprint().files {
            let path = match (places.get(name), &self.agent.kind) {
                (Some(Place { path, .. }), _) if is_left_out(path.as_ref()) => None,
                (Some(Place { original, path }), _) => {
                    copy(original, &folder.join(path), sha256)?;
                    Some(path.clone())
                }
                (None, Kind::Python { callable: Callable::Pickled { pickle, .. }, .. }) => {
                    atomic::write(&folder.join(PICKLE_FILE), pickle)?;
                    Some(PICKLE_FILE.to_owned())
                }
                (None, _) => unreachable!("only {PICKLE} is no file"),
            };
            files.insert(name.clone(), SourceFile { sha256, path });
        }
        Ok(SourceCopy { start: self.start_from(&places), files, agent_files })
    }

    /// A file of the working folder keeps its place, so that paths between such files still hold.
    fn places(&self) -> BTreeMap<&String, Place<'_>> {
        let mut places: BTreeMap<&String, Place> = BTreeMap::new();
        let mut taken: BTreeMap<String, &PathBuf> = BTreeMap::new();
        for (name, original) in &self.launch.program.sources {
            let within = (original.strip_prefix(&self.launch.working_folder).ok())
                .filter(|it| it.ends_with(name) && it.iter().all(|part| part != "site-packages"))
                .and_then(Path::to_str);
            let is_free = |path: &String| taken.get(path).is_none_or(|other| *other == original);
            let usual = within.into_iter().chain([name.as_str()]).filter(|it| leads_down(it));
            let numbered = (2..).map(|copy| format!("{} ({copy})", base_name(original)));
            let path = usual.map(str::to_owned).chain(numbered).find(is_free).unwrap_or_default();
            taken.insert(path.clone(), original);
            places.insert(name, Place { original, path });
        }
        places
    }

    fn agent_files_that_fit(&self, places: &BTreeMap<&String, Place>) -> Result<Vec<AgentFiles>> {
        let mut room = MOST_BYTES_OF_AGENT_FILES;
        let entries = self.agent_files.iter().map(|entry| {
            let own = places.values().filter(|it| Path::new(&it.path).starts_with(entry));
            let bytes =
                own.map(|it| Ok(fs_err::metadata(it.original)?.len())).sum::<Result<u64>>()?;
            let copied = bytes <= room;
            room -= if copied { bytes } else { 0 };
            Ok(AgentFiles { path: entry.to_string_lossy().into_owned(), copied })
        });
        entries.collect()
    }

    fn start_from(&self, places: &BTreeMap<&String, Place>) -> Start {
        let (name, program) = (self.fingerprint().name.clone(), &self.launch.program);
        let typed = match &self.agent.kind {
            Kind::Python { callable: Callable::Named { .. }, .. } => return Start::Python(name),
            Kind::Python { callable: Callable::Pickled { .. }, .. } => return Start::Pickle(name),
            Kind::Command { program, .. } => base_name(program.as_ref()),
        };
        let executable = program.executable.canonicalize().ok();
        let own = places.get(&typed).filter(|it| Some(it.original) == executable.as_ref());
        let first = own.map_or(typed, |it| format!("./{}", it.path));
        // An argument that names a file has become its absolute path, perhaps after a flag.
        let arguments = program.arguments.iter().map(|word| {
            let word = word.to_string_lossy();
            let in_copy = places.values().find_map(|Place { original, path }| {
                let flag = word.strip_suffix(&*original.to_string_lossy())?;
                (flag.is_empty() || flag.ends_with('=')).then(|| format!("{flag}{path}"))
            });
            in_copy.unwrap_or_else(|| word.into_owned())
        });
        Start::Command([first].into_iter().chain(arguments).collect())
    }
}

/// A file of the agent, and its path in the copy.
struct Place<'a> {
    original: &'a PathBuf,
    path: String,
}

fn copy(original: &Path, to: &Path, expected: Digest) -> Result<()> {
    atomic::copy(original, to)?;
    if Digest::of_file(to)? == expected { Ok(()) } else { Err(changed(original)) }
}
