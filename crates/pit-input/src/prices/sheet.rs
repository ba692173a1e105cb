//! One price file, read into each symbol's rows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use jiff::civil::{Date, Time};
use pit_base::Result;

use crate::table::{Column, Moment};

use super::actions;
use super::files::tidy_symbol;
use super::history::{History, Quote};
use super::layout::{PriceColumn, PriceTable, SymbolColumns, SymbolSource, date_column};
use super::series::{self, PRICES};

/// The symbols to read, in upper case, or `None` for all.
pub(super) type Wanted<'a> = Option<&'a BTreeSet<String>>;

/// What one price file holds.
#[derive(Default)]
pub(super) struct Sheet {
    /// Of the wanted symbols.
    pub(super) histories: BTreeMap<String, History>,
    /// Of every row.
    pub(super) dates: BTreeSet<Date>,
    pub(super) symbols: BTreeSet<String>,
    pub(super) is_named_by_file: bool,
}

impl Sheet {
    /// Reads a price file. `fallback` is its symbol if nothing in it gives one.
    pub(super) fn read(path: &Path, fallback: &str, wanted: Wanted) -> Result<Self> {
        let layout = PriceTable::read(path)?;
        let date = date_column(&layout.table)?;
        let groups = layout.groups(date)?;
        let mut moments = date.moments()?;
        // Stooq gives the time of day a column of its own.
        if let Some(time) = layout.table.column(&["time"])?.filter(|time| *time != date) {
            add_times(&mut moments, time);
        }
        let dates = moments.iter().flatten().map(|moment| moment.date).collect();
        let mut sheet = Self { dates, ..Self::default() };
        for group in &groups {
            let mut rows: BTreeMap<String, Vec<usize>> = BTreeMap::new();
            let all = 0..layout.table.len();
            match &group.symbol {
                SymbolSource::InHeader(symbol) => _ = rows.insert(symbol.clone(), all.collect()),
                SymbolSource::InColumn(column) => all.for_each(|row| {
                    rows.entry(tidy_symbol(column.text(row))).or_default().push(row);
                }),
                SymbolSource::Unnamed => {
                    sheet.is_named_by_file = true;
                    rows.insert(fallback.to_owned(), all.collect());
                }
            }
            if let (SymbolSource::InColumn(column), Some(rows)) = (&group.symbol, rows.get("")) {
                return Err(column.error(rows[0], "names no symbol"));
            }
            sheet.symbols.extend(rows.keys().cloned());
            rows.retain(|symbol, _| wanted.is_none_or(|wanted| wanted.contains(symbol)));
            if rows.is_empty() {
                continue;
            }
            let cells = ParsedColumns::read(&layout, group, date, &moments)?;
            for (symbol, rows) in rows {
                let history = cells.history(&rows)?;
                if !history.quotes.is_empty() {
                    sheet.histories.insert(symbol, history);
                }
            }
        }
        Ok(sheet)
    }

    pub(super) fn has(&self, symbol: &str) -> bool {
        self.histories.contains_key(symbol)
    }
}

fn add_times(moments: &mut [Option<Moment>], times: Column) {
    for (row, moment) in moments.iter_mut().enumerate() {
        if let Some(moment) = moment {
            let digits = format!("{:0<6}", times.text(row).replace(':', ""));
            moment.time = moment.time.or_else(|| Time::strptime("%H%M%S", digits).ok());
        }
    }
}

/// The parsed columns of one group.
struct ParsedColumns<'a> {
    layout: &'a PriceTable,
    group: &'a SymbolColumns<'a>,
    date: Column<'a>,
    moments: &'a [Option<Moment>],
    numbers: BTreeMap<PriceColumn, Vec<Option<f64>>>,
    pay_dates: Option<Vec<Option<Date>>>,
}

impl<'a> ParsedColumns<'a> {
    fn read(
        layout: &'a PriceTable,
        group: &'a SymbolColumns<'a>,
        date: Column<'a>,
        moments: &'a [Option<Moment>],
    ) -> Result<Self> {
        let (mut numbers, mut pay_dates) = (BTreeMap::new(), None);
        for (&field, column) in &group.columns {
            match field {
                PriceColumn::PayDate => pay_dates = Some(column.dates()?),
                PriceColumn::Split | PriceColumn::YahooSplit => {
                    _ = numbers.insert(field, actions::ratios(&layout.table, *column)?)
                }
                _ => _ = numbers.insert(field, column.numbers()?),
            }
        }
        Ok(Self { layout, group, date, moments, numbers, pay_dates })
    }

    fn has(&self, field: PriceColumn) -> bool {
        self.numbers.contains_key(&field)
    }

    fn number(&self, field: PriceColumn, row: usize) -> Option<f64> {
        self.numbers.get(&field)?[row]
    }

    fn price(&self, field: PriceColumn, row: usize) -> Result<Option<f64>> {
        match self.number(field, row) {
            Some(price) if !PRICES.contains(&price) => Err(self.group.columns[&field]
                .error(row, "is not a positive price from 1e-12 to 1e15")
                .hint("correct it, or leave the cell empty if there was no price")),
            price => Ok(price),
        }
    }

    fn history(&self, rows: &[usize]) -> Result<History> {
        use PriceColumn::*;
        let is_adjusted = !self.has(Close);
        let (open, close) = if is_adjusted { (AdjustedOpen, AdjustedClose) } else { (Open, Close) };
        let is_yahoo = self.layout.is_from_yfinance() || self.has(YahooSplit);
        let mut history = History {
            is_adjusted,
            is_yfinance_default: is_yahoo && !self.has(AdjustedClose),
            is_split_adjusted: is_yahoo || is_adjusted,
            ..History::default()
        };
        let file: Arc<Path> = self.layout.table.path().into();
        for &row in rows {
            let close = self.price(close, row)?;
            let moment = match (self.moments[row], close) {
                (Some(moment), _) => moment,
                (None, None) => continue,
                (None, Some(_)) => return Err(self.date.error(row, "is not a date")),
            };
            if let Some(amount) = self.number(Dividend, row).filter(|amount| *amount != 0.0) {
                let pay_date = self.pay_dates.as_ref().and_then(|dates| dates[row]);
                let dividend = series::Dividend { ex_date: moment.date, pay_date, amount };
                actions::check_dividend(&dividend, self.group.columns[&Dividend], row)?;
                history.listed.dividends.push(dividend);
            }
            if let Some(ratio) = self.number(Split, row).or(self.number(YahooSplit, row)) {
                history.listed.splits.push(series::Split { date: moment.date, ratio });
            }
            let Some(close) = close else { continue };
            history.has_own_close |= self.number(AdjustedClose, row) != Some(close);
            let others = [Open, High, Low].into_iter().filter_map(|field| self.number(field, row));
            let traded = self.number(Close, row);
            history.quotes.push(Quote {
                moment,
                open: self.price(open, row)?,
                close,
                volume: self.number(Volume, row),
                dividend: self.number(Dividend, row).unwrap_or(0.0),
                is_flat: others.map(|price| price == traded.unwrap_or(close)).reduce(|a, b| a && b),
                file: Arc::clone(&file),
                line: self.layout.table.line(row),
            });
        }
        Ok(history)
    }
}
