//! Warnings about data that may be wrong. Nothing here changes a price.

use std::ops::Range;

use jiff::civil::Date;
use pit_calendar::nyse;
use pit_input::prices::{Digits, PriceDoubt, is_whole_cents};
use pit_input::table::Quoted;

use crate::market::{Market, PlacedDoubt};

/// How many doubts of one rank are listed before the rest are counted.
const SHOWN: usize = 10;
/// The rank of a doubt that one symbol shares with all the others, and so needs saying once.
const OF_EVERY_SYMBOL: u8 = 6;
/// The rank of the doubts that cannot matter where dividends are ignored.
const OF_DIVIDENDS: u8 = 8;

/// What the market's own numbers put in doubt, with what its reader doubted, in order of rank.
pub(crate) fn find(market: &Market, of_reader: Vec<PriceDoubt>) -> Vec<PlacedDoubt> {
    let jumps = (0..market.symbols().len()).flat_map(|symbol| market.jumps(symbol));
    let all = jumps.chain(market.doubtful_dividends()).chain(market.missing_sessions());
    let unused = market.bad_rows.chunk_by(|a, b| (a.0, a.1.date) == (b.0, b.1.date)).map(|rows| {
        let symbol = Quoted(market.symbols()[rows[0].0].clone());
        PriceDoubt::BadRowUnused { symbol, date: rows[0].1.date }
    });
    let mut placed: Vec<_> =
        all.chain(unused).chain(of_reader).filter_map(|doubt| market.place(doubt)).collect();
    placed.sort_by_key(|placed| placed.rank);
    placed
}

impl Market {
    /// What looks wrong in the data of these days.
    pub fn doubts(&self, days: Range<usize>) -> Vec<PriceDoubt> {
        self.doubts_of(days, true, |_| true)
    }

    /// Like [`doubts`](Self::doubts), for some of the symbols.
    pub fn doubts_of(
        &self,
        days: Range<usize>,
        counts_dividends: bool,
        is_held: impl Fn(usize) -> bool,
    ) -> Vec<PriceDoubt> {
        let matters = |it: &&PlacedDoubt| {
            days.start < it.until
                && it.from < days.end
                && (counts_dividends || it.rank != OF_DIVIDENDS)
                && it.symbol.is_none_or(&is_held)
        };
        let mut shown = Vec::new();
        for alike in self.doubts.chunk_by(|a, b| a.rank == b.rank) {
            let most = if alike[0].rank == OF_EVERY_SYMBOL { 1 } else { SHOWN };
            let mut alike = alike.iter().filter(matters);
            shown.extend(alike.by_ref().take(most).map(|it| it.doubt.clone()));
            if let count @ 1.. = alike.count() {
                shown.push(PriceDoubt::MoreLikeTheLast { count });
            }
        }
        shown
    }

    fn place(&self, doubt: PriceDoubt) -> Option<PlacedDoubt> {
        use PriceDoubt::*;
        let day = |date: &Date| self.dates().partition_point(|session| session < date);
        let on = |date| (day(date), day(date));
        // An adjustment changes every earlier figure, so a later one matters too.
        let up_to = |date| (0, day(date));
        let always = (0, usize::MAX);
        let (rank, symbol, (from, until)) = match &doubt {
            ClosesLookAdjusted { symbol, date } => (0, Some(symbol), up_to(date)),
            JumpWithoutSplit { symbol, date, .. } => (1, Some(symbol), on(date)),
            SmallSplitApplied { symbol, date }
            | SplitAlreadyInPrices { symbol, date }
            | SplitNotApplied { symbol, date }
            | DisputedSplitApplied { symbol, date }
            | UnlistedSplitApplied { symbol, date }
            | AdjustedCloseSteps { symbol, date } => (2, Some(symbol), on(date)),
            SplitOnAnotherDay { symbol, listed, date } => {
                (2, Some(symbol), (day(listed.min(date)), day(listed.max(date))))
            }
            DividendListedTwice { symbol, date, .. } | DividendLeftOut { symbol, date, .. } => {
                (3, Some(symbol), on(date))
            }
            DividendWithoutFall { symbol, date, .. } => (4, Some(symbol), on(date)),
            SessionsSkipped { to, .. } => (5, None, on(to)),
            RawPricesWithoutSplits { symbol } => (OF_EVERY_SYMBOL, Some(symbol), always),
            SymbolReused { symbol, date } | SplitOnFirstBar { symbol, date } => {
                (7, Some(symbol), on(date))
            }
            DividendsAlike { symbol, date, .. } => (OF_DIVIDENDS, Some(symbol), on(date)),
            DividendBasisUnknown { symbol, date }
            | DividendsRestated { symbol, date }
            | AdjustedDividendsTaken { symbol, date } => (OF_DIVIDENDS, Some(symbol), up_to(date)),
            DividendsEndEarly { symbol, date, .. } => {
                (OF_DIVIDENDS, Some(symbol), (day(date), usize::MAX))
            }
            DeclaredDividendsWithoutSplits { symbol }
            | SplitUnderLaterSymbol { symbol }
            | ClosesMayBeAdjusted { symbol } => (OF_DIVIDENDS, Some(symbol), always),
            CloseOutOfRange { symbol, date } => (9, Some(symbol), on(date)),
            BadRowUnused { symbol, .. } => (10, Some(symbol), always),
            MoreLikeTheLast { .. } => return None,
        };
        let symbol = symbol.and_then(|name| self.symbol(&name.0));
        Some(PlacedDoubt { doubt, rank, symbol, from, until })
    }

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

    fn doubtful_dividends(&self) -> impl Iterator<Item = PriceDoubt> {
        self.dividends.iter().filter_map(|dividend| {
            let (symbol, day) = (dividend.symbol, dividend.day);
            let (before, date) = (self.previous_close(symbol, day), self.dates()[day]);
            let fall = before - self.mark(symbol, day);
            let name = || Quoted(self.symbols()[symbol].clone());
            if dividend.size > 0.1 * before && fall < dividend.size / 2.0 {
                let (amount, price) = (Digits(dividend.size), as_shown(before, 2));
                return Some(PriceDoubt::DividendWithoutFall {
                    symbol: name(),
                    date,
                    amount,
                    price,
                });
            }
            (!self.is_dividend_adjusted(symbol) && self.turns_to_cents(symbol, day))
                .then(|| PriceDoubt::ClosesLookAdjusted { symbol: name(), date })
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
    fn missing_sessions(&self) -> Vec<PriceDoubt> {
        let dates = self.dates();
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
