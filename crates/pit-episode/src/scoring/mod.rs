//! The returns of picks, and the gaps between cells. `docs/scoring.md` has the rules.

mod account;
mod corrections;
mod gaps;
mod listings;
mod lots;
mod outcome;
pub(crate) mod prices;
mod scorer;
pub(crate) mod survey;
mod warnings;

pub use account::Account;
pub use corrections::Reach;
pub use gaps::{Between, CutoffSplit, Estimate, Gap, NoInterval, Picker};
pub use outcome::{Fate, NoReturn, Outcome, Score, Trade};
pub use scorer::{Scope, Scorer};
