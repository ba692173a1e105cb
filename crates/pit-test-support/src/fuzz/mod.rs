//! Seeded mutations of good input, for the tests of every parser.
//!
//! The tests try a few cases each, and `scripts/fuzz` tries many. It finds a test by the word "fuzz"
//! in its name.

mod bytes;
mod cases;
mod structure;

pub use bytes::mutate;
pub use cases::{cases, fuzz};
pub use structure::{damage, spoil};
