//! Which files an agent may read.
//!
//! Landlock cannot carve a hole in a granted folder, so a folder that holds something secret is
//! granted entry by entry.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pit_base::atomic::resolved;
use pit_base::{Error, Result};
use walkdir::{DirEntry, WalkDir};

/// The system's programs, and the settings that they need. Not all of /etc, which holds secrets and
/// the resolver's address, nor all of /proc, where cells would see each other's command lines.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/sbin", "/usr",
    "/etc/alternatives", "/etc/crypto-policies", "/etc/debian_version", "/etc/fonts",
    "/etc/gai.conf", "/etc/group", "/etc/host.conf", "/etc/hostname", "/etc/hosts",
    "/etc/ld.so.cache", "/etc/locale.alias", "/etc/localtime", "/etc/mime.types",
    "/etc/nsswitch.conf", "/etc/os-release", "/etc/passwd", "/etc/pki/ca-trust",
    "/etc/pki/tls/certs", "/etc/pki/tls/openssl.cnf", "/etc/protocols", "/etc/services",
    "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/timezone",
    "/proc/cpuinfo", "/proc/filesystems", "/proc/loadavg", "/proc/meminfo", "/proc/stat",
    "/proc/sys/kernel", "/proc/sys/vm", "/proc/uptime", "/proc/version",
    "/sys/devices/system/cpu", "/sys/devices/system/node", "/sys/fs/cgroup",
    "/sys/kernel/mm/transparent_hugepage",
];

/// Debian keeps parts of these languages' installations in /etc, under names with a version.
const LANGUAGES_IN_ETC: &[&str] = &["java", "perl", "php", "python", "R"];

/// Files that mark a folder as a virtual environment or build output, which is not searched for
/// source.
const NOT_SOURCE_MARKS: &[&str] = &["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

const MAX_ENTRIES: usize = 500_000;

/// What counts as source in a language.
#[derive(Clone, Copy)]
pub(crate) struct Language {
    pub(crate) is_source: fn(&Path) -> bool,
    /// Whether a folder of this name can hold source.
    pub(crate) may_enter: fn(&str) -> bool,
}

/// The paths that must stay unreadable, with links resolved.
pub(crate) struct Hidden {
    paths: Vec<PathBuf>,
}

impl Hidden {
    pub(crate) fn new(paths: &[PathBuf], working_folder: &Path) -> Self {
        let paths = paths.iter().map(|path| resolved(path));
        // Leave out any path that holds the working folder, or `--out .` would hide the agent's own
        // source. Other files there are unreadable by default anyway.
        Self { paths: paths.filter(|path| !working_folder.starts_with(path)).collect() }
    }

    pub(crate) fn covers(&self, resolved: &Path) -> bool {
        self.paths.iter().any(|hidden| resolved.starts_with(hidden))
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }
}

/// What an agent may read. Paths have their links resolved.
#[derive(Debug, Default, Clone)]
pub(crate) struct Access {
    /// Files, and folders with all that they hold.
    pub(crate) readable: BTreeSet<PathBuf>,
    /// Folders whose names, and the names beneath them, can be listed.
    pub(crate) listable: BTreeSet<PathBuf>,
    /// Folders that cannot be listed even beneath a listable one, since a release's file names
    /// reveal its true days.
    pub(crate) unlistable: Vec<PathBuf>,
}

impl Access {
    /// The system and `libraries`, less whatever in them is `withheld`.
    pub(crate) fn to_installed(libraries: &[PathBuf], withheld: &[PathBuf]) -> Self {
        let languages = entries(Path::new("/etc")).filter(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            LANGUAGES_IN_ETC
                .contains(&name.split(|c: char| !c.is_alphabetic()).next().unwrap_or(""))
        });
        let trees = SYSTEM.iter().map(PathBuf::from).chain(languages).chain(libraries.to_vec());
        let mut access = Self::default();
        for tree in trees.filter_map(|tree| tree.canonicalize().ok()) {
            access.grant_around(tree, withheld);
        }
        access
    }

    fn grant_around(&mut self, tree: PathBuf, withheld: &[PathBuf]) {
        if !withheld.iter().any(|path| path.starts_with(&tree) && *path != tree) {
            self.readable.insert(tree);
            return;
        }
        for entry in entries(&tree).filter(|entry| !entry.is_symlink() && !withheld.contains(entry))
        {
            self.grant_around(entry, withheld);
        }
        self.listable.insert(tree);
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The source files beneath a folder, by the paths under which they were found.
pub(crate) fn source_files(
    folder: &Path,
    language: Language,
    hidden: &Hidden,
) -> Result<Vec<PathBuf>> {
    let is_system = |path: &Path| {
        ["/dev", "/proc", "/sys"].iter().chain(SYSTEM).any(|system| path == Path::new(system))
    };
    let is_hidden = |path: &Path| path.canonicalize().map_or(true, |path| hidden.covers(&path));
    let may_enter = |entry: &DirEntry| {
        entry.file_name().to_str().is_some_and(language.may_enter)
            && !is_system(entry.path())
            && !NOT_SOURCE_MARKS.iter().any(|mark| entry.path().join(mark).exists())
            && !is_hidden(entry.path())
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let walk = walk.filter_entry(|e| e.depth() == 0 || !e.file_type().is_dir() || may_enter(e));
    let mut found = Vec::new();
    // Skip unreadable entries, since the agent could not read them either.
    for (count, entry) in walk.flatten().enumerate() {
        if count == MAX_ENTRIES {
            return Err(Error::new(format!(
                "the agent's source is looked for here, among more than {MAX_ENTRIES} files"
            ))
            .in_file(folder)
            .hint("keep the agent in a folder of its own, and run from there"));
        }
        let path = entry.path();
        if entry.file_type().is_file() && (language.is_source)(path) && !is_hidden(path) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// The files that an entry of `agent_files` stands for, less the hidden ones in a folder.
pub(crate) fn listed_files(
    entry: &Path,
    hidden: &Hidden,
    working_folder: &Path,
) -> Result<Vec<PathBuf>> {
    let refuse =
        |cause: &str| Error::new(format!("`agent_files` lists this, {cause}")).in_file(entry);
    let resolved = entry.canonicalize().map_err(|error| refuse(&format!("but: {error}")))?;
    if hidden.covers(&resolved) {
        return Err(refuse("but it is the run's own data or output, which no agent may read")
            .hint("take it out of `agent_files`"));
    }
    if working_folder.starts_with(&resolved) {
        return Err(refuse("which would show the agent the outputs of earlier runs")
            .hint("list the agent's own files, or a folder that holds only those"));
    }
    let mut found = Vec::new();
    for file in WalkDir::new(entry).follow_links(true) {
        let file = file.map_err(|error| refuse(&format!("but: {error}")))?;
        let is_cache = file.path().iter().any(|part| part == "__pycache__");
        if file.file_type().is_file() && !is_cache && !hidden.covers(&file.path().canonicalize()?) {
            found.push(file.into_path());
        }
        if found.len() > MAX_ENTRIES {
            return Err(refuse(&format!("which holds more than {MAX_ENTRIES} files")));
        }
    }
    Ok(found)
}
