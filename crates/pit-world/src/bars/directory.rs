//! Which security a ticker names on a given day. No answer depends on a spell that begins later.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_input::symbol;
use pit_input::tickers::Spell;

/// One spell of a security.
pub(crate) struct Listing {
    pub(crate) spell: Spell,
    pub(crate) cik: Option<u64>,
    /// The place of its security's first listing, which tells one security from another.
    pub(crate) first: usize,
    /// `None` if the prices lack it.
    pub(crate) security: Option<usize>,
    /// The day on which the security's next spell begins.
    replaced_on: Option<Date>,
}

impl Listing {
    /// Whether it is its security's latest spell. An ended security keeps its last ticker.
    fn is_current(&self, day: Date) -> bool {
        self.spell.start <= Some(day) && self.replaced_on.is_none_or(|next| day < next)
    }

    pub(crate) fn has_ended(&self, day: Date) -> bool {
        self.replaced_on.is_none() && self.spell.end.is_some_and(|end| end < day)
    }
}

#[derive(Default)]
pub(crate) struct Directory {
    listings: Vec<Listing>,
    /// The first listing of each security with bars. Its others follow it.
    firsts: Vec<usize>,
    // Both go by `symbol::caseless`.
    by_ticker: BTreeMap<String, Vec<usize>>,
    by_series: BTreeMap<String, Vec<usize>>,
}

impl Directory {
    /// Securities with bars must come in order.
    pub(super) fn add(&mut self, cik: Option<u64>, spells: Vec<Spell>, security: Option<usize>) {
        self.firsts.extend(security.map(|_| self.listings.len()));
        let (first, mut spells) = (self.listings.len(), spells.into_iter().peekable());
        while let Some(spell) = spells.next() {
            let place = self.listings.len();
            self.by_ticker.entry(symbol::caseless(&spell.symbol)).or_default().push(place);
            if let Some(series) = &spell.series {
                self.by_series.entry(symbol::caseless(series)).or_default().push(place);
            }
            let replaced_on = spells.peek().and_then(|next| next.start);
            self.listings.push(Listing { spell, cik, first, security, replaced_on });
        }
    }

    /// What trades under `name` on `day`, in any spelling, or else what last did.
    pub(crate) fn find(&self, name: &str, day: Date) -> Option<&Listing> {
        let places =
            self.by_ticker.get(name).or_else(|| self.by_ticker.get(&symbol::caseless(name)));
        self.best(places?, name, day)
    }

    /// Like [`find`](Self::find), but it also takes the vendor's name, as lists of members often do.
    pub(crate) fn find_member(&self, name: &str, day: Date) -> Option<&Listing> {
        let by_series = || self.best(self.by_series.get(&symbol::caseless(name))?, name, day);
        self.find(name, day).or_else(by_series)
    }

    /// The days on which [`find_member`](Self::find_member) may begin to give another answer.
    pub(super) fn changes(&self, name: &str) -> impl Iterator<Item = Date> {
        let key = symbol::caseless(name);
        let places = [&self.by_ticker, &self.by_series].map(|index| index.get(&key));
        let listings = places.into_iter().flatten().flatten().map(|&it| &self.listings[it]);
        listings.flat_map(|it| [it.spell.start, it.replaced_on]).flatten()
    }

    /// The listing under which a security trades on `day`, unless its first is still to come.
    pub(crate) fn of_security(&self, security: usize, day: Date) -> Option<&Listing> {
        self.all_of(security).find(|it| it.is_current(day))
    }

    /// A security's listings in order of time, those still to come included.
    pub(crate) fn all_of(&self, security: usize) -> impl Iterator<Item = &Listing> {
        let own = self.listings[self.firsts[security]..].iter();
        own.take_while(move |it| it.security == Some(security))
    }

    /// Every listing under a ticker, in any spelling and at any time.
    pub(crate) fn with_ticker(&self, name: &str) -> impl Iterator<Item = &Listing> {
        let places = self.by_ticker.get(&symbol::caseless(name)).into_iter().flatten();
        places.map(|&place| &self.listings[place])
    }

    /// The first listing of every security, with bars or without.
    pub(crate) fn first_listings(&self) -> impl Iterator<Item = &Listing> {
        self.listings.iter().enumerate().filter(|(place, it)| it.first == *place).map(|it| it.1)
    }

    /// Each ticker's listing on `day`, in order of ticker.
    pub(crate) fn all(&self, day: Date) -> impl Iterator<Item = &Listing> {
        self.by_ticker.values().flat_map(move |places| {
            places.iter().map(|&it| &self.listings[it]).filter(move |&listing| {
                let best = self.best(places, &listing.spell.symbol, day);
                best.is_some_and(|best| std::ptr::eq(best, listing))
            })
        })
    }

    fn best(&self, places: &[usize], name: &str, day: Date) -> Option<&Listing> {
        let listings = places.iter().rev().map(|&it| &self.listings[it]);
        let mut current = listings.filter(|listing| listing.is_current(day));
        if places.len() == 1 {
            return current.next();
        }
        let name = symbol::plain(name);
        current.max_by_key(|it| (it.spell.symbol == name, !it.has_ended(day), it.spell.start))
    }
}
