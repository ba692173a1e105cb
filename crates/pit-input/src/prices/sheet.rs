//! One price file, read into each symbol's rows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jiff::civil::{Date, Time, Weekday};
use jiff::tz::Offset;
use pit_base::{Error, Result};

use super::crsp;
use super::files::NamedFile;
use super::history::History;
use super::layout::{PriceTable, SymbolSource, date_column};
use super::rows::ParsedColumns;
use super::rules::Rules;
use crate::frame::FRAME_FILE;
use crate::symbol::caseless;
use crate::table::{Column, Moment, Roles};

/// The symbols to read, as [`caseless`] spells them, or `None` for all.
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
    pub(super) fn read(
        file: &NamedFile,
        roles: &Roles,
        wanted: Wanted,
        rules: Rules,
    ) -> Result<Self> {
        let layout = PriceTable::read(file, roles, rules)?;
        let is_wanted = |symbol: &str| wanted.is_none_or(|it| it.contains(&caseless(symbol)));
        if rules.knows_vendors && crsp::is_crsp(&layout.table) {
            let (dates, mut histories) = crsp::read(&layout.table)?;
            let symbols = histories.keys().cloned().collect();
            histories.retain(|symbol, history| is_wanted(symbol) && !history.quotes.is_empty());
            return Ok(Self { histories, dates, symbols, is_named_by_file: false });
        }
        let date = date_column(&layout.table)?;
        let groups = layout.groups(date)?;
        let mut moments = date.moments()?;
        // Stooq gives the time of day a column of its own.
        if let Some(time) = layout.table.column(&["time"])?.filter(|time| *time != date) {
            add_times(&mut moments, time);
        }
        if layout.table.is_parquet() {
            restore_utc_dates(&mut moments);
        }
        let dates = moments.iter().flatten().map(|moment| moment.date).collect();
        let mut sheet = Self { dates, ..Self::default() };
        for group in &groups {
            let mut rows: BTreeMap<String, Vec<usize>> = BTreeMap::new();
            let all = 0..layout.table.len();
            match &group.symbol {
                SymbolSource::InHeader(symbol) => _ = rows.insert(symbol.clone(), all.collect()),
                SymbolSource::InColumn(column) => rows = rows_by_symbol(*column, all, rules),
                SymbolSource::Unnamed if file.symbol.eq_ignore_ascii_case(FRAME_FILE) => {
                    return Err(Error::new("nothing in this frame names its symbol")
                        .in_file(&file.path)
                        .hint(r#"add a `symbol` column, or give it as {"SPY": frame}"#));
                }
                SymbolSource::Unnamed => {
                    sheet.is_named_by_file = true;
                    rows.insert(file.symbol.clone(), all.collect());
                }
            }
            if let (SymbolSource::InColumn(column), Some(rows)) = (&group.symbol, rows.get("")) {
                return Err(column.error(rows[0], "names no symbol"));
            }
            sheet.symbols.extend(rows.keys().cloned());
            rows.retain(|symbol, _| is_wanted(symbol));
            if rows.is_empty() {
                continue;
            }
            let cells = ParsedColumns::read(&layout, group, date, &moments)?;
            for (symbol, rows) in rows {
                let mut history = cells.history(&rows)?;
                if !history.quotes.is_empty() {
                    sheet.histories.insert(symbol, history);
                } else if !history.bad_rows.is_empty() {
                    // A day's file has one row of a symbol, and the other days may be good.
                    if !file.is_piece {
                        return Err(history.bad_rows.swap_remove(0).error);
                    }
                    sheet.histories.insert(symbol, history);
                }
            }
        }
        Ok(sheet)
    }
}

fn rows_by_symbol(
    column: Column,
    rows: Range<usize>,
    rules: Rules,
) -> BTreeMap<String, Vec<usize>> {
    let mut as_written = BTreeMap::<&str, Vec<usize>>::new();
    rows.for_each(|row| as_written.entry(column.text(row)).or_default().push(row));
    let mut by_symbol = BTreeMap::<String, Vec<usize>>::new();
    for (text, rows) in as_written {
        let all = by_symbol.entry(rules.symbol(text)).or_default();
        all.extend(rows);
        all.sort();
    }
    by_symbol
}

/// Dates that were made midnights in UTC and then moved west put Monday's bar on Sunday evening.
fn restore_utc_dates(moments: &mut [Option<Moment>]) {
    let in_utc = |moment: &Moment| Some(Offset::UTC.to_datetime(moment.instant()?));
    let is_midnight = |moment| in_utc(moment).is_some_and(|it| it.time() == Time::MIN);
    let all = || moments.iter().flatten();
    if all().all(is_midnight) && all().any(|moment| moment.date.weekday() == Weekday::Sunday) {
        for moment in moments.iter_mut().flatten() {
            let date = in_utc(moment).map_or(moment.date, |it| it.date());
            *moment = Moment { date, time: Some(Time::MIN), offset: Some(Offset::UTC) };
        }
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
