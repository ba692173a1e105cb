//! A security is not its ticker. This follows one through the spells of a map.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;

use super::{Spell, Tickers};

/// A new symbol continues an old one if it starts within this many days of the old one's end, as
/// over a long weekend. After a longer break, such as a bankruptcy, the shares may be new ones.
const LONGEST_CHANGE_DAYS: i64 = 7;

/// One class of a company's shares: its spells, in order of time.
type Security = Vec<Spell>;

impl Tickers {
    /// Each security with its company's CIK. Those of a company are in the order of the file.
    pub fn securities(&self) -> Vec<(Option<u64>, Security)> {
        let filers = self.spells.iter().map(|(cik, spells)| (Some(*cik), spells));
        let companies: Vec<_> =
            filers.chain(self.without_cik.values().map(|it| (None, it))).collect();
        let mut owners = BTreeMap::<&str, Vec<(Date, usize)>>::new();
        for (company, (_, spells)) in companies.iter().enumerate() {
            for Spell { symbol, start, .. } in *spells {
                owners.entry(symbol).or_default().extend(start.map(|start| (start, company)));
            }
        }
        // A spell with no end still ends when another company takes its symbol.
        let ended = |company: usize, spell: &Spell| {
            let later = owners[spell.symbol.as_str()].iter();
            let later =
                later.filter(|(start, owner)| *owner != company && Some(*start) > spell.start);
            let taken = later.map(|(start, _)| start.saturating_sub(1.day())).min();
            Spell { end: spell.end.or(taken), ..spell.clone() }
        };
        let securities = companies.iter().enumerate().flat_map(|(company, &(cik, spells))| {
            let spells: Vec<_> = spells.iter().map(|spell| ended(company, spell)).collect();
            join(&spells).into_iter().map(move |security| (cik, security))
        });
        securities.collect()
    }
}

fn join(spells: &[Spell]) -> Vec<Security> {
    let mut next: Vec<Option<usize>> = vec![None; spells.len()];
    let mut is_continuation = vec![false; spells.len()];
    // Symbols that stay the same are joined first, so that two classes do not change places.
    for needs_same_symbol in [true, false] {
        for (earlier, spell) in spells.iter().enumerate() {
            let fits = |later: &usize| {
                !is_continuation[*later]
                    && continues(spell, &spells[*later])
                    && (!needs_same_symbol || spell.symbol == spells[*later].symbol)
                    && !spells.iter().any(|it| lies_between(it, spell, &spells[*later]))
            };
            if next[earlier].is_none()
                && let Some(later) = (0..spells.len()).find(fits)
            {
                (next[earlier], is_continuation[later]) = (Some(later), true);
            }
        }
    }
    let follow = |first| Vec::from_iter(std::iter::successors(Some(first), |&spell| next[spell]));
    let mut chains =
        Vec::from_iter((0..spells.len()).filter(|&it| !is_continuation[it]).map(follow));
    chains.sort_by_key(|chain| chain.iter().min().copied());
    chains.iter().map(|chain| chain.iter().map(|&it| spells[it].clone()).collect()).collect()
}

fn lies_between(spell: &Spell, earlier: &Spell, later: &Spell) -> bool {
    earlier.end.is_some_and(|end| spell.start > Some(end))
        && spell.end.is_some_and(|end| Some(end) < later.start)
}

fn continues(earlier: &Spell, later: &Spell) -> bool {
    // One series under a new symbol is one security, even if the map leaves the old symbol open.
    let Some(end) = earlier.end else {
        let series = |spell: &Spell| spell.series.clone().unwrap_or(spell.symbol.clone());
        let is_renamed = later.symbol != earlier.symbol && series(later) == series(earlier);
        return is_renamed && later.start > earlier.start;
    };
    let begins_in_time = |start: Date| {
        let days = start.duration_since(end).as_hours() / 24;
        days <= LONGEST_CHANGE_DAYS
            && (days >= -LONGEST_CHANGE_DAYS || later.symbol == earlier.symbol)
    };
    later.start > earlier.start
        && later.start.is_some_and(begins_in_time)
        && later.end.is_none_or(|later_end| later_end > end)
}
