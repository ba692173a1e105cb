//! A run from its config to its files.

mod outputs;
mod rescore;

use std::fmt;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use pit_base::atomic::{AtomicFile, folder_of};
use pit_base::{Error, Result, canonical};
use pit_gateway::{ChannelKind, Mode};
use pit_release::Release;
use serde::Serialize;

pub use self::outputs::Outputs;
pub use self::rescore::rescore;
use crate::grid::{Grid, Orders};
use crate::receipt::{Findings, derive};
use crate::study::{Study, Unit};
use crate::trajectory::Reader;
use crate::trajectory::tally::{Answers, tally};
use crate::{AgentChoice, Config, Executor, Observer, Receipt, tables};

/// How to carry out a config. Of these, only the agent can change the result.
#[derive(Clone, Default)]
pub struct RunOptions {
    /// Who decides.
    pub agent: AgentChoice,
    /// How many cells run at once: by default one, or on Ray as many as it has CPUs.
    pub jobs: Option<usize>,
    /// Where they run.
    pub executor: Executor,
    /// The file of model calls; by default it lies beside the trajectory.
    pub recording: Option<PathBuf>,
    /// What to do with it.
    pub recording_use: RecordingUse,
}

/// What a run does with its recording of model calls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RecordingUse {
    /// Starts it.
    #[default]
    Record,
    /// Takes from it the calls that it has, and adds the rest.
    Resume,
    /// Takes every call from it, and reaches no model.
    Replay,
}

/// Runs the grid and writes the trajectory and the receipt, for an invalid run too.
pub fn run(
    config: Config,
    options: &RunOptions,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    options.agent.check(&config)?;
    let recording = options.recording_path(outputs);
    let orders = Orders {
        agent: options.agent.clone(),
        own_files: outputs.paths().chain([&recording]).chain(&config.file).cloned().collect(),
        scratch: folder_of(&outputs.trajectory).to_owned(),
        recording: options.recording_mode(&config, recording.clone())?,
    };
    outputs.check(&config, Some(&recording))?;
    let study = open_study(config, observer)?;
    let trajectory =
        Grid::prepare(&study, &orders, observer)?.run(options.executor, options.jobs)?;
    publish(&study, trajectory, &outputs.trajectory, Answers::JustGiven, outputs)
}

impl RunOptions {
    /// Where the run's model calls are recorded, if it makes any.
    pub fn recording_path(&self, outputs: &Outputs) -> PathBuf {
        self.recording.clone().unwrap_or_else(|| outputs.default_recording())
    }

    fn recording_mode(&self, config: &Config, path: PathBuf) -> Result<Mode> {
        let has_model = config.model.channel() != ChannelKind::None;
        match self.recording_use {
            RecordingUse::Record if has_model => Ok(Mode::Record(path)),
            RecordingUse::Resume if has_model => Ok(Mode::Resume(path)),
            RecordingUse::Replay if has_model => Ok(Mode::Replay(path)),
            // With no model calls to save, to resume is to start again.
            RecordingUse::Record | RecordingUse::Resume if self.recording.is_none() => {
                Ok(Mode::Unrecorded)
            }
            _ => Err(Error::new("this run calls no model, so it has no recording").hint(
                "give `model.endpoint` in the config, or leave out `--recording` and `--replay`",
            )),
        }
    }
}

/// How much a run will ask of its agent.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Workload {
    /// Arms times clocks times repeats.
    pub cells: usize,
    /// The sessions of each.
    pub sessions: usize,
    /// Cells times sessions.
    pub decisions: usize,
    /// The probe's questions.
    pub probe_questions: usize,
    /// The rows in play.
    pub rows: usize,
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cells, sessions, decisions, probe_questions, rows } = self;
        write!(
            f,
            "cells {cells}  sessions {sessions}  decisions {decisions}  probe questions {probe_questions}  rows {rows}"
        )
    }
}

/// Checks a config against its data and counts the work, with no agent started and nothing written.
pub fn count_work(config: Config, observer: &Observer) -> Result<Workload> {
    let study = open_study(config, observer)?;
    let cells = study.units.iter().filter(|unit| matches!(unit, Unit::Cell(_))).count();
    let (sessions, probe_questions) = (study.sessions.days.len(), study.questions.len());
    Ok(Workload {
        cells,
        sessions,
        decisions: cells * sessions,
        probe_questions,
        rows: study.in_play().len(),
    })
}

fn open_study(config: Config, observer: &Observer) -> Result<Study> {
    let release = Release::open(&config.design.bundle_path)?;
    let study = Study::new(config, release)?;
    study.review(observer)?;
    Ok(study)
}

/// Derives the receipt from a finished trajectory, and only then replaces any earlier output.
/// A fault in its lines is reported as one in `source`.
fn publish(
    study: &Study,
    mut trajectory: File,
    source: &Path,
    answers: Answers,
    outputs: &Outputs,
) -> Result<Receipt> {
    let (header, lines) = Reader::start(Box::new(trajectory.try_clone()?), source)?;
    let Findings { body, scores } = derive(study, header, tally(study, lines, answers)?)?;
    let receipt = Receipt::seal(&body)?;

    let mut trajectory_file = AtomicFile::create(&outputs.trajectory)?;
    trajectory.rewind()?;
    io::copy(&mut trajectory, &mut trajectory_file)?;
    let mut receipt_file = AtomicFile::create(&outputs.receipt)?;
    receipt_file.write_all(canonical::to_pretty_string(&receipt).as_bytes())?;
    trajectory_file.commit()?;
    receipt_file.commit()?;

    if let Some(folder) = &outputs.folder {
        tables::write(folder, study, &body.cells, &scores, &outputs.trajectory)?;
    }
    Ok(receipt)
}
