//! Statistics on plain arrays. Nothing here knows of runs, rows or files.

pub mod curve;
mod distributions;
pub mod ranks;
pub mod v1;

pub use distributions::{Interval, TAIL, binomial_tail};
