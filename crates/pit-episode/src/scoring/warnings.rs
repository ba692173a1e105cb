//! What could bend a run's returns, as far as its data shows before any decision.

use std::ops::Range;

use pit_base::Result;
use pit_calendar::nyse;
use pit_release::Row;

use super::securities::TickerChange;
use super::{Scope, Scorer};
use crate::Warning;

/// Few halts last this many sessions.
const LONG_BREAK: usize = 5;

impl Scorer {
    /// Gives the doubts about the ticker map and the bars, or refuses bars that cannot score `scope`.
    pub fn warnings(&self, scope: Scope) -> Result<Vec<Warning>> {
        let (market, days) = (&self.prices.market, self.span(scope)?);
        let days = days.start..days.end.min(market.dates().len());
        let of_tickers = self.tickers.doubts().iter().cloned().map(Warning::Tickers);
        let of_prices = market.doubts(days.clone()).into_iter().map(Warning::Prices);
        let of_run = [
            self.sessions_without_bars(scope),
            self.bars_on_closed_days(days.clone()),
            self.series_that_end(days.clone()),
            self.series_that_go_flat(days.clone()),
            self.series_that_resume(days.clone()),
            self.ticker_changes(days),
            self.rows_without_bars(scope),
        ];
        Ok(of_tickers.chain(of_prices).chain(of_run.into_iter().flatten()).collect())
    }

    fn sessions_without_bars(&self, scope: Scope) -> Option<Warning> {
        let dates = self.prices.market.dates();
        let unpriced = scope.sessions.iter().filter(|day| dates.binary_search(day).is_err());
        let (&first, count) = first_and_count(unpriced)?;
        Some(Warning::SessionsWithoutBars { count, sessions: scope.sessions.len(), first })
    }

    /// One series that trades at weekends would shorten every other symbol's holding period.
    fn bars_on_closed_days(&self, days: Range<usize>) -> Option<Warning> {
        let closed = self.prices.market.dates()[days].iter().filter(|&&day| !nyse::is_session(day));
        first_and_count(closed).map(|(&first, count)| Warning::BarsOnClosedDays { count, first })
    }

    /// A file that was only downloaded earlier than the others looks the same as a delisting.
    fn series_that_end(&self, days: Range<usize>) -> Option<Warning> {
        let (market, early) = (&self.prices.market, days.start..days.end - 1);
        let ending = self.series().filter(|&it| early.contains(&market.last_day(it)));
        first_and_count(ending).map(|(first, count)| Warning::SeriesThatEnd {
            count,
            symbol: self.prices.name(first).to_owned(),
            last_day: market.dates()[market.last_day(first)],
            delisting_return: self.config.delisting_return,
        })
    }

    /// Vendors pad a delisted series with flat bars, which would pass for a halt that never ends.
    fn series_that_go_flat(&self, days: Range<usize>) -> Option<Warning> {
        let market = &self.prices.market;
        let flat = self.series().filter_map(|series| {
            let is_flat = |day: &usize| market.bar(series, *day).is_none_or(|bar| bar.halted);
            let last = market.last_day(series);
            let first = (0..=last).rev().take_while(is_flat).last()?;
            (first + LONG_BREAK <= last + 1 && days.contains(&first)).then_some((series, first))
        });
        first_and_count(flat).map(|((series, day), count)| Warning::SeriesThatGoFlat {
            count,
            symbol: self.prices.name(series).to_owned(),
            from: market.dates()[day],
        })
    }

    /// A ticker that comes back after a long break may have passed to another company.
    fn series_that_resume(&self, days: Range<usize>) -> Option<Warning> {
        let market = &self.prices.market;
        let resuming = self.series().filter_map(|series| {
            let trades = |day: &usize| market.bar(series, *day).is_some_and(|bar| !bar.halted);
            let mut traded = (days.start..=market.last_day(series)).filter(trades);
            let mut before = traded.next()?;
            let after =
                traded.find(|&day| day - std::mem::replace(&mut before, day) > LONG_BREAK)?;
            let last_before = (days.start..after).rfind(trades)?;
            days.contains(&last_before).then_some((series, after))
        });
        first_and_count(resuming).map(|((series, day), count)| Warning::SeriesThatResume {
            count,
            symbol: self.prices.name(series).to_owned(),
            on: market.dates()[day],
        })
    }

    /// The two series may be adjusted differently, which only the move between them can hint at.
    fn ticker_changes(&self, days: Range<usize>) -> Option<Warning> {
        let market = &self.prices.market;
        let changes = self.securities.changes.iter();
        let changes = changes.filter(|it| it.day > days.start && it.day < days.end);
        let growth = |it: &TickerChange| {
            let split = self.prices.split_ratio(it.series, it.day - 1, it.day);
            market.mark(it.series, it.day) * split / market.mark(it.series, it.day - 1)
        };
        let size = |it: &&TickerChange| growth(it).max(1.0 / growth(it));
        let largest = changes.clone().max_by(|a, b| size(a).total_cmp(&size(b)))?;
        Some(Warning::TickerChanges {
            count: changes.count(),
            from: self.prices.name(largest.from).to_owned(),
            to: self.prices.name(largest.to).to_owned(),
            on: market.dates()[largest.day],
            change: growth(largest) - 1.0,
        })
    }

    /// Every series, but for those whose place a security's own has taken.
    fn series(&self) -> impl Iterator<Item = usize> {
        let all = 0..self.prices.market.symbols().len();
        all.filter(|series| !self.securities.superseded.contains(series))
    }

    fn rows_without_bars(&self, scope: Scope) -> Option<Warning> {
        let has_bars = |row: &&Row| {
            self.listing(row, row.times.index_date).is_some_and(|it| it.series.is_some())
        };
        let (rows_with_bars, rows) = (scope.rows.iter().filter(has_bars).count(), scope.rows.len());
        (rows_with_bars < rows).then_some(Warning::RowsWithoutBars { rows_with_bars, rows })
    }
}

fn first_and_count<T>(mut items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    Some((items.next()?, 1 + items.count()))
}
