//! A run's config, as the user wrote it and checked.

mod assumptions;
mod costs;
mod env;
mod frames;
mod keys;
mod model;
mod models;
mod read;
mod rules;
mod schedule;
mod sources;

pub use self::assumptions::Assumptions;
pub use self::costs::Costs;
pub use self::env::Env;
pub use self::keys::{Config, OnEgress, SessionSource};
pub use self::model::Model;
pub use self::schedule::{DecideAt, DecideEvery};
