//! The flags and the words that several commands have in common.

pub(super) mod ledger;
pub(super) mod run_files;
pub(super) mod words;
