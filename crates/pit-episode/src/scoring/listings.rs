//! Which series a company's pick trades on each day.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::Date;
use pit_input::prices::Series;
use pit_input::symbol::caseless;
use pit_input::tickers::{SeriesChange, Spell, Tickers};

/// The ticker map, joined to the bars.
pub(crate) struct Listings {
    listings: BTreeMap<u64, Vec<Listing>>,
    /// By [`caseless`] symbol: each spell of the map that has it, with its security.
    by_symbol: BTreeMap<String, Vec<(Spell, Security)>>,
    /// The series that some security has only a part of.
    pub(super) superseded: BTreeSet<usize>,
    /// Each with its security's series.
    pub(super) changes: Vec<(usize, SeriesChange)>,
}

/// All listings of one security.
type Security = Arc<[Listing]>;

/// A spell of the map, with its security's series.
#[derive(Clone)]
pub(crate) struct Listing {
    pub(crate) spell: Spell,
    /// `None` if there are no bars under this symbol during the spell.
    pub(crate) series: Option<usize>,
}

impl Listings {
    /// It also gives a series, to go after `all`, for each security that changes its ticker or that
    /// the map ends before its bars do. So a holding follows the one, and never meets a later owner
    /// of the other.
    pub(super) fn join(tickers: &Tickers, all: &[Series]) -> (Self, Vec<Series>) {
        let (mut listings, mut superseded) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        let (mut spliced, mut changes) = (Vec::new(), Vec::new());
        let (mut by_symbol, mut unmapped) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeSet::from_iter(0..all.len()));
        let mut index = |own: Security| {
            for Listing { spell, .. } in &*own {
                by_symbol
                    .entry(caseless(&spell.symbol))
                    .or_default()
                    .push((spell.clone(), own.clone()));
            }
        };
        for security in tickers.locate(all) {
            security.named.iter().for_each(|series| _ = unmapped.remove(series));
            let series = security.parts().next_back().map(|(spell, last)| {
                let last_bar = all[last].bars.last_date();
                if security.parts().all(|it| it.1 == last) && spell.covers(last_bar) {
                    return last;
                }
                let series = all.len() + spliced.len();
                spliced.extend(security.splice(all));
                superseded.extend(security.parts().map(|it| it.1));
                changes.extend(security.changes(all).into_iter().map(|change| (series, change)));
                series
            });
            let own = security.spells.into_iter();
            let own: Arc<[_]> =
                own.map(|(spell, part)| Listing { spell, series: part.and(series) }).collect();
            listings.entry(security.cik.unwrap_or_default()).or_default().extend_from_slice(&own);
            index(own);
        }
        for series in unmapped {
            index([Listing { spell: Spell::of(&all[series].symbol), series: Some(series) }].into());
        }
        (Self { listings, by_symbol, superseded, changes }, spliced)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Listing> {
        self.listings.values().flatten()
    }

    pub(super) fn all_of(&self, cik: u64) -> &[Listing] {
        self.listings.get(&cik).map_or(&[], Vec::as_slice)
    }

    /// The listing on `day` of the security that had `symbol` on the day of a story.
    pub(crate) fn of_symbol(&self, symbol: &str, dated: Date, day: Date) -> Option<&Listing> {
        let (_, own) =
            self.by_symbol.get(&caseless(symbol))?.iter().find(|it| it.0.covers(dated))?;
        own.iter().find(|listing| listing.spell.covers(day))
    }

    /// The company's first symbol on `day` that has bars, or else its first.
    pub(crate) fn of_company(&self, cik: u64, day: Date) -> Option<&Listing> {
        let mut current = self.all_of(cik).iter().filter(|it| it.spell.covers(day));
        current.clone().find(|it| it.series.is_some()).or_else(|| current.next())
    }
}
