//! `pit_harness._native`. It takes and gives JSON, and python/pit_harness makes that Pythonic.

mod build;
mod convert;
mod ledger;
mod load;
mod runs;
mod session;
mod watch;
mod world;

use std::ffi::OsString;
use std::path::PathBuf;

use pit_base::terminal;
use pit_guard::Interpreter;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::watch::detached;

/// Runs a command line, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    detached(py, || pit_harness::main(words))
}

/// Text that cannot steer a terminal.
#[pyfunction]
fn printable(text: &Bound<'_, PyString>) -> String {
    terminal::printable(&text.to_string_lossy())
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let sys = module.py().import("sys")?;
    terminal::fill_closed_streams();
    if sys.getattr("__stderr__")?.is_none() {
        terminal::forgo_stderr();
    }
    let host: Option<PathBuf> = sys.getattr("executable")?.extract()?;
    host.into_iter().for_each(Interpreter::set_host);
    module.add("FRAME_FILE", pit_input::frame::FRAME_FILE)?;
    module.add_class::<world::Bundle>()?;
    module.add_class::<world::Rows>()?;
    module.add_class::<world::World>()?;
    module.add_class::<world::Toolbox>()?;
    module.add_class::<session::Session>()?;
    module.add_function(wrap_pyfunction!(build::build, module)?)?;
    module.add_function(wrap_pyfunction!(runs::run, module)?)?;
    module.add_function(wrap_pyfunction!(runs::verify, module)?)?;
    module.add_function(wrap_pyfunction!(runs::compare, module)?)?;
    module.add_function(wrap_pyfunction!(load::check_folder, module)?)?;
    module.add_function(wrap_pyfunction!(load::script_source, module)?)?;
    module.add_function(wrap_pyfunction!(ledger::backtest, module)?)?;
    module.add_function(wrap_pyfunction!(ledger::sweep, module)?)?;
    module.add_function(wrap_pyfunction!(ledger::diagnose, module)?)?;
    module.add_function(wrap_pyfunction!(printable, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
