//! Rows, manifests and releases on disk.
//!
//! A release is a folder of filings with a manifest of digests. For each arm (one view of the
//! filings) and each day, it holds the same rows twice: as JSONL and as Parquet.
//!
//! A [`ReleaseWriter`] makes a release. [`Release::open`] reads its manifest, and
//! [`Release::load`] the rows of a window, hashing every byte that it reads.

mod accession;
mod arm;
mod arm_rows;
mod json;
mod jsonl;
mod loaded;
mod manifest;
mod parquet;
mod release;
mod row;
mod salt;
mod summary;
mod target;
mod writer;

pub use accession::Accession;
pub use arm::Arm;
pub use arm_rows::ArmRows;
pub use json::RowJson;
pub use loaded::{LoadedRelease, Selection};
pub use manifest::{Format, IndexDay, Plan, Scope, Window};
pub use release::Release;
pub use row::{Filer, Filing, Row, RowKey, Times};
pub use salt::{DateShift, Salt};
pub use target::check_replaceable;
pub use writer::ReleaseWriter;
