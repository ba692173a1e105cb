//! The gateway against a scripted server on loopback.
#![allow(clippy::unwrap_used)]

mod calls;
mod client;
mod recordings;
