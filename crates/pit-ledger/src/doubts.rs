//! Warnings about data that may be wrong. Nothing here changes a price.

use std::ops::Range;

use pit_calendar::nyse;
use pit_input::table::quote;

use crate::market::within;
use crate::plan::Plan;
use crate::{Market, Policy};

/// How many warnings of one kind are shown before the rest are counted.
const SHOWN: usize = 10;
/// A window may begin or end this many days from the prices, as over a long weekend.
const SLACK_DAYS: i64 = 5;

/// Something that looks wrong on one day.
#[derive(Debug, Clone)]
pub(crate) struct Doubt {
    pub(crate) kind: Kind,
    pub(crate) symbol: Option<usize>,
    pub(crate) day: usize,
    pub(crate) text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Jump,
    Split,
    LargeDividend,
    MissingSession,
    DividendLeftOut,
    /// It concerns every day up to its own.
    LooksAdjusted,
}

impl Market {
    /// What looks wrong in the data of these days, in words for the user.
    pub fn warnings(&self, days: Range<usize>) -> Vec<String> {
        self.warnings_of(days, |_| true)
    }

    fn warnings_of(&self, days: Range<usize>, is_held: impl Fn(usize) -> bool) -> Vec<String> {
        use Kind::*;
        let matters = |doubt: &&Doubt| {
            doubt.day > days.start
                && (doubt.day < days.end || doubt.kind == LooksAdjusted)
                && doubt.symbol.is_none_or(&is_held)
        };
        let mut warnings = Vec::new();
        for kind in [LooksAdjusted, Jump, Split, DividendLeftOut, LargeDividend, MissingSession] {
            let mut doubts = self.doubts.iter().filter(|doubt| doubt.kind == kind).filter(matters);
            warnings.extend(doubts.by_ref().take(SHOWN).map(|doubt| doubt.text.clone()));
            if let more @ 1.. = doubts.count() {
                warnings.push(format!("there are {more} more like the last"));
            }
        }
        warnings
    }

    pub(crate) fn find_doubts(&self) -> Vec<Doubt> {
        let jumps = (0..self.symbols().len()).flat_map(|symbol| self.jumps(symbol));
        jumps.chain(self.doubtful_dividends()).chain(self.missing_sessions()).collect()
    }

    fn jumps(&self, symbol: usize) -> impl Iterator<Item = Doubt> {
        (1..=self.last_day(symbol)).filter_map(move |day| {
            let close = self.mark(symbol, day);
            let is_ordinary = |before: f64| before == 0.0 || (0.7..1.8).contains(&(close / before));
            if is_ordinary(self.mark(symbol, day - 1)) {
                return None;
            }
            let before = self.previous_close(symbol, day);
            if is_ordinary(before) || !looks_like_split(before / close) {
                return None;
            }
            let text = format!(
                "{} moves {:+.0}% on {}, from {before:.2} to {close:.2}, with no split marked; it \
                 is taken as a real move, so list it as a split if it was one",
                quote(&self.symbols()[symbol]),
                100.0 * (close / before - 1.0),
                self.dates()[day],
            );
            Some(Doubt { kind: Kind::Jump, symbol: Some(symbol), day, text })
        })
    }

    fn doubtful_dividends(&self) -> impl Iterator<Item = Doubt> {
        self.dividends.iter().filter_map(|dividend| {
            let (symbol, day) = (dividend.symbol, dividend.day);
            let (before, date) = (self.previous_close(symbol, day), self.dates()[day]);
            let fall = before - self.mark(symbol, day);
            let name = || quote(&self.symbols()[symbol]);
            let (kind, text) = if dividend.size > 0.1 * before && fall < dividend.size / 2.0 {
                let text = format!(
                    "{} pays {} on {date}, and its price of {before:.2} does not fall to match; \
                     check that dividends and prices have the same unit and split adjustment",
                    name(),
                    dividend.size,
                );
                (Kind::LargeDividend, text)
            } else if !self.is_dividend_adjusted(symbol) && self.turns_to_cents(symbol, day) {
                let text = format!(
                    "the closes of {} look adjusted for dividends, since they are whole cents only \
                     from the ex-date {date} on; if so, any rule but `ignore` counts them twice",
                    name()
                );
                (Kind::LooksAdjusted, text)
            } else {
                return None;
            };
            Some(Doubt { kind, symbol: Some(symbol), day, text })
        })
    }

    /// Adjusting scales every close before the latest ex-date, and leaves the later ones as traded.
    fn turns_to_cents(&self, symbol: usize, day: usize) -> bool {
        const SESSIONS: usize = 10;
        const BY_CHANCE: usize = 2;
        let is_cents = |day: usize| is_whole_cents(self.mark(symbol, day));
        day >= SESSIONS
            && day + 3 <= self.last_day(symbol)
            && (day - SESSIONS..day).filter(|day| is_cents(*day)).count() <= BY_CHANCE
            && (day..=self.last_day(symbol)).take(SESSIONS).all(is_cents)
    }

    /// NYSE sessions that no series has, where the dates are otherwise that exchange's.
    fn missing_sessions(&self) -> Vec<Doubt> {
        let dates = self.dates();
        let mut known = dates.iter().filter(|date| **date >= pit_calendar::FIRST_DAY);
        if !known.all(|date| nyse::is_session(*date)) {
            return Vec::new();
        }
        let gaps = (1..).zip(dates.array_windows()).filter_map(|(day, &[before, after])| {
            let between = nyse::sessions(before.tomorrow().ok()?, after.yesterday().ok()?).count();
            (between > 0).then(|| {
                let text = format!(
                    "the prices skip {between} of the NYSE's sessions between {before} and {after}"
                );
                Doubt { kind: Kind::MissingSession, symbol: None, day, text }
            })
        });
        gaps.collect()
    }
}

/// Whether a price could have been traded, allowing for the 32-bit floats that Yahoo uses.
pub(crate) fn is_whole_cents(price: f64) -> bool {
    let cents = price * 100.0;
    (cents - cents.round()).abs() <= cents * 2e-7
}

/// Whether a price divided by `ratio` overnight could be a split: anything near a halving or a
/// doubling or beyond, or close to three for two.
fn looks_like_split(ratio: f64) -> bool {
    !(0.55..1.8).contains(&ratio) || (ratio / 1.5 - 1.0).abs() < 0.04
}

impl Plan<'_> {
    /// What the user should know before trusting a result, which may or may not count dividends.
    pub(crate) fn warnings(&self, policy: &Policy, counts_dividends: bool) -> Vec<String> {
        let (first, last) = (self.dates()[0], self.dates()[self.days.len() - 1]);
        let mut warnings = self.market.warnings_of(self.days.clone(), |symbol| self.holds(symbol));
        let slack = jiff::SignedDuration::from_hours(24 * SLACK_DAYS);
        if first.duration_since(policy.start) > slack || policy.end.duration_since(last) > slack {
            warnings.push(format!(
                "the policy runs from {} to {}, and the prices cover only {first} to {last}",
                policy.start, policy.end
            ));
        }
        if self.days.len() > 4 && last.duration_since(first) > slack * self.days.len() as i32 {
            warnings.push("these bars are not daily, which volatility and Sharpe assume".into());
        }
        let names = |wanted: &dyn Fn(usize) -> bool| {
            let symbols = self.targets.iter().map(|target| target.0).filter(|s| wanted(*s));
            symbols.map(|symbol| quote(&self.market.symbols()[symbol])).collect::<Vec<_>>()
        };
        let adjusted = names(&|symbol| self.market.is_dividend_adjusted(symbol));
        if !adjusted.is_empty() {
            let adjusted = adjusted.join(", ");
            warnings.push(format!(
                "the closes of {adjusted} are adjusted, so dividends are in the result even under \
                 `ignore`"
            ));
        }
        let dividends = within(&self.market.dividends, self.days.clone());
        let unpaid = names(&|symbol| {
            counts_dividends
                && !self.market.is_dividend_adjusted(symbol)
                && dividends.iter().all(|dividend| dividend.symbol != symbol)
        });
        if !unpaid.is_empty() {
            warnings.push(format!(
                "the data has no dividends for {} on these dates",
                unpaid.join(", ")
            ));
        }
        warnings
    }
}
