//! Downloads what a build needs: EDGAR's filings, and SEC's facts.
//!
//! A file is stored only once it has been parsed, and then in one step. So a file that is there is
//! whole, and resuming is no more than skipping it.

mod client;
mod facts;
mod filings;
pub(crate) mod folder;
mod server;

pub use facts::FetchFacts;
pub use filings::{Fetch, Fetched};
pub use server::Server;
