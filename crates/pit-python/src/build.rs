//! `build`.

use std::sync::mpsc::Sender;

use pit_build::Build;
use pit_run::Progress;
use pyo3::prelude::*;
use serde_json::json;

use crate::convert::from_json;
use crate::watch::watched;

struct Warnings<'a>(&'a Sender<Progress>);

impl pit_build::Progress for Warnings<'_> {
    fn warn(&self, warning: &str) {
        // No one listens once Ctrl-C has been pressed.
        let _ = self.0.send(Progress::Warning(warning.to_owned()));
    }
}

/// Gives what the release holds, and the account that the command prints.
#[pyfunction]
pub(crate) fn build(py: Python<'_>, arguments: &str, tell: &Bound<'_, PyAny>) -> PyResult<String> {
    watched(py, tell, |progress| {
        let account = from_json::<Build>(arguments)?.run(&Warnings(progress))?;
        let release = &account.release;
        let built = json!({
            "account": account.to_string(),
            "arms": Vec::from_iter(release.arms().iter().map(|arm| &arm.name)),
            "content_digest": release.content_digest(),
            "kinds": release.kinds(),
            "start": release.window().start,
            "end": release.window().end,
        });
        Ok(built.to_string())
    })
}
