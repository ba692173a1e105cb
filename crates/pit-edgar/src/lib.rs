//! EDGAR's files and servers, turned into a release: [`Fetch`] downloads, and [`Build`] builds.

mod build;
mod claim;
mod fetch;
mod fields;
mod source;
mod text;

pub use build::{Account, Build};
pub use fetch::{Fetch, Fetched};

/// Receives reports of progress, from any thread. `()` ignores them.
pub trait Progress: Sync {
    fn begin(&self, _stage: &'static str, _steps: usize) {}

    fn advance(&self) {}

    /// Something that the user should know, and that does not stop the work.
    fn warn(&self, _warning: &str) {}
}

impl Progress for () {}
