//! Full-text search whose statistics come from knowable rows alone.
//!
//! A general search index would rank with word counts from the future. This one stores only what
//! each row says of itself, and counts rows, lengths and document frequencies at query time.

mod bm25;
mod index;
mod segment;
mod snippet;
mod storage;
mod words;

pub(crate) use self::bm25::{Scored, score};
pub(crate) use self::index::WordIndex;
pub(crate) use self::snippet::snippet;
pub(crate) use self::words::{term, words};
