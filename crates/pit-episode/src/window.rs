//! A run's window, and whether the bars can score it.

use std::ops::Range;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::nyse;
use pit_input::table::quote;
use pit_release::Row;

use crate::Scorer;

/// What a run covers.
#[derive(Debug, Clone, Copy)]
pub struct Window<'a> {
    /// Its rows as the main arm has them. A row's position is the same in every arm.
    pub rows: &'a [Row],
    /// Its first day. Earlier rows are there to be read, and count in no gap.
    pub start: Date,
    /// Its sessions, in order.
    pub sessions: &'a [Date],
}

impl Scorer {
    /// Refuses a window that the bars cannot score, and otherwise gives warnings about it. It needs
    /// no picks, so it can come before an agent has cost anything.
    pub fn check(&self, window: &Window<'_>) -> Result<Vec<String>> {
        let (market, days) = (&self.prices.market, self.days(window)?);
        let days = days.start..days.end.min(market.dates().len());
        let mut warnings = market.warnings(days.clone());
        let doubts = [
            self.sessions_without_bars(window),
            self.bars_on_closed_days(days.clone()),
            self.series_that_end(days),
            self.rows_without_bars(window),
        ];
        warnings.extend(doubts.into_iter().flatten());
        Ok(warnings)
    }

    /// The market's days from the first session to the day when the last one's picks are due to
    /// leave, which may lie past the end of the bars.
    pub(crate) fn days(&self, window: &Window<'_>) -> Result<Range<usize>> {
        let in_bars =
            |error: Error| error.in_file(self.settings.bars_path.clone().unwrap_or_default());
        let dates = self.prices.market.dates();
        let mut priced = window.sessions.iter().filter_map(|day| dates.binary_search(day).ok());
        let Some(first) = priced.next() else {
            let (from, to) = (dates[0], dates[dates.len() - 1]);
            let cause =
                format!("the bars run from {from} to {to}, and hold none of the run's sessions");
            return Err(in_bars(Error::new(cause).hint("add bars, or move `start` and `end`")));
        };
        let days = first..priced.next_back().unwrap_or(first) + self.settings.hold_sessions + 1;
        let treatment = self.settings.assumptions.dividend_treatment;
        self.prices.market.check_dividends(treatment, days.clone()).map_err(in_bars)?;
        if let Some(symbol) =
            self.benchmark.filter(|&it| self.prices.entry(it, dates[first]).is_err())
        {
            let (name, day) = (quote(self.prices.name(symbol)), dates[first]);
            let cause = format!("the benchmark {name} has no opening price on {day}");
            return Err(in_bars(Error::new(cause).hint("add its bars for the whole window")));
        }
        Ok(days)
    }

    fn sessions_without_bars(&self, window: &Window<'_>) -> Option<String> {
        let dates = self.prices.market.dates();
        let unpriced = window.sessions.iter().filter(|day| dates.binary_search(day).is_err());
        let ((first, count), all) = (first_and_count(unpriced)?, window.sessions.len());
        Some(format!("{count} of {all} sessions have no bars, the first on {first}"))
    }

    /// One series that trades at weekends would shorten every other symbol's holding period.
    fn bars_on_closed_days(&self, days: Range<usize>) -> Option<String> {
        let closed = self.prices.market.dates()[days].iter().filter(|&&day| !nyse::is_session(day));
        let (first, count) = first_and_count(closed)?;
        Some(format!(
            "days with bars on which the NYSE was closed count towards `hold_sessions`: {count}, the first on {first}"
        ))
    }

    /// A file that was only downloaded earlier than the others looks the same as a delisting.
    fn series_that_end(&self, days: Range<usize>) -> Option<String> {
        let market = &self.prices.market;
        let early = days.start..days.end - 1;
        let ending = (0..market.symbols().len()).filter(|&it| early.contains(&market.last_day(it)));
        let (first, count) = first_and_count(ending)?;
        let (name, day) = (quote(self.prices.name(first)), market.dates()[market.last_day(first)]);
        let effect = match self.settings.delisting_return {
            Some(declared) => format!("a position left in one closes at a return of {declared}"),
            None => "a cell left holding one has no return until `delisting_return` is set".into(),
        };
        Some(format!("series that end during the run: {count}, such as {name} on {day}; {effect}"))
    }

    fn rows_without_bars(&self, window: &Window<'_>) -> Option<String> {
        let has_bars = |row: &&Row| {
            let symbol = self.tickers.symbol(row, row.times.index_date);
            symbol.is_some_and(|symbol| self.prices.find(symbol).is_some())
        };
        let (count, all) = (window.rows.iter().filter(has_bars).count(), window.rows.len());
        (count < all)
            .then(|| format!("only {count} of {all} rows have a symbol with bars to trade"))
    }
}

fn first_and_count<T>(mut items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    Some((items.next()?, 1 + items.count()))
}
