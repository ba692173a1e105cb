//! Returns of an agent's picks, gaps between cells, and the recoverability probe.
//!
//! Everything here but [`Scorer::load`] is pure computation, so a run and its verification share it.
//! `docs/scoring.md` and `docs/probe.md` have the rules.

mod decision;
mod gaps;
mod outcome;
mod portfolio;
mod prices;
pub mod probe;
mod scorer;
mod settings;
mod tickers;
mod window;

pub use decision::{Choice, Pick, Side, parse_decision};
pub use gaps::{Between, Cell, CutoffSplit, Estimate, Gap};
pub use outcome::{Fate, Outcome, Score, Summary, Trade};
pub use pit_stats::Interval;
pub use scorer::Scorer;
pub use settings::{Assumptions, Settings};
pub use window::Window;
