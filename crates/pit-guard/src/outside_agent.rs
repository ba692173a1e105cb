//! Describes the user's agent, in a form that can be sent to another process, such as a Ray worker.

use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;

use pit_base::{Error, Result};
use serde::{Deserialize, Serialize};

/// An agent that is not built in: a Python callable or a command.
///
/// ```
/// use pit_guard::{OutsideAgent, Interpreter};
///
/// assert!(OutsideAgent::python("agents.momentum:trader", Interpreter::from_environment()).is_ok());
/// assert!(OutsideAgent::command("node agent.js --top 5").is_ok());
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutsideAgent {
    pub(crate) kind: Kind,
    /// Set for a copy that `verify --rerun` runs. Otherwise the agent is found from the working
    /// folder.
    pub(crate) home: Option<Home>,
}

/// A folder that stands in for the working folder, and the folders in it that hold Python modules.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Home {
    pub(crate) folder: PathBuf,
    pub(crate) search_path: Vec<PathBuf>,
    /// The names that the entries of `agent_files` had in the run.
    pub(crate) entry_names: Vec<PathBuf>,
}

impl From<Kind> for OutsideAgent {
    fn from(kind: Kind) -> Self {
        Self { kind, home: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Python { callable: Callable, interpreter: Interpreter },
    Command { program: String, arguments: Vec<String> },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Callable {
    Named { module: String, attribute: String },
    Pickled { name: String, pickle: Vec<u8> },
}

impl OutsideAgent {
    pub fn python(target: &str, interpreter: Interpreter) -> Result<Self> {
        let is_dotted_name = |text: &str| {
            let is_name = |part: &str| {
                !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            };
            text.split('.').all(is_name)
        };
        match target.split_once(':') {
            Some((module, attribute))
                if is_dotted_name(module)
                    && is_dotted_name(attribute)
                    && !module.ends_with(".py") =>
            {
                let callable =
                    Callable::Named { module: module.into(), attribute: attribute.into() };
                Ok(Kind::Python { callable, interpreter }.into())
            }
            _ => Err(Error::new(format!("the agent `{target}` is not of the form MODULE:NAME"))
                .hint("for `trader` in agents/momentum.py, write agents.momentum:trader")),
        }
    }

    /// A Python callable that has no importable name. The receipt flags it, as a pickle can carry
    /// data in.
    pub fn pickled(name: String, pickle: Vec<u8>, interpreter: Interpreter) -> Self {
        Kind::Python { callable: Callable::Pickled { name, pickle }, interpreter }.into()
    }

    /// A program that speaks the line protocol. Words are split as a shell would, but no shell runs.
    pub fn command(line: &str) -> Result<Self> {
        let mut words = shlex::split(line)
            .ok_or_else(|| Error::new(format!("the agent's command has an open quote: {line}")))?
            .into_iter();
        let program = words.next().ok_or_else(|| {
            Error::new("the agent's command is empty").hint("give one such as \"node agent.js\"")
        })?;
        Ok(Kind::Command { program, arguments: words.collect() }.into())
    }
}

/// The Python that runs an agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interpreter {
    /// Its program, which may be a shim or a name to look up on `PATH`.
    pub executable: PathBuf,
    /// Where to look for modules before its own folders.
    pub search_path: Vec<PathBuf>,
}

static HOST: OnceLock<PathBuf> = OnceLock::new();

impl Interpreter {
    /// `PIT_HARNESS_PYTHON`, else the Python that hosts this process, else `python3`; and
    /// `PYTHONPATH`.
    pub fn from_environment() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let executable = variable("PIT_HARNESS_PYTHON")
            .map(PathBuf::from)
            .or_else(|| HOST.get().cloned())
            .unwrap_or_else(|| "python3".into());
        let search_path = variable("PYTHONPATH").map(|list| env::split_paths(&list).collect());
        Self { executable, search_path: search_path.unwrap_or_default() }
    }

    /// Makes agents use this Python, which has loaded the harness as an extension module.
    pub fn set_host(executable: PathBuf) {
        HOST.get_or_init(|| executable);
    }
}
