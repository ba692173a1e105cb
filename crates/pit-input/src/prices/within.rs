//! Price files, read as they were before symbols or days were added to them.
//!
//! Rows are cut before anything is judged, since one later row can change the verdict on an earlier
//! split, the basis of a dividend, or whether a series has ended.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_base::{Error, Result};

use super::extent::{DateRange, Extent, Surplus, SymbolExtent};
use super::files::{Holds, NamedFile, PriceFiles};
use super::gather::{self, Listing};
use super::history::History;
use super::names::Names;
use super::record::{ListedActions, Record};
use super::rules::Rules;
use super::sheet::Sheet;
use crate::symbol::caseless;
use crate::table::quote_some;

/// Like [`gather::records`]. It is a failed check if the files lack a symbol or the last day.
pub(super) fn records(
    files: &PriceFiles,
    extent: &Extent,
    surplus: &mut Surplus,
) -> Result<(Vec<Record>, Vec<Date>)> {
    let wanted = extent.symbols.keys().map(|symbol| caseless(symbol)).collect();
    let Listing { prices, mut beside } = Listing::of(files, Rules::CURRENT)?;
    // Any file may be a long table, so no name rules one out.
    let read = Sheet::read_each(&Vec::from_iter(&prices), |file| read_sheet(file, files, &wanted));
    let (mut sheets, mut first_fault) = (Vec::new(), None);
    for (file, sheet) in prices.iter().zip(read) {
        match sheet {
            Ok(sheet) => sheets.push(sheet),
            Err(fault) if file.path == files.prices || wanted.contains(&caseless(&file.symbol)) => {
                return Err(fault);
            }
            Err(fault) => {
                surplus.unreadable_files += 1;
                first_fault.get_or_insert(fault);
            }
        }
    }

    let spellings = sheets.iter().flat_map(|sheet| &sheet.symbols).cloned().collect();
    let names = Names::new(&spellings, Rules::CURRENT);
    let by_name = extent.symbols.iter().filter_map(|(symbol, it)| Some((names.find(symbol)?, *it)));
    let by_name: BTreeMap<_, _> = by_name.collect();
    let mut found = BTreeSet::new();
    for sheet in &mut sheets {
        sheet.histories.retain(|spelling, history| {
            let name = names.find(spelling).unwrap_or_default();
            match by_name.get(&name) {
                Some(own) => cut_history(history, *own, surplus),
                None => _ = surplus.symbols.insert(name.clone()),
            }
            let is_kept = by_name.contains_key(&name) && !history.quotes.is_empty();
            found.extend(is_kept.then_some(name));
            is_kept
        });
    }
    let is_missing = |symbol: &&String| names.find(symbol).is_none_or(|it| !found.contains(&it));
    let missing: Vec<_> = extent.symbols.keys().filter(is_missing).collect();
    if !missing.is_empty() {
        let fault = first_fault.map(|it| format!(", and this file cannot be read: {it}"));
        let (symbols, fault) = (quote_some(missing), fault.unwrap_or_default());
        return Err(Error::failed_check(format!("the run's bars of {symbols} are missing{fault}")));
    }

    // Whose a table of dividends is can depend on how many files of prices lie beside it.
    let histories = sheets.iter().flat_map(|sheet| sheet.histories.values());
    let used: BTreeSet<_> =
        histories.flat_map(|it| it.quotes.files()).map(|it| it.as_os_str()).collect();
    beside.retain(|file| file.holds != Holds::Prices || used.contains(file.path.as_os_str()));
    let (mut records, mut sessions) =
        gather::of_sheets(files, sheets, &beside, None, Rules::CURRENT)?;
    for record in &mut records {
        let days = by_name[&record.symbol].actions;
        let cut: Vec<_> = record.sources.iter_mut().map(|it| cut_actions(it, days)).collect();
        // The last source is the price table, whose rows have been counted as bars.
        surplus.actions += cut.iter().rev().skip(1).sum::<usize>();
        record.bad_rows.retain(|row| days.contains(row.date));
    }
    sessions.retain(|day| extent.days_without_bars.contains(day));
    check_last_day(&records, extent).map(|()| (records, sessions))
}

/// A sheet with an empty history for each symbol that has prices and is not wanted.
fn read_sheet(file: &NamedFile, files: &PriceFiles, wanted: &BTreeSet<String>) -> Result<Sheet> {
    let read = |wanted| Sheet::read(file, &files.columns, wanted, Rules::CURRENT);
    let (mut sheet, priced): (_, Vec<_>) = match read(None) {
        Ok(sheet) => {
            let priced = sheet.histories.keys().cloned().collect();
            (sheet, priced)
        }
        // The fault may be in the rows of another symbol.
        Err(_) => read(Some(wanted)).map(|sheet| {
            let named = sheet.symbols.iter().cloned().collect();
            (sheet, named)
        })?,
    };
    let others = priced.into_iter().filter(|symbol| !wanted.contains(&caseless(symbol)));
    sheet.histories.extend(others.map(|symbol| (symbol, History::default())));
    Ok(sheet)
}

/// Its dividends and splits are cut later, with those of the other tables.
fn cut_history(
    history: &mut History,
    SymbolExtent { bars, .. }: SymbolExtent,
    surplus: &mut Surplus,
) {
    let History { quotes, closes, securities, bad_rows, .. } = history;
    let dates = &quotes.bars.dates;
    if !dates.iter().all(|date| bars.contains(*date)) {
        surplus.earlier_bars += dates.iter().filter(|date| **date < bars.first).count();
        surplus.later_bars += dates.iter().filter(|date| **date > bars.last).count();
        quotes.select(&Vec::from_iter((0..dates.len()).filter(|it| bars.contains(dates[*it]))));
        let mut rest = (0..quotes.len()).map(|place| quotes.get(place));
        closes.has_own_close &= rest.any(|quote| quote.adjusted != quote.close);
    }
    closes.out_of_range.retain(|date| bars.contains(*date));
    securities.retain(|_, first| *first <= bars.last);
    bad_rows.retain(|row| bars.contains(row.date));
}

/// Gives the count of those that it cuts.
fn cut_actions(listed: &mut ListedActions, days: DateRange) -> usize {
    let count = listed.dates().count();
    listed.dividends.retain(|it| days.contains(it.ex_date));
    listed.adjusted_dividends.retain(|it| days.contains(it.ex_date));
    listed.splits.retain(|it| days.contains(it.date));
    count - listed.dates().count()
}

/// An older copy of the files is the likeliest mismatch, and a digest would not explain it.
fn check_last_day(records: &[Record], extent: &Extent) -> Result<()> {
    let last = records.iter().map(|record| record.bars.last_date()).max();
    match last.zip(extent.days()).filter(|(last, days)| *last < days.last) {
        None => Ok(()),
        Some((last, days)) => Err(Error::failed_check(format!(
            "the run's bars go on to {}, and these end on {last}",
            days.last
        ))),
    }
}
