//! A run in Harbor's Agent Trajectory Interchange Format, ATIF.
//!
//! A trajectory has only digests of what the tools and the model said. A recompute brings back the
//! first and the recording the second, and each is looked up by its digest.

mod atif;
mod cell;
mod dialogue;
mod drafts;
mod exchanges;
mod omissions;
mod run;
mod session;
mod sources;

pub use run::export_atif;
