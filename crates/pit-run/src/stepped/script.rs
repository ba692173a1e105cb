//! What an outside agent did, kept so that it can be written down as any other agent's steps are.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use pit_base::Result;
use pit_episode::agents::{Agent, Failure, Reply, Request, Tools};
use pit_episode::{Cell, Episode, FailureCause, Study};
use pit_guard::Isolation;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::drivers::AgentDriver;
use crate::scratch::{finish_writing, scratch_file};
use crate::stored::v2::{self, Event, Header};
use crate::trajectory::write_line;
use crate::words;

#[derive(Serialize, Deserialize)]
pub(super) enum Step {
    Call { tool: String, arguments: Value },
    Decide(Value),
}

/// Does the steps again. Past their end it has left, and so fails each decision.
struct Script<'a>(std::slice::Iter<'a, Arc<Step>>);

impl Agent for Script<'_> {
    fn ask(&mut self, _: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        for step in &mut self.0 {
            match &**step {
                Step::Call { tool, arguments } => {
                    tools.call_and_send(tool, arguments, &mut |_| ())?
                }
                Step::Decide(returned) => return Ok(Ok(returned.clone()).into()),
            }
        }
        Ok(Err(Failure::new(FailureCause::Exited, "left before this decision")).into())
    }
}

/// The trajectory of a study's one cell, in a file in `folder` that has no name.
pub(super) fn trajectory(
    study: &Study,
    cell: Cell,
    steps: &[Arc<Step>],
    folder: &Path,
) -> Result<File> {
    let agent = v2::Agent::external();
    let header = Header::new(&study.spec, agent, Isolation::External, study.warnings()?);
    let (script, place) = (Box::new(Script(steps.iter())), Some((&cell).into()));
    let mut driver = AgentDriver::start(script, None, place, scratch_file(folder)?, &|_| ())?;
    let mut episode = Episode::new(study, cell)?;
    study.spec.sessions.days.iter().try_for_each(|_| driver.decide(&mut episode, &study.spec))?;

    let mut trajectory = scratch_file(folder)?;
    write_line(None, Event::RunStart(Box::new(words::for_header(header))), &mut trajectory)?;
    io::copy(&mut driver.finish()?.0, &mut trajectory)?;
    write_line(None, Event::RunEnd { aborted: false }, &mut trajectory)?;
    finish_writing(trajectory)
}
