//! `pit-harness cell`, which only Ray's workers call.

use pit_base::Result;
use pit_base::terminal::tell;
use pit_run::Progress;

pub(crate) fn run() -> Result<u8> {
    pit_base::interrupt::catch_signals()?;
    pit_run::serve_remote_job(&|progress| {
        if let Progress::Warning(text) = progress {
            tell(text);
        }
    })?;
    Ok(0)
}
