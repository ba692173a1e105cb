//! The source of prices: securities on one calendar, their tickers, and the universe.

pub(crate) mod directory;
pub(crate) mod history;

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_calendar::nyse;
use pit_input::prices::Track;
use pit_input::securities::{Levels, Securities};
use pit_input::universe::Universe;

use self::directory::Directory;
use self::history::History;
use crate::Policy;
use crate::clock::{day_begins, day_ends};
use crate::timeline::Source;

/// All of a run's prices, the future too. A `security` is its place in [`Securities::with_bars`].
pub struct Bars {
    pub(crate) levels: Levels,
    /// The days on which any security has a bar.
    pub(crate) calendar: Vec<Date>,
    pub(crate) histories: Vec<History>,
    pub(crate) directory: Directory,
    pub(crate) universe: Option<Universe>,
    /// The day from which an agent may ask for each security. Before it joins the universe, its
    /// mere presence among the prices would tell that it is going to.
    pub(crate) shown_from: Vec<Option<Date>>,
}

impl Bars {
    /// `tracks` have the securities' bars. `benchmark` is shown even if it is never in the universe.
    pub fn new(
        securities: Securities,
        tracks: &[Arc<Track>],
        calendar: Vec<Date>,
        universe: Option<Universe>,
        benchmark: Option<usize>,
    ) -> Self {
        let Securities { levels, with_bars, without_bars } = securities;
        let (mut directory, mut histories) = (Directory::default(), Vec::new());
        for (mut security, track) in with_bars.into_iter().zip(tracks) {
            directory.add(
                security.cik,
                std::mem::take(&mut security.spells),
                Some(histories.len()),
            );
            histories.push(History::new(security, Arc::clone(track), &calendar));
        }
        without_bars.into_iter().for_each(|(cik, spells)| directory.add(cik, spells, None));

        let mut shown_from = vec![universe.is_none().then_some(Date::MIN); histories.len()];
        for membership in universe.iter().flat_map(|universe| &universe.0) {
            let days = directory
                .changes(&membership.symbol)
                .chain([membership.start.unwrap_or(Date::MIN)]);
            for day in days.filter(|day| membership.covers(*day)) {
                let found = directory.find_member(&membership.symbol, day);
                if let Some(security) = found.and_then(|listing| listing.security) {
                    shown_from[security] = Some(shown_from[security].map_or(day, |it| it.min(day)));
                }
            }
        }
        benchmark.into_iter().for_each(|security| shown_from[security] = Some(Date::MIN));
        Self { levels, calendar, histories, directory, universe, shown_from }
    }

    pub fn levels(&self) -> Levels {
        self.levels
    }

    /// Whether a security is the benchmark, or is in the universe by `day` or was before.
    pub fn is_shown_by(&self, security: usize, day: Date) -> bool {
        self.shown_from[security].is_some_and(|from| from <= day)
    }

    /// The securities of the universe's file on `day`, or with no such file every one.
    pub fn members(&self, day: Date) -> BTreeSet<usize> {
        let Some(universe) = &self.universe else { return (0..self.histories.len()).collect() };
        let members = universe.0.iter().filter(|membership| membership.covers(day));
        members.filter_map(|it| self.directory.find_member(&it.symbol, day)?.security).collect()
    }

    /// A security's ticker on `day`; empty before its first.
    pub fn ticker(&self, security: usize, day: Date) -> &str {
        self.directory.of_security(security, day).map_or("", |listing| &listing.spell.ticker)
    }

    /// The CIK that the ticker map gives a security on a day.
    pub fn cik(&self, security: usize, day: Date) -> Option<u64> {
        self.directory.of_security(security, day)?.cik
    }

    /// The members of the universe's file on any of `days` that have no bars, and all of them.
    pub fn members_without_bars(&self, first: Date, last: Date) -> (Vec<&str>, usize) {
        let spells = self.universe.iter().flat_map(|universe| &universe.0);
        let in_window: Vec<_> = spells
            .filter(|it| it.start <= Some(last) && it.end.is_none_or(|end| first < end))
            .collect();
        let members =
            in_window.chunk_by(|a, b| a.symbol == b.symbol).map(|own| own[0].symbol.as_str());
        let has_bars = |name: &&str| {
            let mut days = self
                .directory
                .changes(name)
                .filter(|day| (first..=last).contains(day))
                .chain([first]);
            days.any(|day| {
                self.directory.find_member(name, day).is_some_and(|it| it.security.is_some())
            })
        };
        (members.clone().filter(|name| !has_bars(name)).collect(), members.count())
    }
}

/// All bars of one day become known together.
impl Source for Bars {
    fn count(&self) -> usize {
        self.calendar.len()
    }

    fn known_at(&self, position: usize, policy: Policy) -> Timestamp {
        let day = self.calendar[position];
        match policy {
            Policy::Leaky => day_begins(day),
            Policy::Dump => day_ends(day),
            Policy::Pit => nyse::closing_bell(day),
        }
    }
}
