//! `run`, `verify` and `compare`.

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use pit_base::{Result, canonical};
use pit_episode::agents::AgentChoice;
use pit_gateway::Mode;
use pit_guard::{Interpreter, OutsideAgent};
use pit_run::{Evidence, Executor, Outputs, Progress, RunOptions};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::convert::{config_from, from_json, raised};
use crate::watch::{detached, watched};

#[derive(Deserialize)]
struct RunArguments {
    config: Value,
    agent: Option<String>,
    agent_cmd: Option<String>,
    search_path: Vec<PathBuf>,
    trajectory: Option<PathBuf>,
    receipt: Option<PathBuf>,
    out: Option<PathBuf>,
    jobs: Option<std::num::NonZeroUsize>,
    executor: Executor,
    recording: Option<PathBuf>,
    resume: bool,
    replay: bool,
    rescore: Option<PathBuf>,
    dry_run: bool,
}

/// Gives the receipt as it is written.
#[pyfunction]
pub(crate) fn run(
    py: Python<'_>,
    arguments: &str,
    pickle: Option<&[u8]>,
    tell: &Bound<'_, PyAny>,
) -> PyResult<String> {
    watched(py, tell, |progress| run_to_end(from_json(arguments)?, pickle, progress))
}

fn run_to_end(
    given: RunArguments,
    pickle: Option<&[u8]>,
    progress: &Sender<Progress>,
) -> Result<String> {
    let config = config_from(given.config)?;
    let python = Interpreter { search_path: given.search_path, ..Interpreter::from_environment() };
    let agent = match (given.agent, pickle) {
        (Some(name), Some(pickle)) => {
            AgentChoice::Outside(OutsideAgent::pickled(name, pickle.into(), python))
        }
        (name, _) => AgentChoice::new(name.as_deref(), given.agent_cmd.as_deref(), python)?,
    };
    let recording_mode = Mode::of_flags(given.resume, given.replay);
    let RunArguments { jobs, executor, recording, .. } = given;
    let options =
        RunOptions { agent, jobs: jobs.map(Into::into), executor, recording, recording_mode };
    let outputs = Outputs::new(given.trajectory, given.receipt, given.out);
    let observer = |event| drop(progress.send(event));
    if given.dry_run {
        return Ok(canonical::to_string(&pit_run::count_work(config, &observer)?));
    }
    let receipt = match given.rescore {
        Some(earlier) => pit_harness::rescore(
            config,
            &earlier,
            options.recording.as_deref(),
            &outputs,
            &observer,
        )?,
        None => pit_harness::run(config, &options, &outputs, &observer)?,
    };
    Ok(canonical::to_string(&receipt))
}

#[derive(Deserialize)]
struct VerifyArguments {
    receipt: PathBuf,
    rerun: bool,
    #[serde(flatten)]
    evidence: Evidence,
}

#[pyfunction]
pub(crate) fn verify(py: Python<'_>, arguments: &str, tell: &Bound<'_, PyAny>) -> PyResult<String> {
    watched(py, tell, |progress| {
        let VerifyArguments { receipt, rerun, evidence } = from_json(arguments)?;
        if !receipt.is_dir() {
            let recording = evidence.recording.as_deref().map(pit_run::with_spare_calls);
            let found = pit_run::verify(&receipt, &Evidence { recording, ..evidence })?;
            return Ok(json!({"ok": found.is_ok(), "checks": found.checks}).to_string());
        }
        let (python, observer) =
            (rerun.then(Interpreter::from_environment), |event| drop(progress.send(event)));
        let found = pit_harness::verify_folder(&receipt, evidence, python, &observer)?;
        Ok(json!({
            "ok": found.is_ok(),
            "checks": found.checks,
            "verdict": found.sentence(),
            "not_checked": found.not_checked,
        })
        .to_string())
    })
}

#[derive(Deserialize)]
struct CompareArguments {
    runs: Vec<PathBuf>,
    out: Option<PathBuf>,
    trials: Option<u64>,
    #[serde(flatten)]
    data: Evidence,
}

/// Gives the comparison as it is written.
#[pyfunction]
pub(crate) fn compare(py: Python<'_>, arguments: &str) -> PyResult<String> {
    let CompareArguments { runs, out, trials, data } = from_json(arguments).map_err(raised)?;
    let found = detached(py, || pit_harness::compare(&runs, &data, trials, out.as_deref()))
        .map_err(raised)?;
    Ok(canonical::to_string(&found))
}
