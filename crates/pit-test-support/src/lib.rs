//! What the tests of several crates share. No product code uses it.

mod fuzz;
pub mod model_server;
pub mod simulation;

pub use fuzz::{cases, damage, fuzz, mutate, spoil};
