//! EDGAR's files and servers: [`Fetch`] downloads, [`Filings`] merges what the files say into rows,
//! and [`company_facts`] and [`statement_sets`] read SEC's facts.

mod claim;
mod fetch;
mod fields;
mod filings;
mod intake;
mod progress;
mod source;
mod stated;
mod text;

pub use fetch::{Fetch, FetchFacts, Fetched, Server};
pub use fields::cik_in_table;
pub use filings::{Filings, FilingsReader, Holds, Selection, Unwritten};
pub use intake::{Intake, Lines, MOST_ENTRIES, too_many_entries};
pub use progress::Progress;
pub use source::table::column_names;
pub use source::{company_facts, statement_sets};
pub use stated::Stated;
