//! One day's Parquet file. Its columns are the keys of a row's JSON form, in the same order.

mod checked;
mod columns;
mod read;
mod write;

pub(crate) use self::read::{TextCache, TextCell, read};
pub(crate) use self::write::ParquetWriter;
