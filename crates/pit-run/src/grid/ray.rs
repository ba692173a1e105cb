//! Jobs as tasks on a Ray cluster. A small Python driver schedules them, and each task runs
//! `pit-harness cell`, which comes back into this file on the worker.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pit_base::{Error, Result, interrupt};
use pit_episode::{Config, Study};
use pit_gateway::Mode;
use pit_guard::Interpreter;
use pit_release::Release;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::worker::{Collect, Finished, Worker, WorkerSettings, requests};
use crate::difference::agree;
use crate::scratch::{finish_writing, scratch_file};
use crate::stored::v2::Header;
use crate::{Observer, Progress};

const DRIVER: &str = include_str!("../../../../python/pit_harness/_ray_driver.py");

/// What a worker needs to set up the same run.
#[derive(Serialize, Deserialize)]
struct Setup {
    config: Value,
    settings: WorkerSettings,
    header: Header,
}

/// The driver's line about a task that has ended. The task's output follows it.
#[derive(Deserialize)]
struct TaskEnd {
    index: usize,
    code: i32,
    messages: String,
    bytes: u64,
}

/// The first line of a task's output. The job's lines follow it.
#[derive(Default, Serialize, Deserialize)]
struct TaskStart {
    saw_egress: bool,
    tokens: u64,
}

impl Worker<'_> {
    pub(super) fn run_on_ray(&self, jobs: Option<usize>, collect: &mut Collect) -> Result<()> {
        let python = Interpreter::from_environment().executable;
        let mut driver = Command::new(&python)
            .args(["-P", "-c", DRIVER])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| {
                Error::new(format!("cannot start Python for Ray: {error}")).in_file(&python)
            })?;
        let (mut input, output) =
            driver.stdin.take().zip(driver.stdout.take()).expect("both are piped");
        let request = json!({
            "command": worker_command(python)?,
            "folder": std::env::current_dir()?,
            "cells": self.jobs.len(),
            "jobs": jobs,
            "job": self.setup(),
        });
        writeln!(input, "{request}")?;

        let outcome = std::thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(0);
            scope.spawn(move || {
                let mut output = BufReader::new(output);
                while let Some(result) = self.read_result(&mut output).transpose()
                    && sender.send(result).is_ok()
                {}
            });
            let outcome = self.gather(&results, collect);
            drop(input);
            outcome
        });
        driver.wait()?;
        outcome
    }

    fn setup(&self) -> Setup {
        let mut settings = self.settings.clone();
        // This process has opened the recording, and workers add to it.
        if let Some((_, mode @ Mode::Record)) = &mut settings.recording {
            *mode = Mode::Resume;
        }
        Setup { config: json!(self.study.spec.config), settings, header: self.header.clone() }
    }

    fn gather(
        &self,
        results: &mpsc::Receiver<Result<TaskResult>>,
        collect: &mut Collect,
    ) -> Result<()> {
        let (mut has_ended, mut tokens) = (vec![false; self.jobs.len()], 0);
        while (0..has_ended.len()).any(|job| self.is_wanted(job) && !has_ended[job]) {
            interrupt::check()?;
            let (index, finished, used) = match results.recv_timeout(Duration::from_millis(100)) {
                Ok(result) => result?,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::new("Ray stopped before every cell had run")
                        .hint("its own message is above; `--executor local` needs no Ray"));
                }
            };
            self.aborts(index, matches!(finished, Ok((_, true))));
            (has_ended[index], tokens) = (true, used.saturating_add(tokens));
            self.advance(requests(self.study, &self.jobs[index]), tokens);
            collect(index, finished);
        }
        Ok(())
    }

    fn read_result(&self, output: &mut impl BufRead) -> Result<Option<TaskResult>> {
        let Some(end) = read_json_line::<TaskEnd>(output)? else { return Ok(None) };
        let messages = end.messages.trim();
        let mut output = output.take(end.bytes);
        if end.code != 0 {
            io::copy(&mut output, &mut io::sink())?;
            let cause = messages.rsplit_once("error: ").map_or(messages, |(_, cause)| cause);
            let cause = format!("on a Ray worker: {cause}");
            let error = if end.code == 1 { Error::failed_check(cause) } else { Error::new(cause) };
            return Ok(Some((end.index, Err(error), 0)));
        }
        if !messages.is_empty() {
            (self.observer)(Progress::Note(format!("a Ray worker said:\n{messages}")));
        }
        let TaskStart { saw_egress, tokens } = read_json_line(&mut output)?.unwrap_or_default();
        let mut lines = scratch_file(&self.settings.scratch)?;
        io::copy(&mut output, &mut lines)?;
        let finished = (finish_writing(lines)?, saw_egress);
        Ok((output.limit() == 0).then_some((end.index, Ok(finished), tokens)))
    }
}

/// A job's index, its lines or its error, and the tokens that it used.
type TaskResult = (usize, Result<Finished>, u64);

/// This program again: the binary that cargo built, or the Python package.
fn worker_command(python: PathBuf) -> Result<Value> {
    let program = std::env::current_exe()?;
    Ok(match program.file_name().is_some_and(|name| name == "pit-harness") {
        true => json!([program, "cell"]),
        false => json!([python, "-P", "-m", "pit_harness", "cell"]),
    })
}

/// The worker's side of `--executor ray`: reads the setup from standard input, runs one job and
/// writes the job's lines to standard output. It stops if standard input closes first.
pub fn serve_remote_job(observer: &Observer) -> Result<()> {
    let (setup, index): (Setup, usize) = read_json_line(&mut io::stdin().lock())?
        .ok_or_else(|| Error::new("`cell` is for Ray workers").hint("use `run --executor ray`"))?;
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        interrupt::raise();
    });

    let config = Config::from_value(&setup.config)?;
    let release = config.release(Release::open)?;
    let study = Study::load(config, release, setup.header.tools_version)?;
    let settings = WorkerSettings { scratch: std::env::temp_dir(), ..setup.settings };
    let worker = Worker::prepare(&study, study.warnings()?, &settings, observer)?;
    agree(&setup.header, &worker.header).map_err(|difference| {
        Error::new(format!("this worker would make another run: {difference}"))
            .hint("give every worker the same pit-harness, data, agent and kernel features")
    })?;

    let (mut lines, saw_egress) = worker.run_job(index)?;
    #[expect(clippy::disallowed_methods, reason = "this is a pipe to Ray, and every byte counts")]
    let mut output = io::stdout().lock();
    writeln!(output, "{}", json!(TaskStart { saw_egress, tokens: worker.tokens() }))?;
    io::copy(&mut lines, &mut output)?;
    Ok(output.flush()?)
}

fn read_json_line<T: serde::de::DeserializeOwned>(input: &mut impl BufRead) -> Result<Option<T>> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    let parse = || serde_json::from_str(&line);
    line.ends_with('\n').then(parse).transpose().map_err(|error| {
        Error::new(format!("a message between the harness and Ray is garbled: {error}"))
    })
}
