//! The prices, tickers and universe that are knowable at one instant, as an arm shows them.

use jiff::civil::Date;
use pit_input::prices::ratio_between;
use pit_input::securities::Levels;
use pit_release::DateShift;

use crate::bars::Bars;
use crate::bars::directory::Listing;
use crate::bars::history::Field;
use crate::mask::Mask;
use crate::{Clock, Leak, Policy};

/// A series counts as ended once this many sessions have passed with no bar. Few halts last so long.
pub const SESSIONS_UNTIL_DELISTED: usize = 5;

/// How an arm shows a market: under which names, at which levels and on which dates.
#[derive(Clone, Copy)]
pub struct Guise<'a> {
    pub bars: &'a Bars,
    pub mask: Option<&'a Mask>,
    pub shift: DateShift,
}

#[derive(Clone, Copy)]
pub struct KnownPrices<'a> {
    pub(crate) guise: Guise<'a>,
    pub(crate) clock: Clock,
    /// The true day of the decision.
    pub(crate) today: Date,
    /// How many days of the calendar are knowable.
    pub(crate) days: usize,
}

/// One symbol of the universe.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub ticker: &'a str,
    pub company: Option<&'a str>,
    /// `None` if it has had no bar by today's close, whether or not one comes later.
    pub security: Option<usize>,
}

impl<'a> Guise<'a> {
    /// A security's symbol on a true day.
    pub fn symbol(self, security: usize, day: Date) -> &'a str {
        self.bars.directory.of_security(security, day).map_or("", |listing| self.name(listing).0)
    }

    /// What a price of a true day is multiplied by, and a count of shares divided by. A mask
    /// rebases prices, since a level or a split would tell the company.
    pub fn price_factor(self, security: usize, day: Date) -> f64 {
        self.mask.map_or(1.0, |_| self.bars.histories[security].index_factor(day))
    }

    pub(crate) fn levels(self) -> Levels {
        self.mask.map_or(self.bars.levels, |_| Levels::Rebased)
    }

    /// A listing's symbol and company.
    fn name(self, listing: &'a Listing) -> (&'a str, Option<&'a str>) {
        match self.mask.map(|mask| mask.of_listing(listing)) {
            Some(pseudonym) => (&pseudonym.symbol, Some(&pseudonym.company)),
            None => (&listing.spell.ticker, listing.spell.company.as_deref()),
        }
    }
}

impl<'a> KnownPrices<'a> {
    /// What `pit` knows once the market has closed on `today`.
    pub fn after_close(bars: &'a Bars, today: Date) -> Self {
        let days = bars.calendar.partition_point(|day| *day <= today);
        Self {
            guise: Guise { bars, mask: None, shift: DateShift::NONE },
            clock: Clock::Pit,
            today,
            days,
        }
    }

    /// Today's universe, in order of ticker. If it leaks, it is that of the data's last day.
    pub fn universe(self) -> Vec<Member<'a>> {
        let Bars { directory, universe, calendar, .. } = self.guise.bars;
        let (is_leaky, last_day) = (self.leaks(Leak::Universe), calendar[calendar.len() - 1]);
        let mut members: Vec<_> = match universe {
            None => {
                let (day, days) =
                    if is_leaky { (last_day, calendar.len()) } else { (self.today, self.days) };
                let trades = |listing: &&Listing| {
                    let recent = days.saturating_sub(SESSIONS_UNTIL_DELISTED)..days;
                    let has_bar = |security| recent.rev().any(|day| self.has_bar(security, day));
                    !listing.has_ended(day) && listing.security.is_some_and(has_bar)
                };
                let listings =
                    directory.all(self.today).filter(trades).filter(|it| self.has_begun(it));
                listings
                    .map(|listing| self.member(self.guise.name(listing), Some(listing)))
                    .collect()
            }
            Some(universe) => {
                let day =
                    if is_leaky { universe.last_change().unwrap_or(last_day) } else { self.today };
                let members = universe.0.iter().filter(|it| it.covers(day)).map(|membership| {
                    let mut listing = directory.find_member(&membership.symbol, day);
                    if is_leaky {
                        listing =
                            listing.and_then(|it| directory.of_security(it.security?, self.today));
                    }
                    self.member(self.name_of_member(&membership.symbol, listing), listing)
                });
                members.collect()
            }
        };
        // The directory's own listings are in order already, unless they go by pseudonyms.
        if universe.is_some() || self.guise.mask.is_some() {
            members.sort_by_key(|member| member.ticker);
            members.dedup_by_key(|member| member.ticker);
        }
        members
    }

    /// The security that an agent means by `name` today, and its ticker, if it has a knowable bar.
    pub fn find(self, name: &str) -> Option<(usize, &'a str)> {
        let Guise { bars, mask, .. } = self.guise;
        let listing = match mask {
            None => bars.directory.find(name, self.today),
            Some(mask) => bars.directory.of_security(mask.security(name)?, self.today),
        };
        let listing = listing.filter(|it| self.has_begun(it))?;
        let shown_by = if self.leaks(Leak::Universe) { Date::MAX } else { self.today };
        let security = listing.security.filter(|&it| bars.is_shown_by(it, shown_by))?;
        Some((security, self.guise.name(listing).0))
    }

    /// How many securities there are, those still to come included.
    pub fn securities(self) -> usize {
        self.guise.bars.histories.len()
    }

    /// What a price of `date` is divided by, and a count of shares multiplied by, to be shown today.
    pub fn divisor(self, security: usize, date: Date) -> f64 {
        match self.guise.mask {
            None => ratio_between(&self.guise.bars.histories[security].splits, date, self.today),
            Some(_) => 1.0 / self.guise.price_factor(security, date),
        }
    }

    /// Whether prices are shown at the levels of their files, later splits and all.
    pub(crate) fn shows_levels_of_files(self) -> bool {
        self.leaks(Leak::Bars) && self.guise.mask.is_none()
    }

    fn leaks(self, source: Leak) -> bool {
        self.clock.policy(source) == Policy::Leaky
    }

    /// The files may spell a symbol differently, which must not tell that a first bar is coming.
    fn name_of_member(
        self,
        symbol: &'a str,
        listing: Option<&'a Listing>,
    ) -> (&'a str, Option<&'a str>) {
        let is_named = |it: &&Listing| {
            it.spell.series.is_some() || self.has_begun(it) || self.guise.mask.and(it.cik).is_some()
        };
        match (listing.filter(is_named), self.guise.mask.map(|mask| mask.of_member(symbol))) {
            (Some(listing), _) => self.guise.name(listing),
            (None, Some(pseudonym)) => (&pseudonym.symbol, Some(&pseudonym.company)),
            (None, None) => (symbol, listing.and_then(|it| it.spell.company.as_deref())),
        }
    }

    fn member(
        self,
        (ticker, company): (&'a str, Option<&'a str>),
        listing: Option<&Listing>,
    ) -> Member<'a> {
        let Bars { calendar, histories, .. } = self.guise.bars;
        let security = listing.and_then(|listing| listing.security);
        let security = security.filter(|&it| calendar[histories[it].first_day] <= self.today);
        Member { ticker, company, security }
    }

    fn has_begun(self, listing: &Listing) -> bool {
        listing.security.is_some_and(|it| self.guise.bars.histories[it].first_day < self.days)
    }

    fn has_bar(self, security: usize, day: usize) -> bool {
        self.guise.bars.histories[security].get(Field::Close, day).is_some()
    }
}
