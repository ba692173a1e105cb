//! Arguments and results cross as JSON, and errors as `HarnessError`.

use pit_base::Error;
use pit_episode::Config;
use pit_input::settings;
use pit_run::Progress;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::import_exception!(pit_harness._errors, HarnessError);

pub(crate) fn raised(error: Error) -> PyErr {
    HarnessError::new_err(error.to_string())
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> pit_base::Result<T> {
    settings::from_value(parse(text)?)
}

pub(crate) fn parse(text: &str) -> pit_base::Result<serde_json::Value> {
    serde_json::from_str(text).map_err(|error| Error::new(error.to_string()))
}

/// A config's path, or its keys.
pub(crate) fn config_from(given: serde_json::Value) -> pit_base::Result<Config> {
    given.as_str().map_or_else(|| Config::from_value(&given), |path| Config::read(path.as_ref()))
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}

/// Gives `tell` a message, and whether it is a warning.
pub(crate) fn show(tell: &Bound<'_, PyAny>, progress: Progress) -> PyResult<()> {
    match progress {
        Progress::Note(text) => tell.call1((text, false)).map(drop),
        Progress::Warning(text) => tell.call1((text, true)).map(drop),
        Progress::Advanced { .. } => Ok(()),
    }
}
