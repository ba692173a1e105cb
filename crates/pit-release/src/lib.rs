//! Rows, manifests and releases on disk.
//!
//! A release is a folder of documents and facts with a manifest of digests. For each arm (one view
//! of the documents) and each day, it holds the rows as JSONL, as Parquet or, by default, as both.
//!
//! A [`ReleaseWriter`] makes a release. [`Release::open`] reads its manifest, and
//! [`Release::load`] the rows of a window, hashing every byte that it reads.

mod accession;
mod arm;
mod arm_rows;
mod facts;
mod format;
mod json;
mod jsonl;
mod kind;
mod loaded;
mod manifest;
mod packed;
mod parquet;
mod release;
mod row;
mod row_store;
mod salt;
mod summary;
mod target;
mod text_place;
mod texts;
mod ticker_map;
mod writer;

pub use accession::Accession;
pub use arm::Arm;
pub use arm_rows::ArmRows;
pub use facts::{Fact, Facts, Series, Stamp, Subject};
pub use format::{Format, Formats};
pub use json::RowJson;
pub use kind::{Kind, Kinds};
pub use loaded::{LoadedRelease, Selection};
pub use manifest::{IndexDay, Plan, Scope, Window};
pub use packed::RowView;
pub use release::Release;
pub use row::{Filer, Filing, Row, RowKey, Story, Times};
pub use salt::{DateShift, Salt};
pub use target::check_replaceable;
pub use ticker_map::{Issuer, Listed, TickerMap};
pub use writer::ReleaseWriter;
