//! Copies the files of an agent that is about to run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pit_base::{Digest, Result, atomic};

use super::{AgentFiles, SourceCopy, SourceFile, Start, leads_down};
use crate::Guard;
use crate::fingerprint::{base_name, changed};
use crate::launch::Launch;
use crate::outside_agent::{Callable, Kind};

/// Room for prompts and small tables, but not for a model's weights.
const MOST_BYTES_OF_AGENT_FILES: u64 = 64 << 20;
const PICKLE_FILE: &str = "agent.pickle";

impl Guard {
    /// Copies the files of the fingerprint into `folder`.
    pub fn copy_source(&self, folder: &Path) -> Result<SourceCopy> {
        let places = self.places();
        let files = self.fingerprint().files.iter().map(|(name, &sha256)| {
            let path = places.get(name).map_or(PICKLE_FILE, |place| &place.path).to_owned();
            (name.clone(), SourceFile { sha256, path })
        });
        let (start, agent_files) = (self.start_from(&places), self.agent_files_that_fit(&places)?);
        let source = SourceCopy { start, files: files.collect(), agent_files };
        for (name, Place { original, path }) in places.iter().filter(|it| source.has(&it.1.path)) {
            copy(original, &folder.join(path), source.files[*name].sha256)?;
        }
        if let Kind::Python { callable: Callable::Pickled { pickle, .. }, .. } = &self.agent.kind {
            atomic::write(&folder.join(PICKLE_FILE), pickle)?;
        }
        Ok(source)
    }

    /// The place in the copy of a file or folder that the agent knows as `name`. It keeps its place in
    /// the working folder, or else in a folder of source, so that paths from one to another still hold.
    fn place_of(&self, original: &Path, name: &Path) -> PathBuf {
        let Launch { working_folder, program, .. } = &self.launch;
        let roots = [working_folder].into_iter().chain(&program.source_folders);
        let mut places = roots.filter_map(|root| original.strip_prefix(root).ok());
        let is_fit =
            |it: &&Path| it.ends_with(name) && it.iter().all(|part| part != "site-packages");
        places.find(is_fit).unwrap_or(name).to_owned()
    }

    fn place_of_entry(&self, name: &PathBuf) -> PathBuf {
        self.place_of(&self.launch.links[name], name)
    }

    fn places(&self) -> BTreeMap<&String, Place<'_>> {
        let mut places: BTreeMap<&String, Place> = BTreeMap::new();
        let mut taken: BTreeMap<String, &PathBuf> = BTreeMap::new();
        for (name, original) in &self.launch.program.sources {
            // A file of an entry stays in that entry, even if it is a link to elsewhere.
            let in_entry = self.agent_files.iter().find_map(|entry| {
                let within = Path::new(name).strip_prefix(entry).ok()?;
                Some(self.place_of_entry(entry).components().chain(within.components()).collect())
            });
            let usual = in_entry.unwrap_or_else(|| self.place_of(original, name.as_ref()));
            let usual = Some(usual.to_string_lossy().into_owned()).filter(|it| leads_down(it));
            let numbered = (2..).map(|copy| format!("{} ({copy})", base_name(original)));
            let is_free = |path: &String| taken.get(path).is_none_or(|other| *other == original);
            let path = usual.into_iter().chain(numbered).find(is_free).unwrap_or_default();
            taken.insert(path.clone(), original);
            places.insert(name, Place { original, path });
        }
        places
    }

    fn agent_files_that_fit(&self, places: &BTreeMap<&String, Place>) -> Result<Vec<AgentFiles>> {
        let mut room = MOST_BYTES_OF_AGENT_FILES;
        let entries = self.agent_files.iter().map(|name| {
            let path = self.place_of_entry(name);
            let own = places.values().filter(|it| Path::new(&it.path).starts_with(&path));
            let bytes =
                own.map(|it| Ok(fs_err::metadata(it.original)?.len())).sum::<Result<u64>>()?;
            let copied = bytes <= room;
            room -= if copied { bytes } else { 0 };
            let [name, path] = [name, &path].map(|it| it.to_string_lossy().into_owned());
            Ok(AgentFiles { name, path, copied })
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
