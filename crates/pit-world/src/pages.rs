//! Long texts, cut into pages.

use std::sync::Arc;

use pit_base::{Recent, Result};
use pit_release::ArmRows;

const PAGE_BYTES: usize = 20_000;
const OPEN_BYTES: usize = 32 << 20;

/// The long texts of one arm that were read last, so that turning a page does not read its whole
/// text again.
pub(crate) struct OpenTexts(Recent<usize, Pages>);

impl Default for OpenTexts {
    fn default() -> Self {
        Self(Recent::within(OPEN_BYTES))
    }
}

impl OpenTexts {
    pub(crate) fn open(&self, rows: &ArmRows, position: usize) -> Result<Arc<Pages>> {
        let (read, bytes) = (|| rows.text(position).map(Pages::of), rows.text_bytes(position));
        if bytes <= PAGE_BYTES {
            return read().map(Arc::new);
        }
        self.0.get_or_make(position, || Ok((read()?, bytes)))
    }
}

/// Pages that join back into their text. An empty text has one.
pub(crate) struct Pages {
    text: String,
    /// Where each page but the first starts.
    breaks: Vec<usize>,
}

impl Pages {
    /// Cuts between words where it can.
    fn of(text: String) -> Self {
        let (mut breaks, mut rest) = (Vec::new(), text.as_str());
        while rest.len() > PAGE_BYTES {
            let full = rest.floor_char_boundary(PAGE_BYTES);
            let gap = rest[..full].rfind([' ', '\n']).filter(|gap| *gap > PAGE_BYTES / 2);
            rest = &rest[gap.map_or(full, |gap| gap + 1)..];
            breaks.push(text.len() - rest.len());
        }
        Self { text, breaks }
    }

    pub(crate) fn count(&self) -> usize {
        self.breaks.len() + 1
    }

    /// The page of this number, counted from 1.
    pub(crate) fn get(&self, number: usize) -> Option<&str> {
        let start = if number == 1 { 0 } else { *self.breaks.get(number.checked_sub(2)?)? };
        Some(&self.text[start..self.breaks.get(number - 1).copied().unwrap_or(self.text.len())])
    }
}
