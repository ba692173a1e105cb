//! From what the files say of a symbol to a series in which everything counts once.

use jiff::civil::Date;
use pit_base::Result;
use rayon::prelude::*;

use super::bad_row::BadRow;
use super::basis::{DividendBasis, PriceBasis};
use super::doubt::PriceDoubt;
use super::extent::{Extent, Surplus};
use super::files::PriceFiles;
use super::price_data::PriceData;
use super::record::{ListedActions, Record};
use super::rules::Rules;
use super::series::{Dividend, Series, is_whole_cents};
use super::splits::{self, Splits};
use super::{dividend_basis, dividends, gather, within};
use crate::table::Quoted;

/// Reads every symbol, or only `symbols`. Each of those must be there, and faults in the others
/// do not matter.
pub fn read(files: &PriceFiles, symbols: Option<&[&str]>) -> Result<PriceData> {
    let (records, sessions) = gather::records(files, symbols, Rules::CURRENT)?;
    Ok(reconcile(records, sessions, files.basis))
}

/// Reads what the files held when they had this extent, and counts the rest in `surplus`. Faults in
/// the rest do not matter. It is a failed check if they lack a symbol or the last day.
pub fn read_within(
    files: &PriceFiles,
    extent: &Extent,
    surplus: &mut Surplus,
) -> Result<PriceData> {
    let (records, sessions) = within::records(files, extent, surplus)?;
    let mut data = reconcile(records, sessions, files.basis);
    // An action outside the bars may have no effect, and another layout may then lack it.
    for (symbol, found) in &mut data.extent.symbols {
        found.actions = extent.symbols.get(symbol).map_or(found.actions, |it| it.actions);
    }
    Ok(data)
}

fn reconcile(records: Vec<Record>, sessions: Vec<Date>, declared: Option<PriceBasis>) -> PriceData {
    let has_bar = |day: &Date| records.iter().any(|it| it.bars.dates.binary_search(day).is_ok());
    let extent = Extent {
        symbols: records.iter().map(|it| (it.symbol.clone(), it.extent())).collect(),
        days_without_bars: sessions.iter().copied().filter(|day| !has_bar(day)).collect(),
    };
    let mut data = PriceData { sessions, extent, ..PriceData::default() };
    let judged = records.into_par_iter().map(|record| {
        let mut doubts = Vec::new();
        (into_series(record, declared, &mut doubts), doubts)
    });
    for ((series, bad_rows), doubts) in judged.collect::<Vec<_>>() {
        data.doubts.extend(doubts);
        data.bad_rows.extend(bad_rows.into_iter().map(|row| (series.symbol.clone(), row)));
        data.series.push(series);
    }
    data
}

fn into_series(
    record: Record,
    declared: Option<PriceBasis>,
    doubts: &mut Vec<PriceDoubt>,
) -> (Series, Vec<BadRow>) {
    let symbol = || Quoted(record.symbol.clone());
    let no_dividends = ListedActions::default();
    let source = dividends::source(&record).unwrap_or(&no_dividends);
    let mut dividends = dividends::once_each(&record.symbol, &source.dividends, doubts);
    doubts.extend(dividends::missing_from(source, &record));
    let mut splits = splits::judge(&record, &dividends, declared);
    doubts.append(&mut splits.doubts);

    if let Some(differing) = last_difference(source) {
        if splits.is_raw != Some(true) {
            dividends =
                dividends::once_each(&record.symbol, &source.adjusted_dividends, &mut Vec::new());
        }
        let is_settled =
            splits.is_raw.is_some() && (splits.is_raw == Some(true) || splits.applied.is_empty());
        if !is_settled {
            doubts.push(PriceDoubt::AdjustedDividendsTaken {
                symbol: symbol(),
                date: differing.ex_date,
            });
        }
    } else {
        doubts.extend(dividend_basis::restate(&mut dividends, source.basis, &record, &splits));
        let is_one_basis = matches!(
            (source.basis, splits.is_raw),
            (DividendBasis::OfPrices, _)
                | (DividendBasis::Declared, Some(true))
                | (DividendBasis::SplitAdjusted, Some(false))
        );
        if record.may_be_renamed
            && !is_one_basis
            && !dividend_basis::match_adjusted_close(&dividends, &record)
        {
            doubts.push(PriceDoubt::SplitUnderLaterSymbol { symbol: symbol() });
        }
    }
    let is_declared_amounts =
        source.basis == DividendBasis::Declared && source.adjusted_dividends.is_empty();
    match splits.is_raw {
        _ if record.lists_splits => {}
        Some(true) => doubts.push(PriceDoubt::RawPricesWithoutSplits { symbol: symbol() }),
        _ if is_declared_amounts => {
            doubts.push(PriceDoubt::DeclaredDividendsWithoutSplits { symbol: symbol() })
        }
        _ => {}
    }
    doubts.extend(
        record.handovers.iter().map(|&date| PriceDoubt::SymbolReused { symbol: symbol(), date }),
    );
    let out_of_range = record.closes.out_of_range.iter();
    doubts.extend(out_of_range.map(|&date| PriceDoubt::CloseOutOfRange { symbol: symbol(), date }));
    doubts.extend(place_outer_splits(&record, &mut splits));

    let by_layout = record.includes_dividends(&dividends);
    if declared.is_some_and(|it| it != PriceBasis::Adjusted) && by_layout {
        doubts.push(PriceDoubt::ClosesMayBeAdjusted { symbol: symbol() });
    }
    let dividend_adjusted = declared.map_or(by_layout, |basis| basis == PriceBasis::Adjusted);
    let knows_splits = record.lists_splits || splits.is_raw == Some(true);
    let earlier_splits = splits::earlier(&record, &splits);
    let Record { symbol, bars, mut bad_rows, .. } = record;
    bad_rows.append(&mut splits.bad_rows);
    let (splits, splits_in_prices) = (splits.applied, knows_splits.then_some(splits.in_prices));
    let series = Series {
        symbol,
        bars,
        dividends,
        splits,
        splits_in_prices,
        earlier_splits,
        dividend_adjusted,
    };
    (series, bad_rows)
}

/// The last dividend that a table gives differently as declared and as adjusted.
fn last_difference(source: &ListedActions) -> Option<&Dividend> {
    let pairs = source.dividends.iter().zip(&source.adjusted_dividends);
    let differing =
        pairs.filter(|(declared, adjusted)| (declared.amount / adjusted.amount - 1.0).abs() > 1e-3);
    differing.map(|pair| pair.0).max_by_key(|dividend| dividend.ex_date)
}

/// No move of this series shows a split on its first bar or after its last, so those go by its basis.
/// The first matters to a holder under a former symbol, and the others to the level of the prices.
fn place_outer_splits(record: &Record, splits: &mut Splits) -> Option<PriceDoubt> {
    let date = record.bars.first_date();
    let first = record.listed_splits().into_iter().find(|split| split.date == date);
    let looks_raw = || record.bars.closes.iter().rev().take(10).all(|close| is_whole_cents(*close));
    let is_raw = splits.is_raw.unwrap_or_else(looks_raw);
    let placed = if is_raw { &mut splits.applied } else { &mut splits.in_prices };
    placed.splice(..0, first.filter(|_| splits.is_raw.is_some()));
    placed.append(&mut splits.later);
    (first.is_some() && splits.is_raw.is_none())
        .then(|| PriceDoubt::SplitOnFirstBar { symbol: Quoted(record.symbol.clone()), date })
}
