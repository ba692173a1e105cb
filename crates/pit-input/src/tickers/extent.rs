//! A ticker map as it was before later changes and other companies were added to it.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::{Spell, Tickers};
use crate::symbol::caseless;

impl Tickers {
    /// The last day on which a spell starts or ends.
    pub fn last_change(&self) -> Option<Date> {
        self.companies().flatten().filter_map(|spell| spell.end.or(spell.start)).max()
    }

    /// The first symbol of each company that has none of these `series`.
    pub fn unpriced<'a>(&self, series: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
        let series = series.map(|name| caseless(name)).collect();
        let unpriced = self.companies().filter(|spells| !has_any(spells, &series));
        unpriced.map(|spells| spells[0].symbol.clone()).collect()
    }

    /// Forgets every start and end after `day`, and counts the rows that had one.
    pub fn cut_after(&mut self, day: Date) -> usize {
        let changed =
            self.companies().flatten().filter(|it| it.end.or(it.start) > Some(day)).count();
        self.retain(|spells| {
            spells.retain(|spell| spell.start <= Some(day));
            spells.iter_mut().for_each(|spell| spell.end = spell.end.filter(|end| *end <= day));
            !spells.is_empty()
        });
        changed
    }

    /// Keeps the companies that have one of `names` as a symbol or a series, and counts the rows
    /// of the others.
    pub fn keep_companies<'a>(&mut self, names: impl Iterator<Item = &'a String>) -> usize {
        let (names, rows) = (names.map(|name| caseless(name)).collect(), self.row_count());
        self.retain(|spells| has_any(spells, &names));
        rows - self.row_count()
    }

    fn companies(&self) -> impl Iterator<Item = &Vec<Spell>> {
        self.spells.values().chain(self.without_cik.values())
    }

    fn row_count(&self) -> usize {
        self.companies().map(Vec::len).sum()
    }

    fn retain(&mut self, keeps: impl Fn(&mut Vec<Spell>) -> bool) {
        self.spells.retain(|_, spells| keeps(spells));
        self.without_cik.retain(|_, spells| keeps(spells));
    }
}

fn has_any(spells: &[Spell], names: &BTreeSet<String>) -> bool {
    let mut own = spells.iter().flat_map(|spell| spell.series.iter().chain([&spell.symbol]));
    own.any(|name| names.contains(&caseless(name)))
}
