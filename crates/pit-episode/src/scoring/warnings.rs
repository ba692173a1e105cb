//! What could bend a run's returns, as far as its data shows before any decision.

use std::ops::Range;

use pit_base::Result;
use pit_calendar::nyse;
use pit_release::Row;

use super::{Scope, Scorer};
use crate::Warning;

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
            self.series_that_end(days),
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
        let ending = (0..market.symbols().len()).filter(|&it| early.contains(&market.last_day(it)));
        first_and_count(ending).map(|(first, count)| Warning::SeriesThatEnd {
            count,
            symbol: self.prices.name(first).to_owned(),
            last_day: market.dates()[market.last_day(first)],
            delisting_return: self.config.delisting_return,
        })
    }

    fn rows_without_bars(&self, scope: Scope) -> Option<Warning> {
        let has_bars = |row: &&Row| {
            self.symbol(row, row.times.index_date).is_some_and(|it| self.prices.find(it).is_some())
        };
        let (rows_with_bars, rows) = (scope.rows.iter().filter(has_bars).count(), scope.rows.len());
        (rows_with_bars < rows).then_some(Warning::RowsWithoutBars { rows_with_bars, rows })
    }
}

fn first_and_count<T>(mut items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    Some((items.next()?, 1 + items.count()))
}
