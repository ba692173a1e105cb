//! Runs, comparisons, backtests and sweeps, each as one HTML file that needs no network.
//!
//! Text from filings, agents and users reaches a page in two ways only: through maud, which escapes
//! it, or as packed JSON that the page's script sets as text. `docs/report.md` describes the pages.

mod chart;
mod comparison;
mod drawdown;
mod elements;
mod ledger;
mod notes;
mod page;
mod run;
mod shared_folder;
mod statistics;
mod words;

pub use page::Page;
pub use shared_folder::{PageKind, PagePlace};
