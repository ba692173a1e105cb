//! The returns of picks, and their gaps row by row. `docs/scoring.md` has the rules.

mod account;
pub(crate) mod artefact;
mod corrections;
mod fate;
mod gaps;
mod journal;
mod listings;
mod lots;
mod outcome;
pub(crate) mod prices;
mod scorer;
pub(crate) mod survey;
mod warnings;

pub use account::Account;
pub use artefact::Artefact;
pub use corrections::Reach;
pub use fate::Fate;
pub use gaps::{CutoffSplit, Estimate, NoInterval, Picker, RowGap};
pub(crate) use journal::Journal;
pub use journal::{Contribution, JournalDay, Position};
pub use outcome::{NoReturn, Outcome, Score, Trade};
pub use scorer::{Scope, Scorer};
