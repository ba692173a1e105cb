//! What the bars of a window show that could bend a return, whatever the kind of decision.

use std::ops::Range;

use jiff::civil::Date;
use pit_calendar::nyse;
use pit_input::tickers::SeriesChange;
use pit_world::SESSIONS_UNTIL_DELISTED;

use super::prices::Prices;
use crate::Warning;

pub(crate) struct Survey<'a> {
    pub(crate) prices: &'a Prices,
    /// Those that the run could hold.
    pub(crate) series: Vec<usize>,
    pub(crate) changes: &'a [(usize, SeriesChange)],
    /// The market's days on which it could.
    pub(crate) days: Range<usize>,
    pub(crate) sessions: &'a [Date],
    pub(crate) is_portfolio: bool,
}

impl Survey<'_> {
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let found = [
            self.sessions_without_bars(),
            self.bars_on_closed_days(),
            self.series_that_end(),
            self.series_that_go_flat(),
            self.series_that_resume(),
            self.ticker_changes(),
        ];
        found.into_iter().flatten().collect()
    }

    fn sessions_without_bars(&self) -> Option<Warning> {
        let dates = self.prices.market.dates();
        let unpriced = self.sessions.iter().filter(|day| dates.binary_search(day).is_err());
        let (&first, count) = first_and_count(unpriced)?;
        Some(Warning::SessionsWithoutBars { count, sessions: self.sessions.len(), first })
    }

    /// One series that trades at weekends would shorten every other symbol's holding period.
    fn bars_on_closed_days(&self) -> Option<Warning> {
        let days = self.days.clone();
        let closed = self.prices.market.dates()[days].iter().filter(|&&day| !nyse::is_session(day));
        first_and_count(closed).map(|(&first, count)| match self.is_portfolio {
            true => Warning::ReturnsOnClosedDays { count, first },
            false => Warning::BarsOnClosedDays { count, first },
        })
    }

    /// A file that was only downloaded earlier than the others looks the same as a delisting.
    fn series_that_end(&self) -> Option<Warning> {
        let days = self.days.clone();
        let (market, early) = (&self.prices.market, days.start..days.end - 1);
        let ending = self.series.iter().copied().filter(|&it| early.contains(&market.last_day(it)));
        let unpriced = ending.clone().find(|&it| self.prices.delisting_return(it).is_none());
        let ending =
            first_and_count(ending).map(|(first, count)| (unpriced.unwrap_or(first), count));
        ending.map(|(first, count)| Warning::SeriesThatEnd {
            count,
            symbol: self.prices.name(first).to_owned(),
            last_day: market.dates()[market.last_day(first)],
            delisting_return: self.prices.delisting_return(first),
        })
    }

    /// Vendors pad a delisted series with flat bars, which would pass for a halt that never ends.
    fn series_that_go_flat(&self) -> Option<Warning> {
        let days = self.days.clone();
        let market = &self.prices.market;
        let flat = self.series.iter().copied().filter_map(|series| {
            let is_flat = |day: &usize| market.bar(series, *day).is_none_or(|bar| bar.halted);
            let last = market.last_day(series);
            let first = (0..=last).rev().take_while(is_flat).last()?;
            (first + SESSIONS_UNTIL_DELISTED <= last + 1 && days.contains(&first))
                .then_some((series, first))
        });
        first_and_count(flat).map(|((series, day), count)| Warning::SeriesThatGoFlat {
            count,
            symbol: self.prices.name(series).to_owned(),
            from: market.dates()[day],
        })
    }

    /// A ticker that comes back after a long break may have passed to another company.
    fn series_that_resume(&self) -> Option<Warning> {
        let days = self.days.clone();
        let market = &self.prices.market;
        let resuming = self.series.iter().copied().filter_map(|series| {
            let trades = |day: &usize| market.bar(series, *day).is_some_and(|bar| !bar.halted);
            let mut traded = (days.start..=market.last_day(series)).filter(trades);
            let mut before = traded.next()?;
            let after = traded
                .find(|&day| day - std::mem::replace(&mut before, day) > SESSIONS_UNTIL_DELISTED)?;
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
    fn ticker_changes(&self) -> Option<Warning> {
        let market = &self.prices.market;
        let moves = self.changes.iter().filter_map(|(series, change)| {
            let day = market.dates().partition_point(|date| *date < change.on);
            (day > self.days.start && day < self.days.end).then(|| {
                let split = self.prices.split_ratio(*series, day - 1, day);
                (market.mark(*series, day) * split / market.mark(*series, day - 1), day, change)
            })
        });
        let size = |growth: f64| growth.max(1.0 / growth);
        let (growth, day, change) = moves.clone().max_by(|a, b| size(a.0).total_cmp(&size(b.0)))?;
        Some(Warning::TickerChanges {
            count: moves.count(),
            from: change.from.clone(),
            to: change.to.clone(),
            on: market.dates()[day],
            change: growth - 1.0,
        })
    }
}

pub(crate) fn first_and_count<T>(mut items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    Some((items.next()?, 1 + items.count()))
}
