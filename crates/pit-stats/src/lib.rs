//! Statistics on plain arrays. Nothing here knows of runs, rows or files.
//!
//! `docs/skill.md`, `docs/gaps.md` and `docs/compare.md` give the same formulas to users.

mod blocks;
pub mod curve;
mod interval;
pub mod jackknife;
pub mod moments;
mod normal;
pub mod placebo;
pub mod ranks;
pub mod ratios;
pub mod regression;
pub mod step_down;
mod student;
mod undefined;
pub mod v1;

pub use interval::{Interval, LEVEL, TAIL, binomial_tail};
pub use undefined::Undefined;
