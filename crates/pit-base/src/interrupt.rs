//! One flag for the whole process, which ends every wait on an agent with an error.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::{Error, Result};

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C and SIGTERM raise the flag. A second signal ends the process at once.
///
/// This is for programs. A library leaves signals to its host, which calls [`raise`].
pub fn catch_signals() -> Result<()> {
    static CAUGHT: AtomicBool = AtomicBool::new(false);
    if !CAUGHT.swap(true, Ordering::SeqCst) {
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&RAISED))?;
            signal_hook::flag::register(signal, Arc::clone(&RAISED))?;
        }
    }
    Ok(())
}

pub fn raise() {
    RAISED.store(true, Ordering::SeqCst);
}

/// Lowers the flag, once the interrupted run has ended.
pub fn clear() {
    RAISED.store(false, Ordering::SeqCst);
}

pub fn is_raised() -> bool {
    RAISED.load(Ordering::SeqCst)
}

/// An error if runs have been asked to stop.
pub fn check() -> Result<()> {
    if is_raised() { Err(Error::failed_check("interrupted")) } else { Ok(()) }
}
