//! How long work tells its caller what it is doing.

/// Receives reports of progress, from any thread. `()` ignores them.
pub trait Progress: Sync {
    fn begin(&self, _stage: &'static str, _steps: usize) {}

    fn advance(&self) {}

    /// Something that the user should know, and that does not stop the work.
    fn warn(&self, _warning: &str) {}
}

impl Progress for () {}
