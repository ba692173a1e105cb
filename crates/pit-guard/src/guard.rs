//! Prepares, once for a run, everything that an agent's processes have in common.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use pit_base::{Error, Result};
use serde_json::{Value, json};

use crate::access::{Access, Hidden, listed_files, source_files};
use crate::fingerprint::{Unchanged, add_named};
use crate::launch::{Launch, Program};
use crate::local_names::LocalNames;
use crate::outside_agent::Kind;
use crate::{
    Fingerprint, Interpreter, Isolation, ModelChannel, OutsideAgent, Sealed, command, environment,
    kernel, python,
};

pub struct GuardSettings {
    /// Files and folders that the agent may read besides its source.
    pub agent_files: Vec<PathBuf>,
    /// Variables besides the guard's own.
    pub env: BTreeMap<String, String>,
    /// The paths that the agent must not read, wherever they lie: the release, bars, outputs and
    /// recording. They need not exist yet.
    pub hidden: Vec<PathBuf>,
    /// The time for one decision, less waits on the model.
    pub time_limit: Duration,
}

/// An agent that has been found and fingerprinted, ready to start under a guard that has passed its
/// self-test.
pub struct Guard {
    pub(crate) agent: OutsideAgent,
    /// The name under which the agent opens each entry of `agent_files`, in the config's order.
    pub(crate) agent_files: Vec<PathBuf>,
    pub(crate) launch: Launch,
    fingerprint: Fingerprint,
    warning: Option<String>,
}

impl Guard {
    /// Finds the agent without running it, and tests the guard.
    pub fn prepare(agent: &OutsideAgent, settings: &GuardSettings) -> Result<Self> {
        let home = agent.home.as_ref();
        let working_folder = fs_err::canonicalize(home.map_or(Path::new("."), |it| &it.folder))?;
        let hidden = Hidden::new(&settings.hidden, &working_folder);
        let runtime = tempfile::Builder::new().prefix("pit-runtime-").tempdir()?;
        let mut program = locate(agent, &hidden, &working_folder, runtime.path())?;
        program.libraries.push(runtime.path().to_owned());

        let mut links = BTreeMap::new();
        let (mut folders, mut agent_files) = (Vec::new(), Vec::new());
        for (place, entry) in settings.agent_files.iter().enumerate() {
            let absolute = std::path::absolute(entry)?;
            let files = listed_files(&absolute, &hidden, &working_folder)?;
            let resolved = fs_err::canonicalize(&absolute)?;
            let name = home.and_then(|it| it.entry_names.get(place).cloned());
            let name = name.unwrap_or_else(|| name_from(&working_folder, &absolute));
            for file in files {
                let within = file.strip_prefix(&absolute).unwrap_or(&file);
                let name: PathBuf = name.components().chain(within.components()).collect();
                add_named(&mut program.sources, &name, fs_err::canonicalize(&file)?);
            }
            folders.extend(resolved.is_dir().then(|| resolved.clone()));
            agent_files.push(name.clone());
            links.insert(name, resolved);
        }
        let mut withheld = [hidden.paths(), &program.source_folders].concat();
        withheld.push(working_folder.clone());
        let mut access = access_for(&program, &hidden, &withheld)?;
        access.listable.extend(folders);
        access.unlistable = hidden.paths().to_vec();

        let unchanged = Unchanged::watch(program.sources.values().cloned());
        let fingerprint = Fingerprint::new(program.name.clone(), &program.sources, program.pickle)?;
        let local_names = LocalNames::of_this_machine();
        let (isolation, warning) = reach_isolation(&program)?;
        if let Some(load) = &program.python_load {
            let files = (isolation == Isolation::Interpreter).then(
                || json!({"withheld": texts(&withheld), "readable": texts(&access.readable)}),
            );
            let worker = worker_settings(&program, load, &local_names, files);
            fs_err::write(runtime.path().join("worker.json"), worker.to_string())?;
        }
        let launch = Launch {
            environment: environment::of_run(&program, runtime.path(), &settings.env)?,
            program,
            access,
            links,
            isolation,
            local_names,
            time_limit: settings.time_limit,
            unchanged,
            working_folder,
            runtime,
        };
        Ok(Self { agent: agent.clone(), agent_files, launch, fingerprint, warning })
    }

    pub fn isolation(&self) -> Isolation {
        self.launch.isolation
    }

    /// Why the level is only [`Isolation::Interpreter`], and what that leaves open.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    pub fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    pub fn time_limit(&self) -> Duration {
        self.launch.time_limit
    }

    /// Whether the program is our Python worker, which says when it has loaded the agent.
    pub fn runs_python(&self) -> bool {
        self.launch.program.python_load.is_some()
    }

    /// Starts a fresh process, whose one way out is `model`.
    pub fn start(&self, model: Option<Arc<dyn ModelChannel>>) -> Result<Sealed<'_>> {
        Sealed::start(&self.launch, model)
    }
}

fn locate(
    agent: &OutsideAgent,
    hidden: &Hidden,
    working_folder: &Path,
    runtime: &Path,
) -> Result<Program> {
    match &agent.kind {
        Kind::Python { callable, interpreter } => python::program(callable, interpreter, runtime),
        Kind::Command { program, arguments } => {
            let search_path = match &agent.home {
                Some(home) => home.search_path.clone(),
                None => Interpreter::from_environment().search_path,
            };
            command::program(program, arguments, hidden, working_folder, search_path, runtime)
        }
    }
}

/// What our Python worker is told. It gets `files` to watch only where the kernel does not.
fn worker_settings(
    program: &Program,
    load: &Value,
    local_names: &LocalNames,
    files: Option<Value>,
) -> Value {
    json!({
        "load": load,
        "sources": texts(program.sources.values()),
        "source_folders": texts(&program.source_folders),
        "libraries": texts(&program.libraries),
        "local_names": local_names.names,
        "files": files,
    })
}

fn texts<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    paths.into_iter().map(|path| path.to_string_lossy().into_owned()).collect()
}

/// A path as seen from a folder that holds it, else its base name.
fn name_from(folder: &Path, path: &Path) -> PathBuf {
    let within = path.strip_prefix(folder).ok().filter(|name| name.iter().all(|part| part != ".."));
    within.unwrap_or_else(|| Path::new(path.file_name().unwrap_or_default())).to_owned()
}

fn access_for(program: &Program, hidden: &Hidden, withheld: &[PathBuf]) -> Result<Access> {
    let mut access = Access::to_installed(&program.libraries, withheld);
    access.readable.retain(|path| !hidden.paths().contains(path));
    for folder in &program.source_folders {
        for file in source_files(folder, program.language, hidden)? {
            access.readable.insert(fs_err::canonicalize(file)?);
        }
        access.listable.insert(folder.clone());
    }
    for file in program.sources.values() {
        let file = fs_err::canonicalize(file)?;
        if hidden.covers(&file) {
            return Err(Error::new("the agent's source lies among the run's data or outputs")
                .in_file(file)
                .hint("move it out, as no agent may read those"));
        }
        access.readable.insert(file);
    }
    Ok(access)
}

fn reach_isolation(program: &Program) -> Result<(Isolation, Option<String>)> {
    let Some(lack) = kernel::self_test()? else { return Ok((Isolation::Kernel, None)) };
    if program.python_load.is_none() {
        return Err(Error::new(format!("nothing here can confine the agent's command: {lack}"))
            .hint("run it on Linux 5.13 or newer with Landlock on, or use --agent with Python"));
    }
    let warning = format!(
        "THE AGENT IS NOT SEALED: {lack}. Only Python's audit hooks watch it, and a child process \
         or native code passes them unseen. The receipt says `interpreter`."
    );
    Ok((Isolation::Interpreter, Some(warning)))
}
