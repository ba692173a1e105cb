//! The readers of each kind of input.

pub mod company_facts;
mod damage;
pub(crate) mod downloader;
pub(crate) mod envelope;
mod header;
pub(crate) mod index;
mod input;
mod items;
mod kind;
pub mod statement_sets;
pub(crate) mod submissions;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod tickers;
mod time_columns;
mod zone;

pub(crate) use input::{Input, decode, read_all, with_text};
pub(crate) use kind::{Kind, error_reply};
