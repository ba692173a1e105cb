//! Version 1's probe: its questions, its reading of answers and its verdicts. Receipts and
//! recordings of 0.1.0 depend on all three, so they never change. Version 2 calls parts of them.

pub(super) mod answer;
pub(super) mod grade;
pub(super) mod questions;
