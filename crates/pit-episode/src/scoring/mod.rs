//! The returns of picks, and the gaps between cells. `docs/scoring.md` has the rules.

mod account;
mod corrections;
mod gaps;
mod outcome;
mod portfolio;
mod prices;
mod scorer;
mod securities;
mod warnings;

pub use account::Account;
pub use corrections::Reach;
pub use gaps::{Between, CutoffSplit, Estimate, Gap, NoInterval, Picker};
pub use outcome::{Fate, NoReturn, Outcome, Score, Trade};
pub use scorer::{Scope, Scorer};
