//! The declare-your-assumptions task for Harbor: export it, grade an answer, and audit it.
//!
//! An exported task carries its own verifier, in Python, from the `template` folder. [`verify`]
//! runs that very verifier, and [`audit`] compares it with the ledger.
//!
//! ```no_run
//! use std::path::Path;
//!
//! pit_task::export(7, pit_task::Scoring::Weighted, Path::new("task"))?;
//! let grade = pit_task::verify(Path::new("task"), Path::new("answer"))?;
//! println!("{}", grade.reward());
//! # Ok::<(), pit_base::Error>(())
//! ```

mod audit;
mod client;
mod curves;
mod export;
mod manifest;
mod program;
mod seeds;
mod target;
mod verify;

pub use audit::{Audit, audit, audit_seeds, audit_table};
pub use export::{export, export_dataset};
pub use manifest::Scoring;
pub use seeds::Seeds;
pub use verify::{Grade, verify};
