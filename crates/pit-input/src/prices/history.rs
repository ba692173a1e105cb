//! One symbol's rows of prices, checked and turned into a series.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::{Time, Weekday, time};
use jiff::tz::Offset;
use pit_base::{Error, Result};

use crate::table::{Moment, quote};

use super::actions::{self, ListedActions};
use super::doubt::PriceDoubt;
use super::series::{Bar, Dividend, Series, Split, is_whole_cents};

const NOON: Time = time(12, 0, 0, 0);

/// One symbol's rows, from one file or more.
#[derive(Default)]
pub(super) struct History {
    pub(super) quotes: Vec<Quote>,
    /// Dividends and splits from the price table's own columns.
    pub(super) listed: ListedActions,
    /// The only close is one that calls itself adjusted.
    pub(super) is_adjusted: bool,
    /// yfinance adjusts `Close` unless it also writes `Adj Close`.
    pub(super) is_yfinance_default: bool,
    /// Some `Close` has no `Adj Close` beside it, or differs from it.
    pub(super) has_own_close: bool,
    pub(super) is_split_adjusted: bool,
}

pub(super) struct Quote {
    pub(super) moment: Moment,
    pub(super) open: Option<f64>,
    pub(super) close: f64,
    pub(super) volume: Option<f64>,
    pub(super) dividend: f64,
    /// Whether open, high and low equal the close; `None` if the table has none of them.
    pub(super) is_flat: Option<bool>,
    pub(super) file: Arc<Path>,
    pub(super) line: u64,
}

impl History {
    pub(super) fn join(&mut self, other: Self) {
        self.quotes.extend(other.quotes);
        self.listed.dividends.extend(other.listed.dividends);
        self.listed.splits.extend(other.listed.splits);
        self.is_adjusted |= other.is_adjusted;
        self.is_yfinance_default |= other.is_yfinance_default;
        self.has_own_close |= other.has_own_close;
        self.is_split_adjusted |= other.is_split_adjusted;
    }

    /// `sources` are the dividends and splits of other files, of which an earlier one wins.
    pub(super) fn into_series(
        mut self,
        symbol: String,
        mut sources: Vec<ListedActions>,
        doubts: &mut Vec<PriceDoubt>,
    ) -> Result<Series> {
        self.quotes.sort_by_key(|quote| quote.moment.date);
        self.check_days(&symbol)?;
        self.quotes.dedup_by_key(|quote| quote.moment.date);
        let bars = self.bars();
        let mut own = std::mem::take(&mut self.listed);
        // A repeated row of prices repeats its dividend, which needs no warning.
        own.dividends.sort_by_key(|dividend| dividend.ex_date);
        own.dividends.dedup();
        sources.push(own);
        let splits: Vec<Split> = sources.iter().flat_map(|source| source.splits.clone()).collect();
        let dividends = sources.into_iter().map(|source| source.dividends);
        let dividends = actions::choose_dividends(&symbol, dividends, doubts);
        let splits =
            actions::splits_to_apply(&symbol, splits, &bars, self.is_split_adjusted, doubts)?;
        let dividend_adjusted = self.is_adjusted || self.seems_adjusted(&bars, &dividends);
        Ok(Series { symbol, bars, dividends, splits, dividend_adjusted })
    }

    fn check_days(&self, symbol: &str) -> Result<()> {
        let at = |row: &Quote, cause: String| Error::new(cause).line(row.line).in_file(&row.file);
        let same_day = |pair: &&[Quote; 2]| pair[0].moment.date == pair[1].moment.date;
        for [a, b] in self.quotes.array_windows().filter(same_day) {
            let (symbol, date) = (quote(symbol), a.moment.date);
            if a.moment.time.zip(b.moment.time).is_some_and(|(a, b)| a != b) {
                return Err(at(
                    b,
                    format!("these are intraday bars: {symbol} has several on {date}"),
                )
                .hint("give one bar for each session"));
            }
            let values = |row: &Quote| (row.open, row.close, row.volume, row.dividend, row.is_flat);
            if values(a) != values(b) {
                let other = format!("{}, line {}", a.file.display(), a.line);
                return Err(at(b, format!("{symbol} has two different rows for {date}"))
                    .hint(format!("keep this one or the one at {other}")));
            }
        }
        // East of Greenwich, local midnight falls on the day before in UTC.
        let on = |weekday| self.quotes.iter().find(|row| row.moment.date.weekday() == weekday);
        match on(Weekday::Sunday).filter(|_| on(Weekday::Friday).is_none()) {
            Some(row) if row.moment.offset == Some(Offset::UTC) && row.moment.time > Some(NOON) => {
                Err(at(row, "these times are in UTC, which puts Monday's bar on Sunday".into())
                    .hint("save the exchange's own dates, with no time"))
            }
            _ => Ok(()),
        }
    }

    fn bars(&self) -> Vec<Bar> {
        let is_traded = |quote: &Quote| quote.volume.is_some_and(|volume| volume > 0.0);
        let has_volume = self.quotes.iter().any(is_traded);
        let mut last_close = None;
        let bar = |quote: &Quote| {
            let is_unchanged = last_close.replace(quote.close) == Some(quote.close);
            let halted = has_volume && !is_traded(quote) && quote.is_flat.unwrap_or(is_unchanged);
            Bar { date: quote.moment.date, open: quote.open, close: quote.close, halted }
        };
        self.quotes.iter().map(bar).collect()
    }

    /// Whether the layout suggests adjusted closes, and the closes do not show otherwise by being
    /// whole cents where an adjustment would have scaled them.
    fn seems_adjusted(&self, bars: &[Bar], dividends: &[Dividend]) -> bool {
        let before = |dividend: &Dividend| bars.partition_point(|bar| bar.date < dividend.ex_date);
        let scaled = dividends.iter().map(before).filter(|count| (1..bars.len()).contains(count));
        let (is_suspect, sample) = match scaled.max() {
            Some(count) => (!self.has_own_close, &bars[count.saturating_sub(10)..count]),
            None => (false, bars),
        };
        (is_suspect || self.is_yfinance_default)
            && !sample.iter().all(|bar| is_whole_cents(bar.close))
    }
}
