//! The gateway against a scripted server on loopback.
#![allow(clippy::unwrap_used)]

mod budgets;
mod calls;
mod client;
mod models;
mod ollama;
mod providers;
mod recordings;
