//! Where a run's picks trade otherwise than they did in 0.1.0, to explain an old receipt that fails.

use std::collections::BTreeSet;

use pit_input::symbol::caseless;
use pit_input::tickers::Tickers;

use super::{Scope, Scorer};

/// A rule for finding a pick's security that 0.1.0 had wrong. `docs/upgrading.md` explains each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum SecurityCorrection {
    CoFiler,
    TickerMap,
    ShareClass,
    TickerChange,
    ListingEnd,
}

/// What a run could trade, then or now.
#[derive(Default)]
pub struct Reach {
    pub corrections: BTreeSet<SecurityCorrection>,
    symbols: BTreeSet<String>,
}

impl Reach {
    /// Whether a pick or the benchmark could trade this symbol, in any spelling.
    pub fn has(&self, symbol: &str) -> bool {
        self.symbols.contains(&caseless(symbol))
    }
}

impl Scorer {
    /// Holds every row's security at every session against the one that 0.1.0 took from `old_map`.
    pub fn reach_since_v1(&self, scope: Scope, old_map: &Tickers) -> Reach {
        use SecurityCorrection::*;
        let (market, mut reach) = (&self.prices.market, Reach::default());
        let last_day =
            self.span(scope).map_or(0, |days| days.end - 1).min(market.dates().len() - 1);
        let mut parties = BTreeSet::new();
        let rows = scope.rows.iter().filter(|row| parties.insert((row.cik(), row.co_filers())));
        for (row, &day) in rows.flat_map(|row| scope.sessions.iter().map(move |day| (row, day))) {
            let own = row.cik().and_then(|cik| old_map.of_company(cik, day));
            let mut co_filers = row.co_filers().into_iter().filter_map(|filer| filer.cik);
            let old = own.or_else(|| co_filers.find_map(|cik| old_map.of_company(cik, day)));
            let (listing, first) = (
                self.listing(row, 0, day),
                row.cik().and_then(|cik| self.tickers.of_company(cik, day)),
            );
            let new = listing.map(|listing| listing.spell.symbol.as_str());
            reach.symbols.extend(old.into_iter().chain(new).map(caseless));

            let series = listing.and_then(|listing| listing.series);
            let changes = self.listings.changes.iter().filter(|it| Some(it.0) == series);
            let renamed: Vec<_> = changes.filter(|it| it.1.on > day).map(|it| &it.1.to).collect();
            reach.symbols.extend(renamed.iter().map(|name| caseless(name)));
            let is_cut = |series: usize| {
                let whole = new.and_then(|new| market.symbol(new)).unwrap_or(series);
                market.last_day(series) < market.last_day(whole).min(last_day)
            };
            let found = [
                (CoFiler, own.is_none() && old.is_some()),
                (TickerMap, first != own),
                (ShareClass, new.is_some() && new != first),
                (TickerChange, !renamed.is_empty()),
                (ListingEnd, first.is_some() && new.is_none() || series.is_some_and(is_cut)),
            ];
            reach.corrections.extend(found.iter().filter(|it| it.1).map(|it| it.0));
        }
        reach.symbols.extend(self.benchmark.map(|it| caseless(self.prices.name(it))));
        reach
    }
}
