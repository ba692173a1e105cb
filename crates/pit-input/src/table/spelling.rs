//! What the pieces of one table share, so that each column is still judged over all of it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::number::DecimalMark;

/// The first cell of a column that could be spelled in only one way.
#[derive(Debug, Clone)]
pub(super) struct Proof<Way> {
    pub(super) way: Way,
    pub(super) text: String,
    pub(super) line: u64,
}

/// Columns count from the right, since a reader may add one on the left.
#[derive(Debug, Default)]
pub(super) struct Spelling {
    pub(super) decimal_marks: BTreeMap<usize, Proof<DecimalMark>>,
    /// The way is whether the day comes first.
    pub(super) date_orders: BTreeMap<usize, Proof<bool>>,
    is_unusual: AtomicBool,
}

impl Spelling {
    /// Notes a decimal comma, or a date whose day and month could be in either order. A piece cannot
    /// judge those without the proofs of the whole table.
    pub(super) fn note_unusual(&self) {
        self.is_unusual.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_unusual(&self) -> bool {
        self.is_unusual.load(Ordering::Relaxed)
    }
}
