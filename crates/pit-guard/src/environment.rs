//! The variables of an agent's process. It inherits none of the harness's.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::Path;

use pit_base::{Error, Result};

use crate::launch::Program;

const PLACEHOLDER_KEY: &str = "pit-harness-placeholder";

/// A shorter key or value is not treated as a secret, since masking it would spoil ordinary text.
pub const SHORTEST_SECRET: usize = 8;

const FIXED: [(&str, &str); 5] = [
    ("LANG", "C.UTF-8"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUNBUFFERED", "1"),
    ("TZ", "UTC"),
];

/// Without these, libraries send traces or fetch price lists unasked, which makes a run invalid.
const SWITCHES: [(&str, &str); 11] = [
    ("DO_NOT_TRACK", "1"),
    ("HF_HUB_OFFLINE", "1"),
    ("LANGCHAIN_TRACING_V2", "false"),
    ("LANGSMITH_TRACING", "false"),
    ("LANGSMITH_TRACING_V2", "false"),
    ("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True"),
    ("LITELLM_LOCAL_MODEL_COST_MAP", "True"),
    ("LITELLM_OFFLINE_MODE", "true"),
    ("LOGFIRE_SEND_TO_LOGFIRE", "false"),
    ("OPENAI_AGENTS_DISABLE_TRACING", "1"),
    ("PYDANTIC_AI_NO_BANNER", "1"),
];

/// The variables that name the scratch folder.
pub(crate) const SCRATCH: [&str; 2] = ["HOME", "TMPDIR"];

/// The variables by which a program finds its own files.
const SEARCH_PATHS: [&str; 4] = ["PATH", "PYTHONPATH", "PYTHONUSERBASE", "LD_LIBRARY_PATH"];

/// The variables that lead to the gateway. Libraries differ in which they read.
const API_KEYS: [&str; 2] = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"];
const BASE_URLS: [(&str, &str); 3] =
    [("ANTHROPIC_BASE_URL", ""), ("OPENAI_API_BASE", "/v1"), ("OPENAI_BASE_URL", "/v1")];

/// Whether the guard sets a variable, in any run.
pub fn sets_variable(name: &str) -> bool {
    let with_values = FIXED.iter().chain(&SWITCHES).chain(&BASE_URLS).map(|(name, _)| name);
    with_values.chain(&SCRATCH).chain(&SEARCH_PATHS).chain(&API_KEYS).any(|own| *own == name)
}

pub(crate) fn of_gateway(address: SocketAddr) -> impl Iterator<Item = (&'static str, String)> {
    let urls = BASE_URLS.map(|(name, path)| (name, format!("http://{address}{path}")));
    API_KEYS.map(|name| (name, PLACEHOLDER_KEY.to_owned())).into_iter().chain(urls)
}

/// What all of a run's processes have in common, with the user's own variables.
pub(crate) fn of_run(
    program: &Program,
    runtime: &Path,
    users: &BTreeMap<String, String>,
) -> Result<Vec<(String, OsString)>> {
    let join = |paths: Vec<&Path>| {
        env::join_paths(paths).map_err(|error| Error::new(format!("the agent's folders: {error}")))
    };
    let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
    let python_path = [runtime].into_iter().chain(program.python_path.iter().map(AsRef::as_ref));
    // Some builds of Python find their own shared library by this alone.
    let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries =
        program.libraries.iter().filter(|own| env::split_paths(&inherited).any(|p| p == **own));
    let search_paths = SEARCH_PATHS.into_iter().zip([
        join(program.executable.parent().into_iter().chain(system).collect())?,
        join(python_path.collect())?,
        program.python_user_base.clone().unwrap_or_default().into(),
        join(libraries.map(AsRef::as_ref).collect())?,
    ]);
    let users = users.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let texts = users.chain(FIXED).chain(SWITCHES).map(|(name, value)| (name, value.into()));
    let all = texts.chain(search_paths.filter(|(_, paths)| !paths.is_empty()));
    Ok(all.map(|(name, value)| (name.to_owned(), value)).collect())
}
