//! The symbols of some price files, each of which may be spelled in several ways.

use std::collections::{BTreeMap, BTreeSet};

use super::rules::Rules;

pub(super) struct Names {
    rules: Rules,
    /// For the symbols that differ only by case, each one's first spelling by its plain one.
    by_capitals: BTreeMap<String, BTreeMap<String, String>>,
}

impl Names {
    pub(super) fn new(spellings: &BTreeSet<String>, rules: Rules) -> Self {
        let mut by_capitals = BTreeMap::<String, BTreeMap<_, _>>::new();
        for spelling in spellings {
            let plain = (rules.plain)(spelling);
            let alike = by_capitals.entry(plain.to_uppercase()).or_default();
            alike.entry(plain).or_insert_with(|| spelling.clone());
        }
        Self { rules, by_capitals }
    }

    /// The name in the market of the symbol that a user or a price file means by `spelling`.
    pub(super) fn find(&self, spelling: &str) -> Option<String> {
        let plain = (self.rules.plain)(spelling);
        let alike = self.by_capitals.get(&plain.to_uppercase())?;
        match alike.len() {
            1 => alike.values().next().map(|only| only.to_uppercase()),
            _ => alike.get(&plain).cloned(),
        }
    }

    /// Like [`find`](Self::find) for a table of dividends or splits, which may well list `TpC`
    /// where the prices have only `TPC`.
    pub(super) fn find_listed(&self, spelling: &str) -> Option<String> {
        let plain = (self.rules.plain)(spelling);
        let alike = self.by_capitals.get(&plain.to_uppercase())?;
        let is_other =
            !alike.contains_key(&plain) && alike.keys().chain([&plain]).any(|it| marks_class(it));
        self.find(spelling).filter(|_| !is_other)
    }
}

/// Tapes write preferred shares, rights and when-issued shares with a small p, r or w.
fn marks_class(symbol: &str) -> bool {
    symbol.chars().filter(|it| it.is_lowercase()).map(|it| "prw".contains(it)).reduce(|a, b| a && b)
        == Some(true)
}
