//! The episode behind an `Env`.

use std::path::PathBuf;
use std::sync::mpsc;

use pit_base::Result;
use pit_run::{Observer, Transition};
use pyo3::prelude::*;

use crate::convert::{config_from, from_json, parse, raised, show, to_json};
use crate::watch::detached;
use crate::world::day;

#[pyclass(module = "pit_harness._native")]
pub(crate) struct Session(pit_run::Session);

/// The reward, whether it was the last decision, the equity, and what was not filled.
type Stepped = (f64, bool, Option<f64>, Vec<(String, String)>);

#[pymethods]
impl Session {
    #[new]
    fn new(
        config: &str,
        arm: &str,
        clock: &str,
        out: Option<PathBuf>,
        tell: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let open = |observer: &Observer| {
            let (config, clock) = (config_from(from_json(config)?)?, clock.parse()?);
            pit_run::Session::open(config, arm, clock, out.as_deref(), observer)
        };
        telling(tell, |observer| detached(tell.py(), || open(observer))).map(Self)
    }

    /// What is left out stays as it is in this session.
    fn restart(
        &self,
        py: Python<'_>,
        start: Option<String>,
        end: Option<String>,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        let config = self.0.config();
        let restart = || {
            let (start, end) =
                (day("start", start)?.or(config.start), day("end", end)?.or(config.end));
            self.0.restart(start, end, seed.unwrap_or(config.seed))
        };
        detached(py, restart).map(Self).map_err(raised)
    }

    /// Its text, and its facts as JSON.
    fn prompt(&self) -> (&str, String) {
        (&self.0.prompt().text, to_json(&self.0.prompt().facts))
    }

    fn equity(&self) -> Option<f64> {
        self.0.equity()
    }

    fn definitions(&self) -> String {
        to_json(&self.0.definitions())
    }

    fn call(&mut self, py: Python<'_>, tool: &str, arguments: &str) -> PyResult<String> {
        let answer = detached(py, || self.0.call(tool, &from_json(arguments)?));
        answer.map(|answer| answer.json).map_err(raised)
    }

    fn step(&mut self, decision: &str, tell: &Bound<'_, PyAny>) -> PyResult<Stepped> {
        let Transition { reward, terminated, equity, unfilled } =
            telling(tell, |observer| self.0.step(parse(decision)?, observer))?;
        Ok((reward, terminated, equity, unfilled))
    }

    /// Where its receipt goes, if it has a folder.
    fn receipt_path(&self) -> Option<PathBuf> {
        self.0.outputs().map(|outputs| outputs.receipt.clone())
    }

    fn publish(&self, tell: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = tell.py();
        telling(tell, |observer| detached(py, || pit_harness::publish_session(&self.0, observer)))
            .map(drop)
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn save(&self) -> String {
        self.0.save()
    }

    #[staticmethod]
    fn load(py: Python<'_>, saved: &str) -> PyResult<Self> {
        detached(py, || pit_run::Session::load(saved)).map(Self).map_err(raised)
    }

    fn restore(&self, py: Python<'_>, saved: &str) -> PyResult<Self> {
        detached(py, || self.0.restore(saved)).map(Self).map_err(raised)
    }
}

/// Does some work, and then shows what it had to say.
fn telling<T>(tell: &Bound<'_, PyAny>, work: impl FnOnce(&Observer) -> Result<T>) -> PyResult<T> {
    let (sender, messages) = mpsc::channel();
    let outcome = work(&move |progress| drop(sender.send(progress)));
    for progress in messages.try_iter() {
        show(tell, progress)?;
    }
    outcome.map_err(raised)
}
