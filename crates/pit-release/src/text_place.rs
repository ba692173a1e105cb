//! All that is kept in memory of a row's text.

/// Where a text that is not empty lies in its day's file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TextPlace {
    /// Its first byte in a JSONL file, and else the number of its row.
    pub(crate) at: u64,
    pub(crate) bytes: u64,
    /// The start of its digest when a JSONL file was hashed. A Parquet file is checked by blocks.
    pub(crate) check: u64,
}

impl TextPlace {
    /// That of a text which is found by the number of its row; `None` if it is empty.
    pub(crate) fn of_row(number: usize, text: &[u8]) -> Option<Self> {
        (!text.is_empty()).then_some(Self { at: number as u64, bytes: text.len() as u64, check: 0 })
    }
}
