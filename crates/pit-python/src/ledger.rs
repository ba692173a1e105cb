//! `backtest`, `sweep` and `diagnose`.

use std::path::PathBuf;

use pit_base::Result;
use pit_ledger::{Inputs, TOLERANCE};
use pyo3::prelude::*;
use serde::Serialize;

use crate::convert::{from_json, raised, to_json};
use crate::watch::detached;

fn with_inputs<T: Serialize>(
    py: Python<'_>,
    files: &str,
    work: impl FnOnce(Inputs) -> Result<T> + Send,
) -> PyResult<String> {
    let inputs = from_json(files).map_err(raised)?;
    detached(py, || work(inputs).map(|result| to_json(&result))).map_err(raised)
}

#[pyfunction]
pub(crate) fn backtest(
    py: Python<'_>,
    files: &str,
    assumptions: PathBuf,
    out: Option<PathBuf>,
) -> PyResult<String> {
    with_inputs(py, files, |inputs| pit_harness::backtest(&inputs, &assumptions, out.as_deref()))
}

#[pyfunction]
pub(crate) fn sweep(py: Python<'_>, files: &str, out: Option<PathBuf>) -> PyResult<String> {
    with_inputs(py, files, |inputs| pit_harness::sweep(&inputs, out.as_deref()))
}

#[pyfunction]
pub(crate) fn diagnose(
    py: Python<'_>,
    files: &str,
    equity: PathBuf,
    assumptions: Option<PathBuf>,
    tolerance: Option<f64>,
) -> PyResult<String> {
    let tolerance = tolerance.unwrap_or(TOLERANCE);
    with_inputs(py, files, |inputs| inputs.diagnose(&equity, assumptions.as_deref(), tolerance))
}
