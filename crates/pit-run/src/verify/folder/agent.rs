//! Finds the agent that a folder's receipt names, and has it decide again where that may be done.

use std::path::Path;

use pit_base::{Error, Result};
use pit_episode::agents::AgentChoice;
use pit_episode::{Config, Study};
use pit_guard::{Interpreter, Isolation, SourceCopy};

use super::rerun::check_decisions;
use super::verdict::Finding::{self, Held, Left};
use crate::Observer;
use crate::difference::agree;
use crate::folder::{self, names};
use crate::stored::v1;
use crate::stored::v2::{Agent, Body};

/// Only a run of 0.1.0, or a rescore that could not find it, may lack the copy of its own agent.
pub(super) fn copy(folder: &Path, body: &Body) -> Result<Option<SourceCopy>> {
    let copy = folder::agent::checked(folder, &body.agent)?;
    let may_lack = body.schema_version == v1::VERSION || body.rescored_from.is_some();
    if copy.is_none() && body.agent.source_sha256.is_some() && !may_lack {
        return Err(Error::failed_check("the folder lacks the agent's source"));
    }
    Ok(copy)
}

pub(super) fn describe(copy: &SourceCopy) -> Vec<Finding> {
    let held = format!("its files in {}/ are those that the receipt names", SourceCopy::FOLDER);
    let left = "Those of the `agent_files` that were too large to copy into the folder.";
    [Held(held)].into_iter().chain((!copy.is_whole()).then(|| Left(left.to_owned()))).collect()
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
