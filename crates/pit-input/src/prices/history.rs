//! One symbol's rows of prices, checked and turned into bars.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::civil::{Date, Time, Weekday, time};
use jiff::tz::Offset;
use pit_base::{Error, Result};

use super::bad_row::BadRow;
use super::record::{Closes, ListedActions, Record};
use super::series::{Bar, BarRange};
use crate::table::{Moment, quote};

const NOON: Time = time(12, 0, 0, 0);

/// One symbol's rows, from one file or more.
#[derive(Default)]
pub(super) struct History {
    pub(super) quotes: Vec<Quote>,
    /// Dividends and splits from the price table's own columns.
    pub(super) listed: ListedActions,
    pub(super) closes: Closes,
    pub(super) lists_splits: bool,
    /// The first day of each security that had the symbol, where the vendor tells them apart.
    pub(super) securities: BTreeMap<String, Date>,
    pub(super) bad_rows: Vec<BadRow>,
}

pub(super) struct Quote {
    pub(super) moment: Moment,
    pub(super) open: Option<f64>,
    pub(super) close: f64,
    /// The adjusted close beside it, or 0.
    pub(super) adjusted: f64,
    pub(super) range: BarRange,
    pub(super) dividend: f64,
    /// Whether open, high and low equal the close; `None` if the table has none of them.
    pub(super) is_flat: Option<bool>,
    /// A thin pointer, since a market has millions of these.
    pub(super) file: Arc<PathBuf>,
    pub(super) line: u32,
}

impl History {
    pub(super) fn join(&mut self, other: Self) {
        if self.quotes.is_empty() {
            self.quotes = other.quotes;
        } else {
            self.quotes.extend(other.quotes);
        }
        self.listed.dividends.extend(other.listed.dividends);
        self.listed.splits.extend(other.listed.splits);
        self.closes.is_adjusted |= other.closes.is_adjusted;
        self.closes.is_yahoo |= other.closes.is_yahoo;
        self.closes.is_yfinance_default |= other.closes.is_yfinance_default;
        self.closes.has_own_close |= other.closes.has_own_close;
        self.closes.conventions.extend(other.closes.conventions);
        self.closes.out_of_range.extend(other.closes.out_of_range);
        self.lists_splits |= other.lists_splits;
        for (security, date) in other.securities {
            self.securities
                .entry(security)
                .and_modify(|first| *first = date.min(*first))
                .or_insert(date);
        }
        self.bad_rows.extend(other.bad_rows);
    }

    /// `sources` are the dividends and splits of other files, of which an earlier one wins.
    pub(super) fn into_record(
        mut self,
        symbol: String,
        mut sources: Vec<ListedActions>,
    ) -> Result<Record> {
        if !self.quotes.is_sorted_by_key(|quote| quote.moment.date) {
            self.quotes.sort_by_key(|quote| quote.moment.date);
        }
        if self.quotes.is_empty() {
            return Err(self.bad_rows.swap_remove(0).error);
        }
        self.check_days(&symbol)?;
        self.quotes.dedup_by_key(|quote| quote.moment.date);
        let (bars, adjusted) = (self.bars(), self.quotes.iter().map(|it| it.adjusted).collect());
        let ranges = self.quotes.iter().map(|it| it.range).collect();
        let Self { mut listed, closes, lists_splits, securities, mut bad_rows, .. } = self;
        // A repeated row of prices repeats its dividend, which needs no warning.
        listed.dividends.sort_by_key(|dividend| dividend.ex_date);
        listed.dividends.dedup();
        sources.push(listed);
        sources.iter_mut().for_each(|source| bad_rows.append(&mut source.bad_rows));
        let first = securities.values().min().copied();
        let handovers = securities.into_values().filter(|date| Some(*date) > first).collect();
        Ok(Record {
            symbol,
            bars,
            ranges,
            adjusted,
            closes,
            sources,
            lists_splits,
            handovers,
            may_be_renamed: false,
            bad_rows,
        })
    }

    fn check_days(&mut self, symbol: &str) -> Result<()> {
        let at = |row: &Quote, cause: String| {
            Error::new(cause).line(row.line.into()).in_file(&*row.file)
        };
        let same_day = |pair: &&[Quote; 2]| pair[0].moment.date == pair[1].moment.date;
        for [a, b] in self.quotes.array_windows().filter(same_day) {
            let (symbol, date) = (quote(symbol), a.moment.date);
            if a.moment.time.zip(b.moment.time).is_some_and(|(a, b)| a != b) {
                let cause = format!("these are intraday bars: {symbol} has several on {date}");
                return Err(at(b, cause).hint("give one bar for each session"));
            }
            let values = |row: &Quote| {
                (row.open, row.close, row.range.volume.to_bits(), row.dividend, row.is_flat)
            };
            if values(a) != values(b) {
                let other = format!("{}, line {}", a.file.display(), a.line);
                let error = at(b, format!("{symbol} has two different rows for {date}"))
                    .hint(format!("keep this one or the one at {other}"));
                self.bad_rows.push(BadRow::new(date, error));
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
        let is_traded = |quote: &Quote| quote.range.volume > 0.0;
        let has_volume = self.quotes.iter().any(is_traded);
        let mut last_close = None;
        let bar = |quote: &Quote| {
            let is_unchanged = last_close.replace(quote.close) == Some(quote.close);
            let halted = has_volume && !is_traded(quote) && quote.is_flat.unwrap_or(is_unchanged);
            Bar { date: quote.moment.date, open: quote.open, close: quote.close, halted }
        };
        self.quotes.iter().map(bar).collect()
    }
}
