//! From a file or a folder to a record of each symbol.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_base::{Error, Result, all_or_first_error, atomic, did_you_mean};
use pit_calendar::nyse;
use rayon::prelude::*;

use super::actions::ActionTables;
use super::date_set::DateSet;
use super::files::{Holds, NamedFile, PriceFiles, tables_in, tables_under};
use super::history::History;
use super::names::Names;
use super::record::Record;
use super::rules::Rules;
use super::sheet::{Sheet, Wanted};
use crate::symbol::caseless;
use crate::table::quote;

/// The records in order of symbol, and the NYSE sessions that have a row in the files.
pub(super) fn records(
    files: &PriceFiles,
    symbols: Option<&[&str]>,
    rules: Rules,
) -> Result<(Vec<Record>, Vec<Date>)> {
    let wanted = symbols.map(|all| all.iter().map(|symbol| caseless(symbol)).collect());
    let Listing { prices, beside } = Listing::of(files, rules)?;
    let sheets = match &prices[..] {
        [file] if file.path == files.prices => {
            vec![Sheet::read(file, &files.columns, wanted.as_ref(), rules)?]
        }
        _ => read_folder(files, &prices, wanted.as_ref(), rules)?,
    };
    of_sheets(files, sheets, &beside, symbols, rules)
}

/// The same, from the sheets of prices and the files beside them.
pub(super) fn of_sheets(
    files: &PriceFiles,
    sheets: Vec<Sheet>,
    beside: &[NamedFile],
    symbols: Option<&[&str]>,
    rules: Rules,
) -> Result<(Vec<Record>, Vec<Date>)> {
    let spellings = sheets.iter().flat_map(|sheet| &sheet.symbols).cloned().collect();
    let names = Names::new(&spellings, rules);
    let (histories, sessions) =
        join(sheets, symbols, &names, &spellings).map_err(|e| e.in_file(&files.prices))?;
    let symbols = histories.keys().cloned().collect();
    let mut actions = ActionTables::read(files, beside, &symbols, &names, rules)?;
    let with_actions = histories.into_iter().map(|(symbol, mut history)| {
        history.lists_splits |= actions.lists_splits(&symbol);
        (actions.take(&symbol), symbol, history)
    });
    let records = Vec::from_iter(with_actions).into_par_iter().map(|(listed, symbol, history)| {
        let record = history.into_record(symbol, listed)?;
        let may_be_renamed = actions.last_newcomer > Some(record.bars.last_date());
        Ok(Record { may_be_renamed, ..record })
    });
    Ok((all_or_first_error(records)?, sessions))
}

/// The files that a path of prices stands for.
pub(super) struct Listing {
    pub(super) prices: Vec<NamedFile>,
    /// The tables among which their dividends and splits may be.
    pub(super) beside: Vec<NamedFile>,
}

impl Listing {
    pub(super) fn of(files: &PriceFiles, rules: Rules) -> Result<Self> {
        if fs_err::metadata(&files.prices)?.is_dir() {
            if files.symbol.is_some() {
                return Err(Error::new("`--symbol` names one file, and this is a folder")
                    .in_file(&files.prices)
                    .hint("name each file for its symbol, as in SPY.csv"));
            }
            let beside = tables_under(&files.prices, rules)?;
            let prices =
                beside.iter().filter(|file| file.holds == Holds::Prices).cloned().collect();
            return Ok(Self { prices, beside });
        }
        let mut file = NamedFile::new(&files.prices, rules);
        file.symbol = files.symbol.as_deref().map_or(file.symbol, rules.tidy);
        // The file may be a pipe, or lie in a folder that cannot be listed.
        let mut beside = tables_in(atomic::folder_of(&files.prices), rules).unwrap_or_default();
        beside.retain(|file| !file.symbol.is_empty());
        Ok(Self { prices: vec![file], beside })
    }
}

/// The error for a symbol that is not among the `known` ones.
pub fn no_prices(symbol: &str, known: &[String]) -> Error {
    let error = Error::new(format!("there are no prices for {}", quote(symbol)));
    match known.len() {
        0 => error,
        1..=30 => error.hint(did_you_mean(symbol, known.iter().map(String::as_str))),
        count => error.hint(format!("check its spelling against the {count} symbols there")),
    }
}

fn read_folder(
    PriceFiles { prices: folder, columns, .. }: &PriceFiles,
    files: &[NamedFile],
    wanted: Wanted,
    rules: Rules,
) -> Result<Vec<Sheet>> {
    let is_needed =
        |file: &&NamedFile| wanted.is_none_or(|it| it.contains(&caseless(&file.symbol)));
    let (named, others): (Vec<&NamedFile>, Vec<&NamedFile>) = files.iter().partition(is_needed);
    let read = |files: &[&NamedFile]| -> Vec<Result<Sheet>> {
        Sheet::read_each(files, |file| Sheet::read(file, columns, wanted, rules))
    };
    let mut sheets = read(&named).into_iter().collect::<Result<Vec<_>>>()?;
    let missing = |sheets: &[Sheet]| {
        let read = sheets.iter().flat_map(|sheet| sheet.histories.keys());
        wanted?.difference(&read.map(|symbol| caseless(symbol)).collect()).next().cloned()
    };
    if missing(&sheets).is_some() {
        // The rest may be long or wide tables, or no prices at all.
        let mut first_fault = None;
        for (sheet, file) in read(&others).into_iter().zip(others) {
            match sheet {
                Ok(sheet) => sheets.push(sheet),
                Err(fault) if file.is_piece => return Err(fault),
                Err(fault) => _ = first_fault.get_or_insert(fault),
            }
        }
        if let (Some(symbol), Some(fault)) = (missing(&sheets), first_fault) {
            return Err(no_prices(&symbol, &[])
                .in_file(folder)
                .hint(format!("no file is named for it, and this one cannot be read: {fault}")));
        }
    }
    Ok(sheets)
}

/// Each symbol's quotes from all the sheets, and the sessions that the sheets show beyond them.
fn join(
    sheets: Vec<Sheet>,
    wanted: Option<&[&str]>,
    names: &Names,
    spellings: &BTreeSet<String>,
) -> Result<(BTreeMap<String, History>, Vec<Date>)> {
    let is_lone = matches!(&sheets[..], [sheet] if sheet.is_named_by_file);
    let kept: Option<BTreeSet<_>> =
        wanted.map(|all| all.iter().filter_map(|it| names.find(it)).collect());
    let is_kept = |name: &String| kept.as_ref().is_none_or(|kept| kept.contains(name));
    let (mut histories, mut sessions) = (BTreeMap::<String, History>::new(), DateSet::default());
    for mut sheet in sheets {
        for (spelling, history) in sheet.histories {
            if let Some(name) = names.find(&spelling).filter(is_kept) {
                sessions.join(&std::mem::take(&mut sheet.dates));
                histories.entry(name).or_default().join(history);
            }
        }
    }
    let is_missing = |it: &&&str| names.find(it).is_none_or(|name| !histories.contains_key(&name));
    if let Some(symbol) = wanted.into_iter().flatten().find(is_missing) {
        let others: Vec<String> = spellings.iter().filter(|it| it != symbol).cloned().collect();
        let error = no_prices(symbol, &others);
        return Err(match &others[..] {
            [guess] if is_lone => error.hint(format!(
                "the one file here was taken to be {}; rename it, or pass it with --symbol",
                quote(guess)
            )),
            _ => error,
        });
    }
    if histories.is_empty() {
        return Err(Error::new("there are no prices here")
            .hint("give a table with date and close columns, or a folder of SYMBOL.csv files"));
    }
    // A date with no price for these symbols is a gap if the NYSE was open. Otherwise it is a
    // weekend or a holiday that the vendor padded the table with.
    Ok((histories, sessions.iter().filter(|date| nyse::is_session(*date)).collect()))
}
