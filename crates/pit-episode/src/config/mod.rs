//! A run's config, as the user wrote it and checked.

mod assumptions;
mod costs;
mod keys;
mod model;
mod read;
mod rules;
mod schedule;
mod sources;

pub use self::assumptions::Assumptions;
pub use self::costs::Costs;
pub use self::keys::{Config, OnEgress, SessionSource};
pub use self::model::Model;
pub use self::schedule::{DecideAt, DecideEvery};
