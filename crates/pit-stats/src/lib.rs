//! Statistics on plain arrays. Nothing here knows of runs, rows or files.

pub mod bootstrap;
pub mod curve;
mod distributions;

pub use distributions::{Interval, TAIL, binomial_tail};
