//! Makes a copy ready to run. It may come from a stranger, so nothing of it is run here.

use std::collections::BTreeSet;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use fs_err::os::unix::fs::symlink;
use pit_base::atomic::folder_of;
use pit_base::{Error, Result};

use super::{AgentFiles, SourceCopy, Start};
use crate::command::is_python;
use crate::fingerprint::PICKLE;
use crate::outside_agent::{Home, Kind};
use crate::{Interpreter, OutsideAgent};

impl SourceCopy {
    /// Copies the checked files from `folder` into the empty folder `home`, and returns the agent
    /// and its `agent_files` there. `originals` are the `agent_files` that the config names.
    pub fn lay_out(
        &self,
        folder: &Path,
        home: &Path,
        originals: &[PathBuf],
        mut python: Interpreter,
    ) -> Result<(OutsideAgent, Vec<PathBuf>)> {
        let home = fs_err::canonicalize(home)?;
        for path in self.paths() {
            let file = home.join(path);
            fs_err::create_dir_all(folder_of(&file))?;
            fs_err::copy(folder.join(path), &file)?;
            // An archive may have dropped the mode of a program.
            fs_err::set_permissions(file, Permissions::from_mode(0o700))?;
        }
        let search_path = self.search_path(&home);
        python.search_path.splice(..0, search_path.clone());
        let kind = self.kind(&home, python)?;

        let entries = self.agent_files.iter().zip(originals);
        let agent_files = entries.map(|(entry, original)| entry.lay_out(&home, original));
        let agent_files = agent_files.collect::<Result<_>>()?;
        // Node's packages come from the verifier's own working folder, as Python's come from the
        // verifier's own Python.
        let (packages, link) = (std::path::absolute("node_modules")?, home.join("node_modules"));
        if packages.is_dir() && !link.exists() {
            symlink(packages, link)?;
        }
        let entry_names = self.agent_files.iter().map(|entry| entry.name.clone().into()).collect();
        let home = Some(Home { folder: home, search_path, entry_names });
        Ok((OutsideAgent { kind, home }, agent_files))
    }

    /// The folders to put on Python's path, so that each module has the name that the receipt
    /// lists.
    fn search_path(&self, home: &Path) -> Vec<PathBuf> {
        let is_source = |name: &str| {
            name.ends_with(".py")
                || self.agent_files.iter().all(|it| !Path::new(name).starts_with(&it.name))
        };
        let folders = self.files.iter().filter(|it| is_source(it.0)).filter_map(|(name, file)| {
            let folder = file.path.strip_suffix(name.as_str())?;
            (folder.is_empty() || folder.ends_with('/')).then(|| home.join(folder))
        });
        Vec::from_iter(BTreeSet::from_iter(folders))
    }

    fn kind(&self, home: &Path, python: Interpreter) -> Result<Kind> {
        let unfit = || Error::failed_check("the copy of the agent does not say how to start it");
        match &self.start {
            Start::Python(target) => Ok(OutsideAgent::python(target, python)?.kind),
            Start::Pickle(name) => {
                let path = &self.files.get(PICKLE).ok_or_else(unfit)?.path;
                Ok(OutsideAgent::pickled(name.clone(), fs_err::read(home.join(path))?, python).kind)
            }
            Start::Command(words) => {
                let (program, arguments) = words.split_first().ok_or_else(unfit)?;
                let is_own = |name: &str| self.paths().contains(name) && !is_python(name.as_ref());
                if program.contains('/') && !program.strip_prefix("./").is_some_and(is_own) {
                    return Err(unfit());
                }
                Ok(Kind::Command { program: program.clone(), arguments: arguments.to_vec() })
            }
        }
    }
}

impl AgentFiles {
    fn lay_out(&self, home: &Path, original: &Path) -> Result<PathBuf> {
        let (path, parent) = (home.join(&self.path), folder_of(&home.join(&self.path)).to_owned());
        // Create nothing beneath an earlier entry's link, which leads to the user's own files.
        if path.exists() || parent.ancestors().any(Path::is_symlink) {
            return Ok(path);
        }
        if self.copied {
            fs_err::create_dir_all(&path)?;
        } else if original.exists() {
            fs_err::create_dir_all(parent)?;
            symlink(std::path::absolute(original)?, &path)?;
        } else {
            return Err(Error::new(
                "this entry of `agent_files` was too large to copy, and is gone",
            )
            .in_file(original)
            .hint("put it, or a link to it, at that path"));
        }
        Ok(path)
    }
}
