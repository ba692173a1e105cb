//! Finds a Python agent and what it needs, without running any of its code.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pit_base::{Digest, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::access::Language;
use crate::launch::Program;
use crate::outside_agent::{Callable, Interpreter};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../python/pit_harness/", $name)))),*]
    };
}

/// The package less its extension, so that an agent can import it with nothing installed.
const PACKAGE: &[(&str, &str)] = embed![
    "__init__.py",
    "_agent.py",
    "_arguments.py",
    "_bridge.py",
    "_build.py",
    "_commands.py",
    "_errors.py",
    "_shipping.py",
    "_world.py",
    "_env.py",
    "_frame_files.py",
    "_frames.py",
    "_load.py",
    "_notebook.py",
    "_run_tables.py",
    "_worker/__init__.py",
    "_worker/hooks.py",
    "_worker/locate.py",
    "_worker/serve.py",
    "adapters/__init__.py",
    "adapters/_data_client.py",
    "adapters/_framework.py",
    "adapters/_indicators.py",
    "adapters/_sources.py",
    "adapters/_statements.py",
    "adapters/_vendor.py",
    "adapters/ai_hedge_fund.py",
    "adapters/plain.py",
    "adapters/trading_agents.py",
];

const LOCATE: &str = "import sys
if sys.version_info < (3, 11): sys.exit('it is Python %d.%d, and 3.11 or newer is needed' % sys.version_info[:2])
sys.path[0] = sys.argv[1]
from pit_harness._worker.locate import main
main()";

const SERVE: &str = "from pit_harness._worker.serve import main; main()";

const PYTHON: Language = Language {
    is_source: |path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        [".py", ".so", ".dylib"].iter().any(|end| name.ends_with(end)) || name.contains(".so.")
    },
    may_enter: |name| {
        name != "__pycache__" && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    },
};

/// What `locate.py` found.
#[derive(Deserialize)]
pub(crate) struct Located {
    pub(crate) executable: PathBuf,
    pub(crate) libraries: Vec<PathBuf>,
    pub(crate) source_folders: Vec<PathBuf>,
    pub(crate) search_path: Vec<PathBuf>,
    pub(crate) user_base: Option<PathBuf>,
    pub(crate) sources: BTreeMap<String, PathBuf>,
    pickle_digest: Option<Digest>,
}

pub(crate) fn program(
    callable: &Callable,
    interpreter: &Interpreter,
    runtime: &Path,
) -> Result<Program> {
    let (name, load) = match callable {
        Callable::Named { module, attribute } => {
            (format!("{module}:{attribute}"), json!({"module": module, "attribute": attribute}))
        }
        Callable::Pickled { name, pickle } => {
            fs_err::write(runtime.join("agent.pickle"), pickle)?;
            (name.clone(), json!({"pickle": "agent.pickle"}))
        }
    };
    let located = locate(interpreter, &load, runtime)?;
    Ok(Program {
        name,
        executable: located.executable,
        arguments: ["-P", "-c", SERVE].map(Into::into).into(),
        language: PYTHON,
        libraries: located.libraries,
        source_folders: located.source_folders,
        python_path: located.search_path,
        python_user_base: located.user_base,
        sources: located.sources,
        pickle: located.pickle_digest,
        python_load: Some(load),
    })
}

/// Asks the interpreter itself, which sees through shims, virtualenvs and editable installs.
pub(crate) fn locate(interpreter: &Interpreter, load: &Value, runtime: &Path) -> Result<Located> {
    for (name, text) in PACKAGE {
        let path = runtime.join("pit_harness").join(name);
        path.parent().map(fs_err::create_dir_all).transpose()?;
        fs_err::write(path, text)?;
    }
    let python = interpreter.executable.display();
    // `-E`, because a sitecustomize.py on PYTHONPATH would run here, outside the guard.
    let done = Command::new(&interpreter.executable)
        .args(["-E", "-c", LOCATE])
        .arg(runtime)
        .arg(load.to_string())
        .args(&interpreter.search_path)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| {
            Error::new(format!("cannot start `{python}` for the agent: {error}"))
                .hint("set PIT_HARNESS_PYTHON to a Python of version 3.11 or newer")
        })?;
    pit_base::interrupt::check()?;
    if !done.status.success() {
        let cause = String::from_utf8_lossy(&done.stderr);
        return Err(Error::new(format!("`{python}` cannot run the agent: {}", cause.trim())).hint(
            "PYTHONPATH says where modules are, and PIT_HARNESS_PYTHON which Python to use",
        ));
    }
    let answer = runtime.join("located.json");
    serde_json::from_slice(&fs_err::read(&answer)?)
        .map_err(|error| Error::new(format!("`{python}` described itself oddly: {error}")))
}
