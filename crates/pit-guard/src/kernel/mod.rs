//! The guard that the Linux kernel enforces.
//!
//! Landlock decides which files open. A seccomp filter refuses some system calls and stops others
//! for the [`Supervisor`] to answer. The agent can change its memory while we look, so a call that
//! we let go on must be harmless whatever that memory holds; anything else we do ourselves, from
//! our own copy of the arguments.

mod address;
mod call;
mod confine;
mod files;
mod filter;
mod network;
mod self_test;
mod supervisor;

pub(crate) use confine::{Confined, confine};
pub(crate) use self_test::self_test;
pub(crate) use supervisor::Supervisor;
