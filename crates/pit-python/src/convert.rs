//! Arguments and results cross as JSON, and errors as `HarnessError`.

use pit_base::Error;
use pit_input::settings;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::import_exception!(pit_harness._errors, HarnessError);

pub(crate) fn raised(error: Error) -> PyErr {
    HarnessError::new_err(error.to_string())
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> pit_base::Result<T> {
    settings::from_value(serde_json::from_str(text).map_err(|error| Error::new(error.to_string()))?)
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}
