//! What a holder got when each security ended.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use pit_base::{Digest, Result, canonical};

use crate::prices::SYMBOL;
use crate::symbol;
use crate::table::{Table, quote};

const RETURN: [&str; 4] = ["return", "delisting_return", "dlret", "delret"];

/// Each symbol's return from its last close.
#[derive(Default)]
pub struct DelistingReturns(BTreeMap<String, f64>);

impl DelistingReturns {
    pub const RANGE: RangeInclusive<f64> = -1.0..=10.0;
    pub const HINT: &str = "give a share of the last close from -1 to 10: a loss of 30% is -0.3";

    /// Reads a table of `symbol,return`. A row with no return says nothing.
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path, &[SYMBOL, &RETURN].concat())?;
        let (symbols, returns) = (table.require(SYMBOL)?, table.require(&RETURN)?);
        let mut by_symbol = BTreeMap::new();
        for (row, value) in returns.numbers()?.into_iter().enumerate() {
            let Some(value) = value else { continue };
            if !Self::RANGE.contains(&value) {
                return Err(returns.error(row, "cannot be a delisting return").hint(Self::HINT));
            }
            let name = symbols.text(row);
            if name.is_empty() {
                return Err(symbols.error(row, "is not a symbol"));
            }
            if by_symbol.insert(symbol::plain(name), value).is_some_and(|other| other != value) {
                let cause = format!("{} has two different returns", quote(name));
                return Err(table
                    .error(row, cause)
                    .hint("keep the one of the security that the run holds"));
            }
        }
        Ok(Self(by_symbol))
    }

    pub fn of(&self, name: &str) -> Option<f64> {
        self.0.get(&symbol::plain(name)).copied()
    }

    pub fn keep_only(&mut self, names: impl IntoIterator<Item = String>) {
        let names: BTreeSet<_> = names.into_iter().map(|name| symbol::plain(&name)).collect();
        self.0.retain(|name, _| names.contains(name));
    }

    /// The digest of what it says, however its file spells it.
    pub fn digest(&self) -> Digest {
        canonical::digest(&Vec::from_iter(self.0.iter().map(|(name, it)| (name, it.to_bits()))))
    }
}
