//! A column whose file says what its values are, so that they need not be spelled and read again.

use std::fmt;
use std::sync::OnceLock;

use super::moment::Moment;

pub(super) struct TypedColumn {
    /// What its cells read as, where that is known without them.
    pub(super) numbers: Option<Vec<Option<f64>>>,
    pub(super) moments: Option<Vec<Option<Moment>>>,
    spell: Box<dyn Fn() -> Cells + Send + Sync>,
    cells: OnceLock<Cells>,
}

impl TypedColumn {
    /// `spell` is called when a cell's text is first asked for, which is mostly for an error.
    pub(super) fn new(spell: impl Fn() -> Cells + Send + Sync + 'static) -> Self {
        Self { numbers: None, moments: None, spell: Box::new(spell), cells: OnceLock::new() }
    }

    pub(super) fn of_text(cells: Cells) -> Self {
        Self { cells: cells.into(), ..Self::new(Cells::default) }
    }

    #[inline]
    pub(super) fn cell(&self, row: usize) -> &str {
        let Cells { text, ends } = self.cells.get_or_init(&self.spell);
        &text[row.checked_sub(1).map_or(0, |before| ends[before])..ends[row]]
    }
}

impl fmt::Debug for TypedColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TypedColumn").finish_non_exhaustive()
    }
}

/// The texts of a column, end to end.
#[derive(Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl<Text: AsRef<str>> FromIterator<Text> for Cells {
    fn from_iter<I: IntoIterator<Item = Text>>(texts: I) -> Self {
        let mut text = String::new();
        let end = |cell: Text| {
            text.push_str(cell.as_ref());
            text.len()
        };
        let ends = texts.into_iter().map(end).collect();
        Self { text, ends }
    }
}
