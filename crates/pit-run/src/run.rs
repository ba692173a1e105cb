//! A run from its config to its files.

use std::fmt;
use std::path::PathBuf;

use pit_base::Result;
use pit_base::atomic::folder_of;
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_episode::skill::detectable_ratio;
use pit_gateway::{Mode, Recording};
use pit_world::ToolsVersion;
use serde::Serialize;

use crate::drivers::Answers;
use crate::folder;
use crate::grid::{Worker, WorkerSettings};
use crate::opening::open_study;
use crate::outputs::{no_recording, recording_beside};
use crate::publish::Publisher;
use crate::{Executor, Observer, Outputs, Progress, Receipt};

/// How to carry out a config. Of these, only the agent and the recording can change the result.
#[derive(Clone, Default)]
pub struct RunOptions {
    pub agent: AgentChoice,
    /// How many cells run at once: by default one, or on Ray as many as it has CPUs.
    pub jobs: Option<usize>,
    pub executor: Executor,
    /// The file of model calls; by default it lies beside the trajectory.
    pub recording: Option<PathBuf>,
    pub recording_mode: Mode,
}

/// Runs the grid and writes the trajectory and the receipt, for an invalid run too.
pub fn run(
    config: Config,
    options: &RunOptions,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    let agent = options.agent.under(&config)?;
    let path = options.recording.clone().unwrap_or_else(|| recording_beside(&outputs.trajectory));
    let mode = options.recording_mode;
    let has_model = !config.connections().is_empty();
    if !has_model && (options.recording.is_some() || mode == Mode::Replay) {
        return Err(no_recording());
    }
    let named = has_model.then_some(&path);
    outputs.check(&config, named)?;
    let mut publisher = Publisher::begin(outputs, named.map(|it| (it.as_path(), mode)), observer)?;
    let live = publisher.recording.as_ref().map(|live| live.path.clone());
    // A recording answers only the very requests that made it, so its version of the tools rules.
    let recorded_with = live.as_deref().and_then(Recording::tools_version);
    let tools_version = recorded_with.map_or(Ok(ToolsVersion::default()), ToolsVersion::try_from);
    let tools_version = tools_version.map_err(|error| error.in_file(&path))?;
    let own_files = outputs.paths().chain([&path]).chain(&live).chain(&config.file);
    let settings = WorkerSettings {
        agent,
        own_files: own_files.cloned().collect(),
        scratch: folder_of(&outputs.trajectory).to_owned(),
        recording: live.map(|path| (path, mode)),
    };
    let (study, warnings) = open_study(config.as_of(tools_version), tools_version, observer)?;
    let worker = Worker::prepare(&study, warnings, &settings, observer)
        .map_err(|error| publisher.recording.iter().fold(error, |error, live| live.blame(error)))?;
    if let Some((live, _)) =
        settings.recording.as_ref().filter(|it| it.0 != path && mode.calls_models())
    {
        let note = format!(
            "a finished run's recording does not change, so calls go to {}",
            live.display()
        );
        observer(Progress::Note(note));
    }
    if let Some((draft, guard)) = publisher.folder.as_mut().zip(worker.guard()) {
        folder::agent::keep(draft, guard)?;
    }
    let trajectory = worker.run(options.executor, options.jobs)?;
    drop(worker);
    publisher.publish(study, trajectory, &outputs.trajectory, Answers::Trust)
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Workload {
    pub cells: usize,
    pub sessions: usize,
    pub decisions: usize,
    pub probe_questions: usize,
    pub rows: usize,
    /// The yearly information ratio that the window could detect, if the run has bars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detectable_ratio: Option<f64>,
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cells, sessions, decisions, probe_questions, rows, detectable_ratio } = self;
        write!(
            f,
            "cells {cells}  sessions {sessions}  decisions {decisions}  probe questions {probe_questions}  rows {rows}"
        )?;
        detectable_ratio.iter().try_for_each(|ratio| {
 write!(f, "\ndetectable_ratio {ratio:.2}  (a lower yearly information ratio will usually go unseen)")
})
    }
}

/// Checks a config against its data and counts the work, with no agent started and nothing written.
pub fn count_work(config: Config, observer: &Observer) -> Result<Workload> {
    let (study, _) = open_study(config, ToolsVersion::default(), observer)?;
    let cells = study.spec.cells().count();
    let (sessions, probe_questions) = (study.spec.sessions.days.len(), study.questions.len());
    Ok(Workload {
        cells,
        sessions,
        decisions: cells * sessions,
        probe_questions,
        rows: study.in_play().len(),
        detectable_ratio: study.return_count().and_then(detectable_ratio),
    })
}
