//! A run's config, as the user wrote it and checked.
//!
//! The doc comments of its keys and of their values are the manual's: `scripts/reference` makes
//! `docs/config.md` and the JSON Schema from them.

mod assumptions;
mod costs;
mod env;
mod files;
mod frames;
mod keys;
pub(crate) mod limits;
mod model;
mod models;
mod read;
mod rules;
mod schedule;
mod sources;
mod tools;

pub use self::assumptions::Assumptions;
pub use self::costs::Costs;
pub use self::env::Env;
pub use self::keys::{Config, OnEgress, SessionSource};
pub use self::model::Model;
pub use self::schedule::{DecideAt, DecideEvery};
