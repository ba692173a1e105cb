//! The choices by which files become rows of symbols. They are a value so that the files of an old
//! receipt can be identified without a second reader.

use crate::symbol;
use crate::table::Decoding;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) decoding: Decoding,
    /// Whether the names that only one vendor uses are understood.
    pub(super) knows_vendors: bool,
    /// A symbol as it is kept.
    pub(super) tidy: fn(&str) -> String,
    /// A symbol as it is compared.
    pub(super) plain: fn(&str) -> String,
}

impl Rules {
    pub(super) const CURRENT: Self = Self {
        decoding: Decoding::CURRENT,
        knows_vendors: true,
        tidy: symbol::tidy,
        plain: symbol::plain,
    };

    /// A symbol as it stands in a table or a file's name, less the `.US` that Stooq adds.
    pub(super) fn symbol(&self, text: &str) -> String {
        let mut symbol = (self.tidy)(text);
        if symbol.to_ascii_uppercase().ends_with(".US") {
            symbol = (self.tidy)(&symbol[..symbol.len() - ".US".len()]);
        }
        symbol
    }
}
