//! Facts: values for a concept and a period, each as one filing or one vintage stated it.

mod file;
mod table;

pub(crate) use self::file::{FactsWriter, read};
pub use self::table::{Fact, Facts, Series, Stamp, Subject};
