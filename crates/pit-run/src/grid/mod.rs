//! Gets a study's jobs done, here or on Ray, and joins their lines in one fixed order.

mod backlog;
mod local;
mod ray;
mod worker;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use pit_base::Result;
use serde::Deserialize;

use self::backlog::Backlog;
pub use self::ray::serve_remote_job;
use self::worker::Finished;
pub(crate) use self::worker::{Worker, WorkerSettings};
use crate::scratch::{finish_writing, scratch_file};
use crate::stored::v2::Event;
use crate::trajectory::write_line;

/// Where cells run. The trajectory is the same either way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Executor {
    #[default]
    Local,
    Ray,
}

/// Where a job's lines are, until they join the trajectory.
enum Lines {
    Own(File),
    Kept(Range<u64>),
}

impl Worker<'_> {
    /// Runs every job, and gives the whole trajectory in a file that has no name.
    pub(crate) fn run(&self, executor: Executor, jobs: Option<usize>) -> Result<File> {
        let mut trajectory = scratch_file(&self.settings.scratch)?;
        write_line(None, Event::RunStart(Box::new(self.header.clone())), &mut trajectory)?;
        self.advance(0, 0);

        let mut backlog = Backlog::in_folder(&self.settings.scratch)?;
        let (mut waiting, mut joined, mut aborted, mut first_error) =
            (BTreeMap::new(), 0, false, None);
        let mut collect = |index, result: Result<Finished>| {
            // An error waits its turn too, since an earlier job may yet abort the run.
            if result.is_err() {
                self.jobs_wanted.fetch_min(index, Relaxed);
            }
            let join = || -> Result<()> {
                let job = match result {
                    Ok((lines, saw_egress)) if index == joined => {
                        Ok((Lines::Own(lines), saw_egress))
                    }
                    Ok((lines, saw_egress)) => Ok((Lines::Kept(backlog.keep(lines)?), saw_egress)),
                    Err(error) => Err(error),
                };
                waiting.insert(index, job);
                // Jobs after the one that aborts are dropped even if they ended first.
                while !aborted && let Some(job) = waiting.remove(&joined) {
                    let (lines, saw_egress) = job?;
                    match lines {
                        Lines::Own(mut file) => _ = io::copy(&mut file, &mut trajectory)?,
                        Lines::Kept(place) => backlog.copy(place, &mut trajectory)?,
                    }
                    aborted = self.aborts(joined, saw_egress);
                    joined += 1;
                }
                Ok(())
            };
            if let Err(error) = join() {
                self.jobs_wanted.store(0, Relaxed);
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
        write_line(None, Event::RunEnd { aborted }, &mut trajectory)?;
        finish_writing(trajectory)
    }
}
