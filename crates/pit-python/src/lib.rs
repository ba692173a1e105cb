//! `pit_harness._native`. It takes and gives JSON, and python/pit_harness makes that Pythonic.

mod ledger;
mod runs;
mod world;

use std::ffi::OsString;
use std::path::PathBuf;

use pit_base::Error;
use pit_guard::Interpreter;
use pit_input::settings;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::import_exception!(pit_harness._errors, HarnessError);

fn raised(error: Error) -> PyErr {
    HarnessError::new_err(error.to_string())
}

fn from_json<T: DeserializeOwned>(text: &str) -> pit_base::Result<T> {
    settings::from_value(serde_json::from_str(text).map_err(|error| Error::new(error.to_string()))?)
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}

/// Runs a command line, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| pit_harness::main(words))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let host: Option<PathBuf> = module.py().import("sys")?.getattr("executable")?.extract()?;
    host.into_iter().for_each(Interpreter::set_host);
    module.add_class::<world::Bundle>()?;
    module.add_class::<world::Rows>()?;
    module.add_class::<world::World>()?;
    module.add_class::<world::Toolbox>()?;
    module.add_function(wrap_pyfunction!(world::definitions, module)?)?;
    module.add_function(wrap_pyfunction!(runs::run, module)?)?;
    module.add_function(wrap_pyfunction!(runs::verify, module)?)?;
    module.add_function(wrap_pyfunction!(ledger::backtest, module)?)?;
    module.add_function(wrap_pyfunction!(ledger::sweep, module)?)?;
    module.add_function(wrap_pyfunction!(ledger::diagnose, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
