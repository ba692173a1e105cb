//! Prices, dividends and splits, read from files as vendors and spreadsheets save them.

mod actions;
mod history;
mod layout;
mod names;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use pit_base::{Error, Result, atomic};
use pit_calendar::nyse;
use pit_input::table::quote;
use rayon::prelude::*;

use self::actions::Actions;
use self::history::History;
pub(crate) use self::layout::{DATE, date_column};
use self::names::{Content, Named};
use self::sheet::Sheet;
use crate::Market;
use crate::doubts::{Doubt, Kind};
use crate::plan::no_prices;

/// Where a market's data is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PriceFiles {
    /// A folder of files named for their symbols, one such file, or a long or wide table.
    pub prices: PathBuf,
    /// A table of `symbol,ex_date,pay_date,amount`.
    pub dividends: Option<PathBuf>,
    /// A table of `symbol,date,ratio`.
    pub splits: Option<PathBuf>,
    /// The symbol of a single file in which nothing names it.
    pub symbol: Option<String>,
}

impl PriceFiles {
    /// Prices alone, with whatever dividends and splits are in them or beside them.
    pub fn new(prices: impl Into<PathBuf>) -> Self {
        Self { prices: prices.into(), dividends: None, splits: None, symbol: None }
    }
}

/// The symbols to read, in upper case, or `None` for all.
type Wanted<'a> = Option<&'a BTreeSet<String>>;

/// Something that the reader left out, and that the user should hear of.
struct Remark {
    kind: Kind,
    symbol: String,
    date: Date,
    text: String,
}

impl Market {
    /// Reads every symbol that the files hold.
    pub fn load(files: &PriceFiles) -> Result<Self> {
        load(files, None)
    }

    /// Reads these symbols, each of which must be there. Faults in the others do not matter.
    pub fn load_symbols(files: &PriceFiles, symbols: &[&str]) -> Result<Self> {
        load(files, Some(&symbols.iter().map(|symbol| symbol.trim().to_uppercase()).collect()))
    }
}

fn load(files: &PriceFiles, wanted: Wanted) -> Result<Market> {
    let (sheets, beside) = if fs_err::metadata(&files.prices)?.is_dir() {
        if files.symbol.is_some() {
            return Err(Error::new("`--symbol` names one file, and this is a folder")
                .in_file(&files.prices)
                .hint("name each file for its symbol, as in SPY.csv"));
        }
        let named = names::tables_in(&files.prices)?;
        (read_folder(&files.prices, &named, wanted)?, named)
    } else {
        let symbol = match &files.symbol {
            Some(symbol) => symbol.trim().to_uppercase(),
            None => Named::new(&files.prices).symbol,
        };
        // The file may be a pipe, or lie in a folder that cannot be listed.
        let mut beside = names::tables_in(atomic::folder_of(&files.prices)).unwrap_or_default();
        beside.retain(|file| !file.symbol.is_empty());
        (vec![Sheet::read(&files.prices, &symbol, wanted)?], beside)
    };
    let (histories, sessions) = gather(sheets, wanted).map_err(|e| e.in_file(&files.prices))?;

    let mut remarks = Vec::new();
    let symbols: BTreeSet<String> = histories.keys().cloned().collect();
    let mut actions = Actions::read(files, &beside, &symbols)?;
    let series = histories.into_iter().map(|(symbol, history)| {
        let listed = actions.take(&symbol);
        history.into_series(symbol, listed, &mut remarks)
    });
    let series = series.collect::<Result<_>>()?;
    let mut market =
        Market::with_sessions(series, sessions).map_err(|e| e.in_file(&files.prices))?;
    for Remark { kind, symbol, date, text } in remarks {
        let day = market.dates().partition_point(|session| *session < date);
        market.doubts.push(Doubt { kind, symbol: market.symbol(&symbol), day, text });
    }
    Ok(market)
}

fn read_folder(folder: &Path, files: &[Named], wanted: Wanted) -> Result<Vec<Sheet>> {
    let (named, others): (Vec<&Named>, Vec<&Named>) = files
        .iter()
        .filter(|file| file.content == Content::Prices)
        .partition(|file| wanted.is_none_or(|wanted| wanted.contains(&file.symbol)));
    let read = |files: &[&Named]| -> Vec<Result<Sheet>> {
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
    // A row with no price for these symbols is a gap if the exchange was open, and else a filler.
    Ok((histories, sessions.into_iter().filter(|date| nyse::is_session(*date)).collect()))
}
