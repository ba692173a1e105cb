//! EDGAR's files and servers: [`Fetch`] downloads, [`Filings`] merges what the files say into rows,
//! and [`company_facts`] and [`statement_sets`] read SEC's facts.

mod claim;
mod fetch;
mod fields;
mod filings;
mod source;
mod stated;
mod text;

pub use fetch::{Fetch, FetchFacts, Fetched, Server};
pub use fields::cik_in_table;
pub use filings::{Filings, Selection};
pub use source::table::{ACCESSION, column_names};
pub use source::{Holds, company_facts, statement_sets};
pub use stated::Stated;

/// Receives reports of progress, from any thread. `()` ignores them.
pub trait Progress: Sync {
    fn begin(&self, _stage: &'static str, _steps: usize) {}

    fn advance(&self) {}

    /// Something that the user should know, and that does not stop the work.
    fn warn(&self, _warning: &str) {}
}

impl Progress for () {}
