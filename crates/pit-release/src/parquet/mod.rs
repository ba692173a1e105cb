//! A release's Parquet files. The columns of a day's are the keys of a row's JSON form, in order.

mod checked;
pub(crate) mod columns;
mod decode;
mod read;
mod text;
mod write;

pub(crate) use self::columns::Column;
pub(crate) use self::decode::for_each_group;
pub(crate) use self::read::read;
pub(crate) use self::text::{TextCache, TextColumn};
pub(crate) use self::write::{GroupWriter, Packing, ParquetWriter};
