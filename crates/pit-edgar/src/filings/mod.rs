//! From EDGAR's files and users' tables to the rows of filings.
//!
//! Each entry of a file is a claim. Claims are sorted on disk by accession, to be merged, and those
//! of the filings that are kept are sorted again by day and key, to be written.

mod bad_rows;
mod claims;
mod content;
mod counts;
mod directory;
mod doubt;
#[cfg(test)]
mod fuzz;
mod inputs;
mod kept;
mod merge;
mod parsed;
mod reader;
mod selection;
mod times;

pub use kept::{Filings, Unwritten};
pub use parsed::Holds;
pub use reader::FilingsReader;
pub use selection::Selection;
