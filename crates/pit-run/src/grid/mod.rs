//! Gets a study's units done, here or on Ray, and joins their lines in one fixed order.

mod local;
mod ray;
mod unit;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use pit_base::{Error, Result};
use pit_gateway::{ChannelKind, Gateway, Mode};
use pit_guard::GuardSettings;
use serde::{Deserialize, Serialize};

pub use self::ray::serve_remote_cell;
use crate::agents::Agents;
use crate::study::Study;
use crate::trajectory::{Event, Header, Line};
use crate::{AgentChoice, Observer, Progress};

/// Where cells run. The trajectory is the same either way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Executor {
    /// On threads of this process.
    #[default]
    Local,
    /// As tasks on a Ray cluster.
    Ray,
}

/// What it takes, beyond the study, to work on any of its units in any process.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Orders {
    pub(crate) agent: AgentChoice,
    pub(crate) recording: Mode,
    /// The run's config and outputs, which hold true dates and which the agent may not read.
    pub(crate) own_files: Vec<PathBuf>,
    /// The folder for files that have no name.
    pub(crate) scratch: PathBuf,
}

pub(crate) struct Grid<'a> {
    study: &'a Study,
    orders: &'a Orders,
    header: Header,
    agents: Agents,
    gateway: Option<Gateway>,
    observer: &'a Observer<'a>,
    requests_done: AtomicU64,
    /// The count of units whose lines are still wanted. An abort or an error lowers it.
    units_wanted: AtomicUsize,
}

/// A unit's lines, in a file that has no name and so cannot be read by another cell's agent.
struct Finished {
    lines: File,
    saw_egress: bool,
}

/// Takes each unit's index and result as it ends, in any order.
type Collect<'a> = dyn FnMut(usize, Result<Finished>) + 'a;

impl<'a> Grid<'a> {
    pub(crate) fn prepare(
        study: &'a Study,
        orders: &'a Orders,
        observer: &'a Observer,
    ) -> Result<Self> {
        let config = &study.config;
        let guard = GuardSettings {
            agent_files: config.design.agent_files.clone(),
            hidden: config.data_paths().chain(&orders.own_files).cloned().collect(),
            time_limit: Duration::from_secs_f64(config.design.decision_timeout_seconds),
        };
        let agents = Agents::prepare(&orders.agent, &guard, observer)?;
        let header = Header::new(study, agents.record(), agents.isolation())?;
        let gateway = (config.model.channel() != ChannelKind::None)
            .then(|| Gateway::open(&config.model, orders.recording.clone()))
            .transpose()?;
        let (requests_done, units_wanted) = (0.into(), study.units.len().into());
        Ok(Self { study, orders, header, agents, gateway, observer, requests_done, units_wanted })
    }

    /// Runs every unit, and gives the whole trajectory in a file that has no name.
    pub(crate) fn run(&self, executor: Executor, jobs: Option<usize>) -> Result<File> {
        let mut trajectory = scratch_file(&self.orders.scratch)?;
        Line::write(None, Event::RunStart(Box::new(self.header.clone())), &mut trajectory)?;
        self.advance(0, 0);

        let (mut waiting, mut joined, mut aborted, mut first_error) =
            (BTreeMap::new(), 0, false, None);
        let mut collect = |index, result: Result<Finished>| {
            // An error waits its turn too, since an earlier unit may yet abort the run.
            if result.is_err() {
                self.units_wanted.fetch_min(index, Relaxed);
            }
            waiting.insert(index, result);
            let mut join = || -> Result<()> {
                // Units after the one that aborts are dropped even if they ended first.
                while !aborted && let Some(unit) = waiting.remove(&joined) {
                    let Finished { mut lines, saw_egress } = unit?;
                    lines.rewind()?;
                    io::copy(&mut lines, &mut trajectory)?;
                    aborted = saw_egress && self.study.aborts_on_egress();
                    joined += 1;
                }
                Ok(())
            };
            if let Err(error) = join() {
                self.units_wanted.store(0, Relaxed);
                first_error.get_or_insert(error);
            }
        };
        match executor {
            Executor::Local => self.run_locally(jobs.unwrap_or(1), &mut collect),
            Executor::Ray => self.run_on_ray(jobs, &mut collect)?,
        }
        if let Some(error) = first_error {
            return Err(error);
        }
        Line::write(None, Event::RunEnd { aborted }, &mut trajectory)?;
        finish_writing(trajectory)
    }

    fn is_wanted(&self, unit: usize) -> bool {
        unit < self.units_wanted.load(Relaxed)
    }

    /// With `on_egress: abort`, nothing after the first attempt is wanted.
    fn note_egress(&self, unit: usize) {
        if self.study.aborts_on_egress() {
            self.units_wanted.fetch_min(unit + 1, Relaxed);
        }
    }

    fn advance(&self, requests: usize, tokens_elsewhere: u64) {
        let done = self.requests_done.fetch_add(requests as u64, Relaxed) + requests as u64;
        let total = self.study.units.iter().map(|unit| self.study.requests(unit) as u64).sum();
        (self.observer)(Progress::Advanced {
            done,
            total,
            tokens: self.tokens() + tokens_elsewhere,
        });
    }

    fn tokens(&self) -> u64 {
        self.gateway.as_ref().map_or(0, |gateway| gateway.usage().tokens)
    }
}

pub(crate) fn scratch_file(folder: &Path) -> Result<BufWriter<File>> {
    let file = tempfile::tempfile_in(folder)
        .map_err(|error| Error::new(format!("cannot write here: {error}")).in_file(folder))?;
    Ok(BufWriter::with_capacity(1 << 16, file))
}

/// The file, ready to be read from its start.
pub(crate) fn finish_writing(mut file: BufWriter<File>) -> Result<File> {
    file.flush()?;
    file.rewind()?;
    Ok(file.into_parts().0)
}
