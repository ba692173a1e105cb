//! A table's cell that holds words.

use std::ops::Range;

pub(super) struct Cell {
    /// The columns of the markup that it covers, spacers included.
    pub(super) span: Range<usize>,
    pub(super) text: String,
}

impl Cell {
    pub(super) fn is_figure(&self) -> bool {
        !self.text.contains(char::is_alphabetic) && self.text.contains(|c: char| c.is_ascii_digit())
    }
}
