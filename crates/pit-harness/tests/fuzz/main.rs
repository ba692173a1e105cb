//! Damaged input of every kind gives a result or an error, and never a panic. A run that is made of
//! it has finite figures, and can be verified.
//!
//! These tests go in by the doors that users do, so that a fault is also found in whatever uses what
//! was read. The readers of EDGAR's files and of a backtest's have tests of their own beside them.
#![allow(clippy::unwrap_used)]

mod answers;
mod config;
mod folder;
mod market;
mod model;
mod mutant;
mod receipt;
mod release;
mod study;
