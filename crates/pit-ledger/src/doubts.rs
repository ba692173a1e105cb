//! What a market's own numbers put in doubt.

use jiff::civil::Date;
use pit_calendar::nyse;
use pit_input::prices::{Digits, PriceDoubt, Series, is_whole_cents};
use pit_input::table::Quoted;
use rayon::prelude::*;

use crate::Market;

/// The series must be tidy, and lie on this calendar.
pub(crate) fn find(all: &[Series], calendar: &[Date]) -> impl Iterator<Item = PriceDoubt> + use<> {
    let of_each = all.par_iter().map(|series| {
        // One at a time, since a run goes on to change these prices and has no room for a copy.
        let mut alone = Market::on_calendar(calendar.to_vec());
        alone.extend([&mut series.without_ranges()]);
        (Vec::from_iter(alone.jumps(0)), Vec::from_iter(alone.doubtful_dividends()))
    });
    let (jumps, dividends): (Vec<_>, Vec<_>) = of_each.unzip();
    let mut dividends = dividends.concat();
    dividends.sort_by_key(|(day, _)| *day);
    let dividends = dividends.into_iter().map(|(_, doubt)| doubt);
    jumps.into_iter().flatten().chain(dividends).chain(missing_sessions(calendar))
}

impl Market {
    fn jumps(&self, symbol: usize) -> impl Iterator<Item = PriceDoubt> {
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
            Some(PriceDoubt::JumpWithoutSplit {
                symbol: Quoted(self.symbols()[symbol].clone()),
                date: self.dates()[day],
                percent: as_shown(100.0 * (close / before - 1.0), 0),
                before: as_shown(before, 2),
                after: as_shown(close, 2),
            })
        })
    }

    /// Each with its day.
    fn doubtful_dividends(&self) -> impl Iterator<Item = (usize, PriceDoubt)> {
        self.dividends.iter().filter_map(|dividend| {
            let (symbol, day) = (dividend.symbol, dividend.day);
            let (before, date) = (self.previous_close(symbol, day), self.dates()[day]);
            let fall = before - self.mark(symbol, day);
            let name = || Quoted(self.symbols()[symbol].clone());
            if dividend.size > 0.1 * before && fall < dividend.size / 2.0 {
                let (amount, price) = (Digits(dividend.size), as_shown(before, 2));
                return Some((
                    day,
                    PriceDoubt::DividendWithoutFall { symbol: name(), date, amount, price },
                ));
            }
            (!self.is_dividend_adjusted(symbol) && self.turns_to_cents(symbol, day))
                .then(|| (day, PriceDoubt::ClosesLookAdjusted { symbol: name(), date }))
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
}

/// NYSE sessions that no series has, where the dates are otherwise that exchange's.
fn missing_sessions(dates: &[Date]) -> Vec<PriceDoubt> {
    let mut known = dates.iter().filter(|date| **date >= pit_calendar::FIRST_DAY);
    if !known.all(|date| nyse::is_session(*date)) {
        return Vec::new();
    }
    let gaps = dates.array_windows().filter_map(|&[from, to]| {
        let count = nyse::sessions(from.tomorrow().ok()?, to.yesterday().ok()?).count();
        (count > 0).then_some(PriceDoubt::SessionsSkipped { count, from, to })
    });
    gaps.collect()
}

/// A finite number that prints as `number` does with so many decimals, and has no more of them.
fn as_shown(number: f64, decimals: usize) -> f64 {
    format!("{number:.decimals$}").parse().unwrap_or(number).min(f64::MAX)
}

/// Whether a price divided by `ratio` overnight could be a split: anything near a halving or a
/// doubling or beyond, or close to three for two.
fn looks_like_split(ratio: f64) -> bool {
    !(0.55..1.8).contains(&ratio) || (ratio / 1.5 - 1.0).abs() < 0.04
}
