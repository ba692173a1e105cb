//! Finds the agent that a folder's receipt names, and has it decide again where that may be done.

use std::path::Path;

use pit_base::{Error, Result};
use pit_episode::agents::AgentChoice;
use pit_episode::{Config, Study};
use pit_guard::{Interpreter, Isolation, SourceCopy};
use walkdir::WalkDir;

use super::rerun::check_decisions;
use super::verdict::Finding::{self, Held, Left};
use crate::Observer;
use crate::difference::agree;
use crate::folder::{self, names};
use crate::stored::v1;
use crate::stored::v2::{Agent, Body};

/// Only a run of 0.1.0, or a rescore that could not find it, may lack the copy of its own agent.
pub(super) fn copy(folder: &Path, body: &Body) -> Result<Option<SourceCopy>> {
    let copy = folder::agent::checked(folder, &body.agent, &body.config)?;
    let may_lack = body.schema_version == v1::VERSION || body.rescored_from.is_some();
    if copy.is_none() && body.agent.source_sha256.is_some() && !may_lack {
        return Err(Error::failed_check("the folder lacks the agent's source"));
    }
    Ok(copy)
}

/// Says which files a reader should read, and which could only pass for those.
pub(super) fn describe(folder: &Path, copy: &SourceCopy) -> Vec<Finding> {
    let (home, own) = (folder.join(SourceCopy::FOLDER), copy.paths());
    let files = WalkDir::new(&home).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|it| !it.file_type().is_dir());
    let others =
        files.filter_map(|it| Some(it.path().strip_prefix(&home).ok()?.display().to_string()));
    let others: Vec<String> = others.filter(|it| !own.contains(it.as_str())).collect();
    let (home, own) = (SourceCopy::FOLDER, some_of(own.into_iter()).unwrap_or_default());
    let findings = [
        Some(Held(format!("the receipt names these files of {home}/: {own}"))),
        Some(Left(
            "That the agent's own files, and any pickle, hold no hindsight. Read them.".into(),
        )),
        some_of(others.iter().map(String::as_str))
            .map(|it| Left(format!("Files of {home}/ that are no part of the agent: {it}."))),
        some_of(copy.left_out())
            .map(|it| Left(format!("The `agent_files` that were too large to copy: {it}."))),
    ];
    findings.into_iter().flatten().collect()
}

fn some_of<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    const MOST_NAMED: usize = 8;
    let first = Vec::from_iter(names.by_ref().take(MOST_NAMED)).join(", ");
    match names.count() {
        0 => Some(first).filter(|it| !it.is_empty()),
        more => Some(format!("{first} and {more} more")),
    }
}

/// The folder's own code runs only if `rerun` gives a Python for it.
pub(super) fn decide_again(
    folder: &Path,
    body: &Body,
    mut study: Study,
    copy: Option<SourceCopy>,
    rerun: Option<Interpreter>,
    observer: &Observer,
) -> Result<Vec<Finding>> {
    let (config, name) = (&mut study.spec.config, &body.agent.name);
    let replayed = body.config.to_replay()?;
    (config.model, config.models) = (replayed.model, replayed.models);
    let home = tempfile::Builder::new().prefix("pit-rerun-").tempdir()?;
    let agent = match (body.network.isolation, copy, rerun) {
        (Isolation::Builtin, ..) => {
            agree(&body.agent, &Agent::without_source(name))?;
            let choice = AgentChoice::built_in(name).and_then(|it| it.under(config));
            choice.map_err(Error::into_failed_check)?
        }
        (Isolation::External, _, rerun) => {
            agree(&body.agent, &Agent::external())?;
            return no_agent(rerun.is_some(), "the run was stepped from outside");
        }
        _ if body.agent.source_sha256.is_none() => {
            return Err(Error::failed_check("the receipt names no source for a guarded agent"));
        }
        (_, None, rerun) => {
            return no_agent(rerun.is_some(), "the folder has no copy of the agent");
        }
        (_, Some(_), None) => {
            let left = "That the agent made these decisions; `--rerun` runs the folder's code \
                under the guard, and checks that.";
            return Ok(vec![Left(left.to_owned())]);
        }
        (_, Some(copy), Some(python)) => {
            let originals = Config::read(&folder.join(names::CONFIG))?.agent_files;
            let source = folder.join(SourceCopy::FOLDER);
            let (agent, files) = copy.lay_out(&source, home.path(), &originals, python)?;
            (config.agent_files, config.env) = (files, config.env.with_values_from_environment()?);
            AgentChoice::Outside(agent)
        }
    };
    let count = check_decisions(folder, &study, agent, observer)?;
    Ok(vec![Held(format!("{name} made all {count} again, the same"))])
}

fn no_agent(was_asked_for: bool, cause: &str) -> Result<Vec<Finding>> {
    if was_asked_for {
        let cause = format!("there is no agent to run again, since {cause}");
        return Err(Error::new(cause).hint("leave out --rerun"));
    }
    Ok(vec![Left(format!("That an agent made these decisions without hindsight, since {cause}."))])
}
