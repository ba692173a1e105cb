//! The prices, tickers and universe that are knowable at one instant.

use jiff::civil::Date;

use crate::Clock;
use crate::bars::Bars;
use crate::bars::directory::Listing;
use crate::bars::history::Field;

/// A series counts as ended once this many sessions have passed with no bar. Few halts last so long.
pub const SESSIONS_UNTIL_DELISTED: usize = 5;

#[derive(Clone, Copy)]
pub struct KnownPrices<'a> {
    pub(crate) bars: &'a Bars,
    pub(crate) clock: Clock,
    /// The day of the decision.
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

impl<'a> KnownPrices<'a> {
    /// What `pit` knows once the market has closed on `today`.
    pub fn after_close(bars: &'a Bars, today: Date) -> Self {
        let days = bars.calendar.partition_point(|day| *day <= today);
        Self { bars, clock: Clock::Pit, today, days }
    }

    /// Today's universe, in order of ticker. Under `leaky` it is that of the data's last day.
    pub fn universe(self) -> Vec<Member<'a>> {
        let Bars { directory, universe, calendar, .. } = self.bars;
        let is_leaky = self.clock == Clock::Leaky;
        let last_day = calendar[calendar.len() - 1];
        let Some(universe) = universe else {
            let (day, days) =
                if is_leaky { (last_day, calendar.len()) } else { (self.today, self.days) };
            let trades = |listing: &&Listing| {
                let recent = days.saturating_sub(SESSIONS_UNTIL_DELISTED)..days;
                let has_bar = |security| recent.rev().any(|day| self.has_bar(security, day));
                !listing.has_ended(day) && listing.security.is_some_and(has_bar)
            };
            let listings = directory.all(self.today).filter(trades).filter(|it| self.has_begun(it));
            return listings
                .map(|listing| self.member(&listing.spell.ticker, Some(listing)))
                .collect();
        };

        let day = if is_leaky { universe.last_change().unwrap_or(last_day) } else { self.today };
        let members = universe.0.iter().filter(|it| it.covers(day)).map(|membership| {
            let mut listing = directory.find_member(&membership.symbol, day);
            if is_leaky {
                listing = listing.and_then(|it| directory.of_security(it.security?, self.today));
            }
            // The files may spell a symbol differently, which must not tell that a first bar is coming.
            let is_named = |it: &&Listing| it.spell.series.is_some() || self.has_begun(it);
            self.member(
                listing.filter(is_named).map_or(&membership.symbol, |it| &it.spell.ticker),
                listing,
            )
        });
        let mut members: Vec<_> = members.collect();
        members.sort_by_key(|member| member.ticker);
        members.dedup_by_key(|member| member.ticker);
        members
    }

    /// The security that an agent means by `name` today, and its ticker, if it has a knowable bar.
    pub fn find(self, name: &str) -> Option<(usize, &'a str)> {
        let listing = self.bars.directory.find(name, self.today).filter(|it| self.has_begun(it))?;
        let shown_by = if self.clock == Clock::Leaky { Date::MAX } else { self.today };
        let security = listing.security.filter(|&it| self.bars.is_shown_by(it, shown_by))?;
        Some((security, &listing.spell.ticker))
    }

    /// How many securities there are, those still to come included.
    pub fn securities(self) -> usize {
        self.bars.histories.len()
    }

    /// The shares that one share at the close of `date` has become by today.
    pub fn split_since(self, security: usize, date: Date) -> f64 {
        let splits = self.bars.histories[security].splits.iter();
        splits.filter(|it| date < it.date && it.date <= self.today).map(|it| it.ratio).product()
    }

    fn member(self, ticker: &'a str, listing: Option<&'a Listing>) -> Member<'a> {
        let Bars { calendar, histories, .. } = self.bars;
        let company = listing.and_then(|listing| listing.spell.company.as_deref());
        let security = listing.and_then(|listing| listing.security);
        let security = security.filter(|&it| calendar[histories[it].first_day] <= self.today);
        Member { ticker, company, security }
    }

    fn has_begun(self, listing: &Listing) -> bool {
        listing.security.is_some_and(|it| self.bars.histories[it].first_day < self.days)
    }

    fn has_bar(self, security: usize, day: usize) -> bool {
        self.bars.histories[security].get(Field::Close, day).is_some()
    }
}
