//! Version 2's probe. It calls version 1's for all that it leaves as it was.

pub(super) mod answer;
mod direction;
mod factors;
pub(super) mod grade;
mod period;
pub(super) mod questions;
mod stocks;
mod winner;
