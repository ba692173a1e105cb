//! Filings, news and facts, turned into a release by [`Build`]. `docs/news.md` and `docs/facts.md`
//! have the rules.

mod account;
mod build;
mod documents;
mod facts;
mod inputs;
mod options;
mod stamps;
mod stories;

pub use account::Account;
pub use build::Build;
pub use pit_edgar::Progress;
