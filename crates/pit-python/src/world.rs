//! Releases, worlds and their tools.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::nyse;
use pit_input::table::parse_date;
use pit_release::{ArmRows, Filing, Format, LoadedRelease, Release, Selection};
use pit_world::{FactIndex, Setting};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::convert::{from_json, raised, to_json};
use crate::watch::detached;

#[pyclass(frozen)]
pub(crate) struct Bundle {
    release: Release,
    loaded: LoadedRelease,
    facts: Option<Arc<FactIndex>>,
    /// By arm. One that hides identity has a mask, which takes a digest for each company.
    settings: BTreeMap<String, OnceLock<Setting>>,
}

#[derive(Deserialize)]
struct Selected {
    arms: Vec<String>,
    forms: Vec<String>,
    start: Option<String>,
    end: Option<String>,
    format: Option<Format>,
}

pub(crate) fn day(key: &str, text: Option<String>) -> Result<Option<Date>> {
    let named = |error: Error| Error::new(format!("`{key}`: {error}"));
    text.map(|text| parse_date(&text).map_err(named)).transpose()
}

#[pymethods]
impl Bundle {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, selection: &str) -> PyResult<Self> {
        let load = || {
            let Selected { arms, forms, start, end, format } = from_json(selection)?;
            let (start, end) = (day("start", start)?, day("end", end)?);
            let format = format.unwrap_or_default();
            let release = Release::open(&path)?;
            let loaded = release.load(&Selection { arms, forms, start, end, format })?;
            let names = loaded.arms().iter().map(|rows| rows.arm().name.clone());
            let settings = names.map(|name| (name, OnceLock::new())).collect();
            Ok(Self { facts: FactIndex::load(&release)?, release, loaded, settings })
        };
        detached(py, load).map_err(raised)
    }

    fn arms(&self) -> Vec<String> {
        self.loaded.arms().iter().map(|rows| rows.arm().name.clone()).collect()
    }

    fn rows(&self, arm: &str) -> PyResult<Rows> {
        let rows = self.loaded.arm(arm).map_err(raised)?.clone();
        let new = || Setting::of_release(&self.release, self.facts.clone(), rows.arm());
        let setting = self.settings[arm].get_or_init(new).clone();
        Ok(Rows(rows, setting))
    }
}

/// They take their release's facts and ticker map with them into a world.
#[pyclass(frozen)]
pub(crate) struct Rows(Arc<ArmRows>, Setting);

#[pymethods]
impl Rows {
    #[new]
    fn new(rows: Vec<String>) -> PyResult<Self> {
        let read = |(index, row): (usize, &String)| {
            let named = |error| Error::new(format!("rows[{index}]: {error}"));
            from_json(row).and_then(Filing::from_json).map_err(named)
        };
        let filings = rows.iter().enumerate().map(read).collect::<Result<_>>().map_err(raised)?;
        let rows = ArmRows::in_memory(filings, Vec::new()).map_err(raised)?;
        Ok(Self(Arc::new(rows), Setting::default()))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn row(&self, position: usize) -> PyResult<String> {
        let text = self.0.text(position).map_err(raised)?;
        Ok(to_json(&self.0.row(position).to_row().json_with_text(&text)))
    }
}

#[pyclass(frozen)]
pub(crate) struct World(Arc<pit_world::World>);

#[pymethods]
impl World {
    #[new]
    fn new(rows: &Rows, clock: &str) -> PyResult<Self> {
        Ok(Self(pit_world::World::with(
            rows.0.clone(),
            clock.parse().map_err(raised)?,
            rows.1.clone(),
        )))
    }

    fn toolbox(&self, at: &str, session_date: Option<String>) -> PyResult<Toolbox> {
        let at: Timestamp = at.parse().map_err(|e| raised(Error::new(format!("`at`: {e}"))))?;
        let bell =
            day("session_date", session_date).map_err(raised)?.map_or(at, nyse::opening_bell);
        Ok(Toolbox(self.0.toolbox_since(nyse::last_opening_before(bell), at)))
    }
}

#[pyclass(frozen)]
pub(crate) struct Toolbox(pit_world::Toolbox);

#[pymethods]
impl Toolbox {
    fn call(&self, py: Python<'_>, tool: &str, arguments: &str) -> PyResult<String> {
        let answer = detached(py, || self.0.call(tool, &from_json(arguments)?));
        answer.map(|answer| answer.json).map_err(raised)
    }

    fn definitions(&self) -> String {
        to_json(&self.0.definitions())
    }
}
