//! One symbol's rows of prices, checked and turned into bars.

use std::collections::BTreeMap;

use jiff::civil::{Date, Time, Weekday, time};
use jiff::tz::Offset;
use pit_base::Result;

use super::bad_row::BadRow;
use super::quotes::{Quote, Quotes};
use super::record::{Closes, ListedActions, Record};
use crate::table::quote;

const NOON: Time = time(12, 0, 0, 0);

/// One symbol's rows, from one file or more.
#[derive(Default)]
pub(super) struct History {
    pub(super) quotes: Quotes,
    /// Dividends and splits from the price table's own columns.
    pub(super) listed: ListedActions,
    pub(super) closes: Closes,
    pub(super) lists_splits: bool,
    /// The first day of each security that had the symbol, where the vendor tells them apart.
    pub(super) securities: BTreeMap<String, Date>,
    pub(super) bad_rows: Vec<BadRow>,
}

impl History {
    pub(super) fn join(&mut self, other: Self) {
        self.quotes.append(other.quotes);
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
        if self.quotes.is_empty() {
            return Err(self.bad_rows.swap_remove(0).error);
        }
        let is_in_order = self.quotes.bars.dates.is_sorted_by(|a, b| a < b);
        let mut places = if is_in_order { Vec::new() } else { self.quotes.bars.places_by_date() };
        self.check_repeats(&symbol, &places)?;
        if !is_in_order {
            places.dedup_by_key(|place| self.quotes.bars.dates[*place]);
            self.quotes.select(&places);
        }
        self.check_zone()?;
        self.mark_halts();
        let Self { quotes, mut listed, closes, lists_splits, securities, mut bad_rows } = self;
        let Quotes { bars, adjusted, .. } = quotes;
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
            adjusted,
            closes,
            sources,
            lists_splits,
            handovers,
            may_be_renamed: false,
            bad_rows,
        })
    }

    /// Holds the rows of each day against each other. `places` are in order of date.
    fn check_repeats(&mut self, symbol: &str, places: &[usize]) -> Result<()> {
        let (quotes, mut last_refused) = (&self.quotes, None);
        let same_day = |[a, b]: &&[usize; 2]| quotes.bars.dates[*a] == quotes.bars.dates[*b];
        for &[earlier, later] in places.array_windows().filter(same_day) {
            let (a, b) = (quotes.get(earlier), quotes.get(later));
            let date = a.moment.date;
            if a.moment.time.zip(b.moment.time).is_some_and(|(a, b)| a != b) {
                let cause =
                    format!("these are intraday bars: {} has several on {date}", quote(symbol));
                return Err(quotes.error(later, cause).hint("give one bar for each session"));
            }
            let values = |row: &Quote| {
                (row.open, row.close, row.range.volume.to_bits(), row.dividend, row.is_flat)
            };
            if values(&a) != values(&b) && last_refused.replace(date) != Some(date) {
                let other = format!("{}, line {}", quotes.file(earlier).display(), a.line);
                let cause = format!("{} has two different rows for {date}", quote(symbol));
                let error =
                    quotes.error(later, cause).hint(format!("keep this one or the one at {other}"));
                self.bad_rows.push(BadRow::new(date, error));
            }
        }
        Ok(())
    }

    /// East of Greenwich, local midnight falls on the day before in UTC.
    fn check_zone(&self) -> Result<()> {
        let on = |weekday| self.quotes.bars.dates.iter().position(|date| date.weekday() == weekday);
        let is_suspect = self.quotes.has_times_in_utc() && on(Weekday::Friday).is_none();
        let Some(sunday) = is_suspect.then(|| on(Weekday::Sunday)).flatten() else { return Ok(()) };
        let moment = self.quotes.get(sunday).moment;
        if moment.offset == Some(Offset::UTC) && moment.time > Some(NOON) {
            let cause = "these times are in UTC, which puts Monday's bar on Sunday";
            return Err(self
                .quotes
                .error(sunday, cause.into())
                .hint("save the exchange's own dates, with no time"));
        }
        Ok(())
    }

    fn mark_halts(&mut self) {
        let Quotes { bars, is_flat, .. } = &mut self.quotes;
        let (volumes, closes) = (&bars.ranges.volumes, &bars.closes);
        let is_traded = |place: usize| volumes[place] > 0.0;
        if (0..closes.len()).any(is_traded) {
            for place in (0..closes.len()).filter(|place| !is_traded(*place)) {
                let is_unchanged = place > 0 && closes[place - 1] == closes[place];
                bars.halted[place] = is_flat[place].unwrap_or(is_unchanged);
            }
        }
    }
}
