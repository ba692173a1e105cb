//! Which series a company's pick trades on each day.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_input::symbol;
use pit_input::tickers::{Spell, Tickers};
use pit_ledger::Market;

/// The ticker map, joined to the bars.
pub(crate) struct Securities {
    listings: BTreeMap<u64, Vec<Listing>>,
    /// The series that some security has only a part of.
    pub(super) superseded: BTreeSet<usize>,
    pub(super) changes: Vec<TickerChange>,
}

/// A spell of the map, with its security's series.
pub(crate) struct Listing {
    pub(crate) spell: Spell,
    /// `None` if there are no bars under this symbol during the spell.
    pub(crate) series: Option<usize>,
}

/// A security that goes on in another series from `day`.
pub(super) struct TickerChange {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) day: usize,
    pub(super) series: usize,
}

impl Securities {
    /// Adds to `market` a series for each security that changes its ticker or that the map ends
    /// before its bars do. So a holding follows the one, and never meets a later owner of the other.
    pub(super) fn join(tickers: &Tickers, market: &mut Market) -> Self {
        let companies = tickers.securities();
        let mapped: BTreeSet<&str> =
            companies.values().flatten().flatten().map(|it| it.symbol.as_str()).collect();
        let part = |spell: &Spell| {
            let found = market.symbol(&spell.symbol)?;
            // A map that has both `TpC` and `TPC` means two securities by them.
            let name = symbol::plain(&market.symbols()[found]);
            let is_anothers = name != spell.symbol && mapped.contains(name.as_str());
            let dates = market.dates();
            let days = dates.partition_point(|day| Some(*day) < spell.start)
                ..dates.partition_point(|day| spell.end.is_none_or(|end| *day <= end));
            let has_bars = days.clone().any(|day| market.bar(found, day).is_some());
            (has_bars && !is_anothers).then_some((found, days))
        };

        let (mut listings, mut superseded) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        let (mut spliced, mut changes) = (Vec::new(), Vec::new());
        for (cik, spells) in
            companies.iter().flat_map(|(cik, all)| all.iter().map(move |it| (cik, it)))
        {
            let of_spells: Vec<_> = spells.iter().map(part).collect();
            let parts: Vec<_> = of_spells.iter().flatten().cloned().collect();
            let series = parts.last().map(|(last, days)| {
                if parts.iter().all(|it| it.0 == *last) && market.last_day(*last) < days.end {
                    return *last;
                }
                let series = market.symbols().len() + spliced.len();
                spliced.extend(market.splice(&market.symbols()[*last], &parts));
                superseded.extend(parts.iter().map(|it| it.0));
                let renamed = parts.array_windows().filter(|[from, to]| from.0 != to.0);
                changes.extend(renamed.map(|[from, to]| TickerChange {
                    from: from.0,
                    to: to.0,
                    day: to.1.start,
                    series,
                }));
                series
            });
            listings.entry(*cik).or_default().extend(
                spells.iter().zip(of_spells).map(|(spell, part)| Listing {
                    spell: spell.clone(),
                    series: part.and(series),
                }),
            );
        }
        market.extend(spliced);
        Self { listings, superseded, changes }
    }

    pub(super) fn all_of(&self, cik: u64) -> &[Listing] {
        self.listings.get(&cik).map_or(&[], Vec::as_slice)
    }

    /// The company's first symbol on `day` that has bars, or else its first.
    pub(crate) fn of_company(&self, cik: u64, day: Date) -> Option<&Listing> {
        let mut current = self.all_of(cik).iter().filter(|it| it.spell.covers(day));
        current.clone().find(|it| it.series.is_some()).or_else(|| current.next())
    }
}
