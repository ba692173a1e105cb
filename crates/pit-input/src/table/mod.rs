//! The one reader of users' tables, and the one writer of CSV. `docs/tables.md` has the rules.

mod arrow_zones;
mod cells;
mod column;
mod decode;
mod delimited;
mod gather;
mod json;
mod moment;
mod number;
mod parquet;
mod parquet_columns;
mod pieces;
mod plain;
mod roles;
mod spelling;
#[cfg(test)]
mod tests;
mod text;
mod typed;
mod writer;

pub(crate) use cells::Origin;
pub use cells::Table;
pub use column::{Column, filled, read_cell};
pub(crate) use decode::Decoding;
pub(crate) use gather::{Next, Turn};
pub use moment::{Moment, parse_date};
pub(crate) use number::{parse_money, parse_number};
pub use roles::Roles;
pub use text::{Quoted, quote, quote_some, same_name};
pub use writer::{CsvWriter, Field};
