//! When two spellings name one security.
//!
//! `BRK.B`, `BRK-B` and `BRK/B` are one symbol. Letter case can tell two apart: Polygon's `TpC` is
//! a preferred share, and its `TPC` is another company.

use std::collections::BTreeMap;

/// A symbol as it is kept. One written wholly in lower case says nothing by its case.
pub fn tidy(name: &str) -> String {
    let name = name.trim();
    if name.contains(char::is_uppercase) { name.to_owned() } else { name.to_uppercase() }
}

/// A symbol as it is compared.
///
/// ```
/// use pit_input::symbol::plain;
/// assert_eq!(plain("brk/b"), plain("BRK.B"));
/// assert_ne!(plain("TpC"), plain("TPC"));
/// ```
pub fn plain(name: &str) -> String {
    tidy(name).replace(['.', '/', '_', ' '], "-")
}

/// What all the spellings that could mean one symbol have in common.
pub fn caseless(name: &str) -> String {
    plain(name).to_uppercase()
}

/// Finds a name's place in a list of symbols.
#[derive(Debug, Clone, Default)]
pub struct SymbolIndex(BTreeMap<String, Vec<(String, usize)>>);

impl SymbolIndex {
    pub fn new(symbols: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut index = Self::default();
        for (place, symbol) in symbols.into_iter().enumerate() {
            let symbol = symbol.as_ref();
            index.0.entry(caseless(symbol)).or_default().push((plain(symbol), place));
        }
        index
    }

    /// The symbol with the same letter case, or else the only one that differs by case.
    ///
    /// ```
    /// let index = pit_input::symbol::SymbolIndex::new(["TPC", "TpC", "BRK.B"]);
    /// assert_eq!(["TpC", "tpc", "Brk-b"].map(|it| index.find(it)), [1, 0, 2].map(Some));
    /// assert_eq!(index.find("Tpc"), None);
    /// ```
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = plain(name);
        match &self.0.get(&name.to_uppercase())?[..] {
            [(_, only)] => Some(*only),
            several => several.iter().find(|(symbol, _)| *symbol == name).map(|found| found.1),
        }
    }
}
