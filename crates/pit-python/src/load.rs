//! What `load` needs of the core.

use std::path::PathBuf;

use pit_base::Error;
use pit_report::Page;
use pit_run::{Evidence, Outputs};
use pyo3::prelude::*;

use crate::convert::raised;
use crate::watch::detached;

/// Checks a run's folder against its own digests, and says whether it has a list of them.
#[pyfunction]
pub(crate) fn check_folder(py: Python<'_>, folder: PathBuf) -> PyResult<bool> {
    let check = || {
        let is_listed = pit_run::check_digests(&folder)?;
        let receipt = Outputs::new(None, None, Some(folder.clone())).receipt;
        if !receipt.is_file() {
            return Err(Error::new("this is not a folder with a receipt.json")
                .in_file(&folder)
                .hint("name the folder that `pit-harness run --out` wrote"));
        }
        if let Some(failure) = pit_run::verify(&receipt, &Evidence::default())?.failure() {
            return Err(failure.in_file(receipt).hint("give the folder as the run left it"));
        }
        Ok(is_listed)
    };
    detached(py, check).map_err(raised)
}

#[pyfunction]
pub(crate) fn script_source() -> String {
    Page::script_source()
}
