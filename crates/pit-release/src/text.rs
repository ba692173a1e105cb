//! Where a row's text is, until someone asks for it.

use pit_base::Result;

use crate::jsonl::TextSpan;
use crate::twin::TextCell;

/// A text that is not empty.
#[derive(Debug)]
pub(crate) enum Text {
    Memory(String),
    Jsonl(TextSpan),
    Parquet(TextCell),
}

impl Text {
    pub(crate) fn read(&self) -> Result<String> {
        match self {
            Self::Memory(text) => Ok(text.clone()),
            Self::Jsonl(span) => span.read(),
            Self::Parquet(cell) => cell.read(),
        }
    }
}
