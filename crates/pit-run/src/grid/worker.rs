//! What one process needs to run any job of a study. A job is a cell, or the probe.

use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use pit_base::{Result, interrupt};
use pit_episode::agents::{AgentChoice, Agents};
use pit_episode::{Cell, Episode, Study, Warning};
use pit_gateway::{Channel, Gateway, Mode};
use pit_guard::{Guard, Isolation};
use serde::{Deserialize, Serialize};

use crate::drivers::{AgentDriver, recording_key};
use crate::scratch::scratch_file;
use crate::stored::v2::{Header, Place};
use crate::{Observer, Progress, words};

/// What a worker is told besides the config.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WorkerSettings {
    pub(crate) agent: AgentChoice,
    /// The recording and what to do with it, if the run has a model.
    pub(crate) recording: Option<(PathBuf, Mode)>,
    /// The run's config and outputs, which hold true dates and which the agent may not read.
    pub(crate) own_files: Vec<PathBuf>,
    /// The folder for files that have no name.
    pub(crate) scratch: PathBuf,
}

pub(crate) struct Worker<'a> {
    pub(super) study: &'a Study,
    pub(super) settings: &'a WorkerSettings,
    pub(super) observer: &'a Observer<'a>,
    pub(super) header: Header,
    /// The jobs in the trajectory's order: each cell, and then `None` for the probe.
    pub(super) jobs: Vec<Option<Cell>>,
    /// The count of jobs whose lines are still wanted. An abort or an error lowers it.
    pub(super) jobs_wanted: AtomicUsize,
    agents: Agents<'a>,
    gateway: Option<Gateway>,
    requests_done: AtomicU64,
    requests_in_all: u64,
}

/// A job's lines, and whether its agent tried the network.
pub(super) type Finished = (File, bool);

/// Takes each job's index and result as it ends, in any order.
pub(super) type Collect<'a> = dyn FnMut(usize, Result<Finished>) + 'a;

impl<'a> Worker<'a> {
    pub(crate) fn prepare(
        study: &'a Study,
        warnings: Vec<Warning>,
        settings: &'a WorkerSettings,
        observer: &'a Observer,
    ) -> Result<Self> {
        let spec = &study.spec;
        let agents = Agents::prepare(&settings.agent, spec, &settings.own_files)?;
        if let Some(warning) = agents.guard.as_ref().and_then(Guard::warning) {
            observer(Progress::Warning(warning.to_owned()));
        }
        let isolation = agents.guard.as_ref().map_or(Isolation::Builtin, Guard::isolation);
        let gateway = settings.recording.as_ref().map(|(path, mode)| {
            Gateway::open(&spec.config.connections(), path, *mode, spec.tools_version.into())
        });
        let jobs: Vec<_> =
            spec.cells().map(Some).chain(spec.config.probe.then_some(None)).collect();
        Ok(Self {
            header: words::for_header(Header::new(spec, (&agents).into(), isolation, warnings)),
            gateway: gateway.transpose()?,
            jobs_wanted: jobs.len().into(),
            requests_done: 0.into(),
            requests_in_all: jobs.iter().map(|job| requests(study, job) as u64).sum(),
            study,
            settings,
            observer,
            jobs,
            agents,
        })
    }

    /// `None` for a built-in agent.
    pub(crate) fn guard(&self) -> Option<&Guard> {
        self.agents.guard.as_ref()
    }

    /// Takes a fresh agent through one job, or as far as its lines are wanted.
    pub(super) fn run_job(&self, index: usize) -> Result<Finished> {
        let (study, job) = (self.study, &self.jobs[index]);
        let place = job.as_ref().map(Place::from);
        let (name, repeat) = recording_key(place.as_ref());
        let channel = self.gateway.as_ref().map(|gateway| Channel::new(gateway, &name, repeat));
        let (agent, lines) =
            (self.agents.start(channel.clone()), scratch_file(&self.settings.scratch)?);
        let mut driver = AgentDriver::start(agent, channel, place, lines, self.observer)?;
        let mut episode = job.clone().map(|cell| Episode::new(study, cell)).transpose()?;
        for request in 0..requests(study, job) {
            interrupt::check()?;
            if self.aborts(index, driver.saw_egress()) || !self.is_wanted(index) {
                break;
            }
            match &mut episode {
                Some(episode) => driver.decide(episode, &study.spec)?,
                None => driver.answer(&study.questions[request])?,
            }
            self.advance(1, 0);
        }
        driver.finish().inspect(|(_, saw_egress)| _ = self.aborts(index, *saw_egress))
    }

    pub(super) fn is_wanted(&self, job: usize) -> bool {
        job < self.jobs_wanted.load(Relaxed)
    }

    /// Whether a job ends the run. If so, no job after it is wanted from now on.
    pub(super) fn aborts(&self, job: usize, saw_egress: bool) -> bool {
        let aborts = self.study.spec.is_aborted(saw_egress);
        if aborts {
            self.jobs_wanted.fetch_min(job + 1, Relaxed);
        }
        aborts
    }

    pub(super) fn advance(&self, requests: usize, tokens_elsewhere: u64) {
        let done = self.requests_done.fetch_add(requests as u64, Relaxed) + requests as u64;
        let (total, tokens) =
            (self.requests_in_all, self.tokens().saturating_add(tokens_elsewhere));
        (self.observer)(Progress::Advanced { done, total, tokens });
    }

    pub(super) fn tokens(&self) -> u64 {
        self.gateway.as_ref().map_or(0, Gateway::tokens)
    }
}

/// How many times a job asks its agent.
pub(super) fn requests(study: &Study, job: &Option<Cell>) -> usize {
    if job.is_some() { study.spec.sessions.days.len() } else { study.questions.len() }
}
