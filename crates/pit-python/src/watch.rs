//! Work that lets other Python threads run. Long work reports as it goes, and Ctrl-C can stop it.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use pit_base::{Result, fork, interrupt, terminal};
use pit_run::Progress;
use pyo3::prelude::*;

use crate::convert::{raised, show};

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

/// Does `work` on this thread, which may be one of a forked process.
pub(crate) fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
    fork::prepare_thread();
    py.detach(work)
}

/// Does `work`, and gives `tell` each note and warning that it sends.
pub(crate) fn watched(
    py: Python<'_>,
    tell: &Bound<'_, PyAny>,
    work: impl FnOnce(&Sender<Progress>) -> Result<String> + Send,
) -> PyResult<String> {
    // The program may have closed one since it imported this module.
    terminal::fill_closed_streams();
    let (sender, mut progress) = mpsc::channel();
    // Python handles Ctrl-C on the calling thread, so that one must not do the work.
    thread::scope(|scope| {
        let work = scope.spawn(move || {
            fork::prepare_thread();
            work(&sender)
        });
        let mut watch = || loop {
            let progress = &mut progress;
            match py.detach(move || progress.recv_timeout(SIGNAL_CHECK)) {
                Ok(progress) => show(tell, progress)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
            }
            py.check_signals()?;
        };
        let watched = watch().inspect_err(|_| interrupt::raise());
        let outcome = py.detach(|| work.join());
        watched.inspect_err(|_| interrupt::clear())?;
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(raised)
    })
}
