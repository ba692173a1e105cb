//! Which column of a price table holds what, and for which symbol.

use std::collections::BTreeMap;

use pit_base::Result;

use crate::table::{Column, Roles, Table, same_name};

use super::basis::PriceBasis;
use super::files::{NamedFile, SYMBOL};
use super::rules::Rules;
use super::vendors;

pub(crate) const DATE: &[&str] =
    &["date", "datetime", "timestamp", "trade_date", "session", "day", "time", "datum"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PriceColumn {
    Open,
    High,
    Low,
    Close,
    AdjustedOpen,
    AdjustedClose,
    Volume,
    Dividend,
    PayDate,
    Split,
    /// Yahoo's column of splits, for which its prices are already adjusted.
    YahooSplit,
}

pub(super) const FIELD_COUNT: usize = 11;

/// Each field's names, of which an earlier one wins over a later.
const FIELDS: [(PriceColumn, &[&str]); FIELD_COUNT] = [
    (PriceColumn::Open, &["open", "open_price", "opening_price", "px_open", "1. open"]),
    (PriceColumn::High, &["high", "high_price", "px_high", "2. high"]),
    (PriceColumn::Low, &["low", "low_price", "px_low", "3. low"]),
    (
        PriceColumn::Close,
        &[
            "close",
            "close/last",
            "close_price",
            "closing_price",
            "4. close",
            "px_last",
            "last",
            "price",
            "nav",
        ],
    ),
    (PriceColumn::AdjustedOpen, &["adj_open", "adjusted_open"]),
    (PriceColumn::AdjustedClose, &["adj_close", "adjusted_close", "5. adjusted close"]),
    (PriceColumn::Volume, &["volume", "vol", "px_volume", "5. volume", "6. volume"]),
    (
        PriceColumn::Dividend,
        &["dividend", "dividends", "div_cash", "dividend_amount", "7. dividend amount"],
    ),
    (PriceColumn::PayDate, &["pay_date", "payment_date"]),
    (
        PriceColumn::Split,
        &[
            "split",
            "splits",
            "split_ratio",
            "split_factor",
            "split_coefficient",
            "8. split coefficient",
        ],
    ),
    (PriceColumn::YahooSplit, &["stock_splits"]),
];

/// The columns that describe one symbol or, in a long table, every symbol.
pub(super) struct SymbolColumns<'a> {
    pub(super) symbol: SymbolSource<'a>,
    pub(super) columns: BTreeMap<PriceColumn, Column<'a>>,
}

/// Where a file names the symbol of some columns.
pub(super) enum SymbolSource<'a> {
    InHeader(String),
    InColumn(Column<'a>),
    Unnamed,
}

/// A price table whose header, of however many rows, has been taken off.
pub(super) struct PriceTable {
    pub(super) table: Table,
    /// Each column's symbol, where a second row of the header gives them, as yfinance's does.
    tickers: Option<Vec<String>>,
    pub(super) convention: Option<PriceBasis>,
    rules: Rules,
}

/// What the first piece of a table shows of its header, and the others must be told.
pub(super) struct Heading {
    tickers: Option<Vec<String>>,
    date_column: usize,
}

/// The names that tell a header from a title above it.
pub(super) fn known_names(roles: &Roles) -> Result<Vec<&str>> {
    let all = || [DATE, SYMBOL].into_iter().chain(FIELDS.map(|it| it.1));
    roles.check(&Vec::from_iter(all().map(|names| names[0])))?;
    Ok(all().flatten().copied().chain(roles.iter().map(|(_, name)| name)).collect())
}

impl PriceTable {
    /// `first` is the heading of the file's first piece, if this is a later one.
    pub(super) fn new(
        mut table: Table,
        file: &NamedFile,
        roles: &Roles,
        rules: Rules,
        first: Option<&Heading>,
    ) -> Result<Self> {
        roles.rename_in(&mut table)?;
        let by_header = if rules.knows_vendors { vendors::recognise(&mut table)? } else { None };
        if let Some(date) = &file.date
            && table.column(DATE)?.is_none()
        {
            table = table.with_column("date", date)?;
        }
        let tickers = first.map_or_else(|| take_tickers(&mut table), |it| it.tickers.clone());
        Ok(Self { table, tickers, convention: by_header.or(file.convention), rules })
    }

    pub(super) fn dates_and_heading(
        &self,
        first: Option<&Heading>,
    ) -> Result<(Column<'_>, Heading)> {
        let known = first.and_then(|first| self.table.columns().nth(first.date_column));
        let dates = known.map_or_else(|| date_column(&self.table), Ok)?;
        let date_column = self.table.columns().take_while(|column| *column != dates).count();
        Ok((dates, Heading { tickers: self.tickers.clone(), date_column }))
    }

    pub(super) fn is_from_yfinance(&self) -> bool {
        self.tickers.is_some()
    }

    pub(super) fn groups(&self, date: Column) -> Result<Vec<SymbolColumns<'_>>> {
        let columns = || self.table.columns().enumerate().filter(|(_, column)| *column != date);
        let plain = || columns().map(|(_, column)| (column.name(), column));
        let has = |field| plain().any(|(name, _)| field_of(name).is_some_and(|f| f.0 == field));
        let has_close = has(PriceColumn::Close) || has(PriceColumn::AdjustedClose);
        if has_close && self.tickers.is_none() {
            let symbol =
                self.table.column(SYMBOL)?.map_or(SymbolSource::Unnamed, SymbolSource::InColumn);
            return Ok(vec![SymbolColumns { symbol, columns: self.by_field(plain())? }]);
        }
        if !has_close && (has(PriceColumn::Volume) || self.table.column(SYMBOL)?.is_some()) {
            self.table.require(&["close"])?;
        }
        let is_compound = plain().any(|(name, _)| split_name(name).is_some());
        let mut named: BTreeMap<String, Vec<(&str, Column)>> = BTreeMap::new();
        for (index, column) in columns().filter(|(_, column)| !column.name().is_empty()) {
            let (symbol, field) = match (&self.tickers, split_name(column.name())) {
                (Some(tickers), _) if has_close => (tickers[index].as_str(), column.name()),
                (_, Some(parts)) => parts,
                _ if is_compound => continue,
                _ => (column.name(), "close"),
            };
            column.check_name(symbol)?;
            named.entry(self.rules.symbol(symbol)).or_default().push((field, column));
        }
        let group = |(symbol, columns): (String, Vec<_>)| {
            Ok(SymbolColumns {
                symbol: SymbolSource::InHeader(symbol),
                columns: self.by_field(columns)?,
            })
        };
        named.into_iter().map(group).collect()
    }

    fn by_field<'a>(
        &self,
        columns: impl IntoIterator<Item = (&'a str, Column<'a>)>,
    ) -> Result<BTreeMap<PriceColumn, Column<'a>>> {
        let mut ranked = BTreeMap::new();
        for (name, column) in columns {
            if let Some(rank) = field_of(name)
                && ranked.insert(rank, column).is_some()
            {
                return Err(self.table.repeated_column(column.name()));
            }
        }
        let mut fields = BTreeMap::new();
        for ((field, _), column) in ranked {
            fields.entry(field).or_insert(column);
        }
        Ok(fields)
    }
}

/// Each column's symbol, if the header has a row of them. Any rest of the header is dropped.
fn take_tickers(table: &mut Table) -> Option<Vec<String>> {
    let is_label = |text: &str, names: &[&str]| names.iter().any(|name| same_name(text, name));
    let row = |cell: &dyn Fn(Column) -> String| table.columns().map(cell).collect::<Vec<_>>();
    let is_tickers = |row: &[String]| {
        row.len() > 1
            && (row[0].is_empty() || is_label(&row[0], SYMBOL))
            && row[1..].iter().all(|cell| !cell.is_empty() && !cell.contains(' '))
            && row[1..].iter().all(|cell| cell.chars().any(char::is_alphabetic))
    };
    let below = (!table.is_empty()).then(|| row(&|column| column.text(0).to_owned()));
    let below = below.filter(|row| is_tickers(row));
    let above = Some(row(&|column| column.above().to_owned())).filter(|row| is_tickers(row));
    table.drop_first_rows(below.is_some().into());
    // pandas gives the name of the index a row of its own.
    let first_cell = table.columns().next().filter(|_| !table.is_empty()).map(|c| c.text(0));
    table.drop_first_rows(first_cell.is_some_and(|cell| is_label(cell, DATE)).into());
    below.or(above)
}

/// The column of dates. One with no usual name is the index that pandas wrote.
pub(crate) fn date_column(table: &Table) -> Result<Column<'_>> {
    let index = ["", "index", "unnamed: 0", "__index_level_0__"];
    let is_index = |column: &Column| index.iter().any(|name| same_name(column.name(), name));
    let holds_dates = |column: &Column| !table.is_empty() && column.text(0).len() >= 8;
    let first = table.columns().next().filter(holds_dates);
    match table.column(DATE)?.or(table.columns().find(is_index)).or(first) {
        Some(column) => Ok(column),
        None => table.require(DATE),
    }
}

/// The field that a name stands for, and the name's place among that field's names.
fn field_of(name: &str) -> Option<(PriceColumn, usize)> {
    FIELDS.iter().find_map(|(field, names)| {
        Some((*field, names.iter().position(|known| same_name(name, known))?))
    })
}

/// The symbol and field of a name such as `SPY_Close`, `Close SPY` or `('Close', 'SPY')`.
fn split_name(name: &str) -> Option<(&str, &str)> {
    let cuts = name.match_indices(['_', ' ', '.', ',']).take(8).map(|(at, _)| name.split_at(at));
    let pairs = cuts.flat_map(|(left, right)| [(left, &right[1..]), (&right[1..], left)]);
    let pairs =
        pairs.map(|(symbol, field)| (symbol.trim_matches([' ', '(', ')', '\'', ',']), field));
    // The longest field wins, so that `SPY Adj Close` is not the close of `SPY Adj`.
    pairs
        .filter(|(symbol, field)| !symbol.is_empty() && field_of(field).is_some())
        .min_by_key(|(symbol, _)| symbol.len())
}
