//! Prices, dividends and splits, read from files as vendors and spreadsheets save them.

mod actions;
mod doubt;
mod files;
mod history;
mod layout;
mod series;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result, atomic, did_you_mean};
use pit_calendar::nyse;
use rayon::prelude::*;

use self::actions::ActionTables;
pub use self::doubt::PriceDoubt;
pub use self::files::PriceFiles;
use self::files::{Holds, NamedFile, tables_in};
use self::history::History;
pub(crate) use self::layout::{DATE, date_column};
pub use self::series::{Bar, Dividend, Series, Split, is_whole_cents};
use self::sheet::{Sheet, Wanted};
use crate::table::quote;

/// What some price files hold.
#[derive(Debug, Default)]
pub struct PriceData {
    pub series: Vec<Series>,
    /// The NYSE sessions that have a row in the files, even one with no price for these symbols.
    pub sessions: Vec<Date>,
    /// The dividends and splits that were left out, or applied on trust.
    pub doubts: Vec<PriceDoubt>,
}

/// Reads every symbol, or only `symbols`. Each of those must be there, and faults in the others
/// do not matter.
pub fn read(files: &PriceFiles, symbols: Option<&[&str]>) -> Result<PriceData> {
    let wanted = symbols.map(|all| all.iter().map(|symbol| symbol.trim().to_uppercase()).collect());
    let wanted = wanted.as_ref();
    let (sheets, beside) = if fs_err::metadata(&files.prices)?.is_dir() {
        if files.symbol.is_some() {
            return Err(Error::new("`--symbol` names one file, and this is a folder")
                .in_file(&files.prices)
                .hint("name each file for its symbol, as in SPY.csv"));
        }
        let named = tables_in(&files.prices)?;
        (read_folder(&files.prices, &named, wanted)?, named)
    } else {
        let symbol = match &files.symbol {
            Some(symbol) => symbol.trim().to_uppercase(),
            None => NamedFile::new(&files.prices).symbol,
        };
        // The file may be a pipe, or lie in a folder that cannot be listed.
        let mut beside = tables_in(atomic::folder_of(&files.prices)).unwrap_or_default();
        beside.retain(|file| !file.symbol.is_empty());
        (vec![Sheet::read(&files.prices, &symbol, wanted)?], beside)
    };
    let (histories, sessions) = gather(sheets, wanted).map_err(|e| e.in_file(&files.prices))?;

    let mut doubts = Vec::new();
    let symbols: BTreeSet<String> = histories.keys().cloned().collect();
    let mut actions = ActionTables::read(files, &beside, &symbols)?;
    let series = histories.into_iter().map(|(symbol, history)| {
        let listed = actions.take(&symbol);
        history.into_series(symbol, listed, &mut doubts)
    });
    Ok(PriceData { series: series.collect::<Result<_>>()?, sessions, doubts })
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

fn read_folder(folder: &Path, files: &[NamedFile], wanted: Wanted) -> Result<Vec<Sheet>> {
    let (named, others): (Vec<&NamedFile>, Vec<&NamedFile>) = files
        .iter()
        .filter(|file| file.holds == Holds::Prices)
        .partition(|file| wanted.is_none_or(|wanted| wanted.contains(&file.symbol)));
    let read = |files: &[&NamedFile]| -> Vec<Result<Sheet>> {
        files.par_iter().map(|file| Sheet::read(&file.path, &file.symbol, wanted)).collect()
    };
    let mut sheets = read(&named).into_iter().collect::<Result<Vec<_>>>()?;
    let is_read = |sheets: &[Sheet], symbol| sheets.iter().any(|sheet| sheet.has(symbol));
    let is_complete = |sheets: &[Sheet]| wanted.into_iter().flatten().all(|s| is_read(sheets, s));
    if !is_complete(&sheets) {
        // The rest may be long or wide tables, or no prices at all.
        let mut first_fault = None;
        for sheet in read(&others) {
            match sheet {
                Ok(sheet) => sheets.push(sheet),
                Err(fault) => _ = first_fault.get_or_insert(fault),
            }
        }
        let missing = wanted.into_iter().flatten().find(|symbol| !is_read(&sheets, symbol));
        if let (Some(symbol), Some(fault)) = (missing, first_fault) {
            return Err(no_prices(symbol, &[])
                .in_file(folder)
                .hint(format!("no file is named for it, and this one cannot be read: {fault}")));
        }
    }
    Ok(sheets)
}

/// Each symbol's quotes from all the sheets, and the sessions that the sheets show beyond them.
fn gather(sheets: Vec<Sheet>, wanted: Wanted) -> Result<(BTreeMap<String, History>, Vec<Date>)> {
    let is_lone = matches!(&sheets[..], [sheet] if sheet.is_named_by_file);
    let mut histories: BTreeMap<String, History> = BTreeMap::new();
    let (mut sessions, mut symbols) = (BTreeSet::new(), BTreeSet::new());
    for sheet in sheets {
        symbols.extend(sheet.symbols);
        if !sheet.histories.is_empty() {
            sessions.extend(sheet.dates);
        }
        for (symbol, history) in sheet.histories {
            histories.entry(symbol).or_default().join(history);
        }
    }
    if let Some(symbol) = wanted.into_iter().flatten().find(|s| !histories.contains_key(*s)) {
        let symbols: Vec<String> = symbols.into_iter().filter(|other| other != symbol).collect();
        let error = no_prices(symbol, &symbols);
        return Err(match &symbols[..] {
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
    Ok((histories, sessions.into_iter().filter(|date| nyse::is_session(*date)).collect()))
}
