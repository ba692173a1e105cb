//! Price files as version 0.1.0 read them, mistakes included. That reading identifies the files of
//! an old receipt, and must never change or give a figure.

use std::collections::{BTreeMap, BTreeSet};

use pit_base::Result;

use super::files::PriceFiles;
use super::price_data::PriceData;
use super::record::Record;
use super::rules::Rules;
use super::series::{Series, Split};
use super::{dividends, gather, reconcile};
use crate::table::Decoding;

const RULES: Rules = Rules {
    decoding: Decoding { refuses_bad_text: false, keeps_zones: false },
    knows_vendors: false,
    tidy: capitals,
    plain: capitals,
};

/// A way in which prices are no longer read as version 0.1.0 read them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum PriceCorrection {
    /// Text that is not UTF-8 is refused.
    TextEncoding,
    /// A Parquet file's times are in the zone that it stores.
    ParquetZone,
    /// A vendor's own names for columns and files are understood.
    VendorLayout,
    /// Case can tell symbols apart, and punctuation cannot.
    SymbolSpelling,
    /// A split is judged by more than one day's move.
    SplitBasis,
    /// Dividends are restated for the share that the closes price.
    DividendBasis,
    /// A second copy of a dividend that lacks its pay date is not paid.
    RepeatedDividend,
}

/// Every symbol's series, for any files that 0.1.0 accepted.
pub fn read(files: &PriceFiles) -> Result<PriceData> {
    read_with(files, RULES)
}

/// How today's reading of `files` differs from that of 0.1.0, with each symbol that it touches,
/// or `None` for all. It is empty if 0.1.0 could not read them.
pub fn corrections(files: &PriceFiles) -> Vec<(PriceCorrection, Option<String>)> {
    use PriceCorrection::*;
    let Ok(mut before) = read(files) else { return Vec::new() };
    let today = Rules::CURRENT;
    let steps = [
        (
            TextEncoding,
            Rules { decoding: Decoding { keeps_zones: false, ..today.decoding }, ..RULES },
        ),
        (ParquetZone, Rules { decoding: today.decoding, ..RULES }),
        (VendorLayout, Rules { tidy: RULES.tidy, plain: RULES.plain, ..today }),
        (SymbolSpelling, today),
    ];
    let mut found = BTreeSet::new();
    // Taking one correction at a time costs four readings, so first see whether any matters.
    if read_with(files, today).map_or(true, |after| !changes(&before, &after).is_empty()) {
        for (correction, rules) in steps {
            let Ok(after) = read_with(files, rules) else {
                return found.into_iter().chain([(correction, None)]).collect();
            };
            found.extend(changes(&before, &after).into_iter().map(|symbol| (correction, symbol)));
            before = after;
        }
    }
    let after = reconcile::read(files, None).unwrap_or_default();
    let of_splits = after.bad_rows.iter().filter(|row| !before.bad_rows.contains(row));
    let refused: BTreeSet<_> = of_splits.map(|(symbol, _)| symbol).collect();
    for (old, new) in before.series.iter().zip(&after.series) {
        let is_repeated = old.dividends.len() != new.dividends.len();
        let is_restated = new.dividends.iter().any(|dividend| !old.dividends.contains(dividend));
        let within_bars = new.bars.first_date()..=new.bars.last_date();
        let is_applied =
            |it: &&Split| it.date > *within_bars.start() && it.date <= *within_bars.end();
        let differences = [
            (
                SplitBasis,
                old.splits.iter().ne(new.splits.iter().filter(is_applied))
                    || refused.contains(&new.symbol),
            ),
            (DividendBasis, is_restated || old.dividend_adjusted != new.dividend_adjusted),
            (RepeatedDividend, is_repeated),
        ];
        let made = differences.into_iter().filter(|(_, differs)| *differs);
        found.extend(made.map(|(correction, _)| (correction, Some(new.symbol.clone()))));
    }
    found.into_iter().collect()
}

/// The symbols that differ, or `None` if the calendar does, since that moves every holding.
fn changes(before: &PriceData, after: &PriceData) -> BTreeSet<Option<String>> {
    fn by_symbol(data: &PriceData) -> BTreeMap<&String, (&Series, bool)> {
        let refused: BTreeSet<_> = data.bad_rows.iter().map(|(symbol, _)| symbol).collect();
        data.series.iter().map(|it| (&it.symbol, (it, refused.contains(&it.symbol)))).collect()
    }
    if before.series == after.series
        && before.sessions == after.sessions
        && before.bad_rows == after.bad_rows
    {
        return BTreeSet::new();
    }
    if before.calendar() != after.calendar() {
        return BTreeSet::from([None]);
    }
    let (before, after) = (by_symbol(before), by_symbol(after));
    let changed = before.keys().chain(after.keys()).filter(|it| before.get(*it) != after.get(*it));
    changed.map(|symbol| Some((*symbol).clone())).collect()
}

fn capitals(symbol: &str) -> String {
    symbol.trim().to_uppercase()
}

fn read_with(files: &PriceFiles, rules: Rules) -> Result<PriceData> {
    let (records, sessions) = gather::records(files, None, rules)?;
    let mut data = PriceData { sessions, ..PriceData::default() };
    for record in records {
        let listed = dividends::source(&record).map_or(&[][..], |source| &source.dividends);
        let mut dividends = dividends::in_order(listed);
        dividends.dedup();
        let dividend_adjusted = record.includes_dividends(&dividends);
        let splits = splits_by_move_alone(&record);
        let Record { symbol, mut bars, bad_rows, .. } = record;
        bars.drop_ranges();
        data.bad_rows.extend(bad_rows.into_iter().map(|row| (symbol.clone(), row)));
        let rest = Series::default();
        data.series.push(Series { symbol, bars, dividends, splits, dividend_adjusted, ..rest });
    }
    Ok(data)
}

fn splits_by_move_alone(record: &Record) -> Vec<Split> {
    let is_applied = |&Split { date, ratio }: &Split| {
        let (before, after) = record.bars.closes.split_at(record.day_of(date));
        let Some((before, after)) = before.last().zip(after.first()) else { return false };
        if ratio.max(1.0 / ratio) >= 1.2 {
            libm::log(before / after) / libm::log(ratio) > 0.5
        } else {
            !record.closes.is_yahoo && !record.closes.is_adjusted
        }
    };
    record.listed_splits().into_iter().filter(is_applied).collect()
}
