//! Finds each security of a ticker map among the series of some prices.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::{Spell, Tickers};
use crate::prices::{BarColumns, Series, Split};
use crate::symbol::{self, SymbolIndex};

/// One security, and where its bars are.
pub struct Located {
    pub cik: Option<u64>,
    /// Its spells in order of time, each with its series, if any of its bars are there.
    pub spells: Vec<(Spell, Option<usize>)>,
    /// The series that its spells name, with or without such bars.
    pub named: Vec<usize>,
}

/// A security goes on in another series.
#[derive(Clone)]
pub struct SeriesChange {
    pub from: String,
    pub to: String,
    pub on: Date,
}

impl Tickers {
    /// Each security, in the order of [`securities`](Self::securities). The series must be tidy.
    pub fn locate(&self, all: &[Series]) -> Vec<Located> {
        let (index, securities) =
            (SymbolIndex::new(all.iter().map(|it| &it.symbol)), self.securities());
        let mapped: BTreeSet<&str> =
            securities.iter().flat_map(|it| &it.1).map(|it| it.symbol.as_str()).collect();
        let by_symbol = |spell: &Spell| {
            // A map that has both `TpC` and `TPC` means two securities by them.
            index.find(&spell.symbol).filter(|&found| {
                let name = symbol::plain(&all[found].symbol);
                name == spell.symbol || !mapped.contains(name.as_str())
            })
        };
        let by_series = |spell: &Spell| index.find(spell.series.as_ref()?);
        let claimed: BTreeSet<usize> =
            securities.iter().flat_map(|it| &it.1).filter_map(by_series).collect();
        // Where a spell's own series is missing, that of its ticker may be a later owner's.
        let named = |spell: &Spell| {
            let is_free = |found: &usize| spell.series.is_none() || !claimed.contains(found);
            by_series(spell).or_else(|| by_symbol(spell).filter(is_free))
        };
        let has_bars = |spell: &Spell, found: usize| {
            all[found].bars.dates.iter().any(|date| spell.covers(*date))
        };
        let locate = |(cik, spells): &(_, Vec<Spell>)| {
            // A spell with no bar of its own can still have a split, in the series of another.
            let is_used = |found: &usize| {
                spells.iter().any(|it| named(it) == Some(*found) && has_bars(it, *found))
            };
            Located {
                cik: *cik,
                spells: spells.iter().map(|it| (it.clone(), named(it).filter(is_used))).collect(),
                named: spells.iter().filter_map(named).collect(),
            }
        };
        securities.iter().map(locate).collect()
    }
}

impl Located {
    /// The spells that have a series, each with it.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = (&Spell, usize)> + Clone {
        self.spells.iter().filter_map(|(spell, series)| Some((spell, (*series)?)))
    }

    pub fn changes(&self, all: &[Series]) -> Vec<SeriesChange> {
        let pairs = self.parts().zip(self.parts().skip(1)).filter(|(from, to)| from.1 != to.1);
        let change = |((_, from), (spell, to)): ((_, usize), (&Spell, usize))| SeriesChange {
            from: all[from].symbol.clone(),
            to: all[to].symbol.clone(),
            on: spell.start.unwrap_or(Date::MIN),
        };
        pairs.map(change).collect()
    }

    /// The series that counts on a day. Where parts overlap, it is the first with a bar.
    pub(crate) fn source(&self, all: &[Series], date: Date) -> Option<usize> {
        let mut covering = self.parts().filter(|it| it.0.covers(date)).map(|it| it.1);
        let has_bar = |it: &usize| all[*it].bars.dates.binary_search(&date).is_ok();
        covering.clone().find(has_bar).or_else(|| covering.next())
    }

    /// The series that all its parts are of, if there is only one.
    pub(crate) fn only_series(&self) -> Option<usize> {
        let mut series = self.parts().map(|it| it.1);
        series.next().filter(|first| series.all(|other| other == *first))
    }

    /// Like [`splice`](Self::splice) for a security with only one series, whose bars it takes.
    pub(crate) fn cut_from(&self, all: &mut [Series]) -> Option<Series> {
        let mut bars = std::mem::take(&mut all[self.only_series()?].bars);
        let is_own = |place: &usize| self.parts().any(|it| it.0.covers(bars.dates[*place]));
        let own = Vec::from_iter((0..bars.len()).filter(is_own));
        if own.len() < bars.len() {
            bars.select(&own);
        }
        Some(Series { bars, ..self.splice(all)? })
    }

    /// Its parts as one series, named as the last is.
    pub fn splice(&self, all: &[Series]) -> Option<Series> {
        let (last_spell, last) = self.parts().next_back()?;
        let (mut bars, mut spliced) = (Vec::new(), Series::default());
        let mut in_prices = Some(Vec::new());
        for part in self.parts().map(|it| it.1).collect::<BTreeSet<_>>() {
            let (series, is_own) = (&all[part], |date| self.source(all, date) == Some(part));
            let own = (0..series.bars.len()).filter(|place| is_own(series.bars.dates[*place]));
            bars.extend(own.map(|place| (series.bars.bar(place), series.bars.range(place))));
            spliced.dividends.extend(series.dividends.iter().filter(|it| is_own(it.ex_date)));
            spliced.splits.extend(series.splits.iter().filter(|it| is_own(it.date)));
            spliced
                .earlier_splits
                .extend(series.earlier_splits.iter().filter(|it| is_own(it.date)));
            spliced.dividend_adjusted |= series.dividend_adjusted;
            // A vendor adjusts a whole series, also for the splits of the symbol's next owner.
            let is_later = |date| part == last && last_spell.end.is_some_and(|end| date > end);
            in_prices = in_prices.zip(series.splits_in_prices.as_ref()).map(|(mut all, own)| {
                all.extend(own.iter().filter(|it| is_own(it.date) || is_later(it.date)));
                all.sort_by_key(|split: &Split| split.date);
                all
            });
        }
        bars.sort_by_key(|(bar, _)| bar.date);
        spliced.dividends.sort_by_key(|dividend| dividend.ex_date);
        spliced.splits.sort_by_key(|split| split.date);
        Some(Series {
            symbol: all[last].symbol.clone(),
            bars: BarColumns::from_iter(bars),
            splits_in_prices: in_prices,
            ..spliced
        })
    }
}
