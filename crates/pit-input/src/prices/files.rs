//! Where a market's files are, and what each one's name says that it holds.

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_base::atomic::folder_of;

use super::basis::PriceBasis;
use super::partitions;
use super::rules::Rules;
use crate::table::{Roles, parse_date, same_name};

pub(crate) const SYMBOL: &[&str] = &["symbol", "ticker", "tic", "ticker_symbol"];
const EXTENSIONS: [&str; 7] = [".CSV", ".TSV", ".TXT", ".JSONL", ".JSON", ".PARQUET", ".PQ"];
/// Words that Nasdaq, Investing.com and Alpha Vantage put around the symbol.
const PADDING: [&str; 11] = [
    "ADJUSTED",
    "DAILY",
    "DATA",
    "ETF",
    "HISTORICAL",
    "HISTORICALDATA",
    "HISTORY",
    "PRICE",
    "PRICES",
    "QUOTES",
    "STOCK",
];
/// Tables that often lie among prices.
const NOT_PRICES: [&str; 5] = ["README", "LICENSE", "TICKERS", "COMPANY_TICKERS", "HOLDINGS"];

/// Where a market's data is.
#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize)]
pub struct PriceFiles {
    /// A folder of files named for their symbols, one such file, or a long or wide table.
    pub prices: PathBuf,
    /// A table of `symbol,ex_date,pay_date,amount`.
    pub dividends: Option<PathBuf>,
    /// A table of `symbol,date,ratio`.
    pub splits: Option<PathBuf>,
    /// The symbol of a single file in which nothing names it.
    pub symbol: Option<String>,
    /// What the prices are adjusted for, where the user says so.
    #[serde(rename = "price_basis")]
    pub basis: Option<PriceBasis>,
    /// The columns of the prices that have no common name.
    #[serde(default, rename = "column")]
    pub columns: Roles,
}

impl PriceFiles {
    /// Prices alone, with whatever dividends and splits are in them or beside them.
    pub fn new(prices: impl Into<PathBuf>) -> Self {
        let (dividends, splits, symbol, basis, columns) = Default::default();
        Self { prices: prices.into(), dividends, splits, symbol, basis, columns }
    }

    /// Tables such as `dividends.csv` beside a single file of prices, each with what it holds.
    pub fn unread_tables_beside(&self) -> Vec<(&'static str, PathBuf)> {
        let beside =
            self.prices.is_file().then(|| tables_in(folder_of(&self.prices), Rules::CURRENT).ok());
        let of_all_symbols =
            beside.flatten().into_iter().flatten().filter(|file| file.symbol.is_empty());
        let unread = of_all_symbols.filter_map(|file| match file.holds {
            Holds::Dividends if self.dividends.is_none() => Some(("dividends", file.path)),
            Holds::Splits if self.splits.is_none() => Some(("splits", file.path)),
            _ => None,
        });
        unread.collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Prices,
    Dividends,
    Splits,
}

#[derive(Clone)]
pub(super) struct NamedFile {
    pub(super) path: PathBuf,
    pub(super) holds: Holds,
    /// It is empty for `dividends.csv` and `splits.csv`.
    pub(super) symbol: String,
    /// What the vendor that names its files so adjusts for.
    pub(super) convention: Option<PriceBasis>,
    /// Whether it is one piece of a table, such as a day or a year, in which any symbol may be.
    pub(super) is_piece: bool,
    /// The date that its folder gives, for a table that has none.
    pub(super) date: Option<String>,
}

impl NamedFile {
    pub(super) fn new(path: &Path, rules: Rules) -> Self {
        let name = upper_name(path);
        let stem = stem(&name).unwrap_or(&name);
        let endings = [("DIVIDENDS", Holds::Dividends), ("SPLITS", Holds::Splits)];
        let (stem, holds) = endings
            .iter()
            .find_map(|(ending, holds)| Some((stem.strip_suffix(ending)?, *holds)))
            .unwrap_or((stem, Holds::Prices));
        let chart = tradingview_symbol(stem).filter(|_| rules.knows_vendors);
        let symbol =
            chart.unwrap_or_else(|| symbol_in(stem.trim_end_matches(['_', '-', '.', ' '])));
        // The name's own letter case may tell this symbol from another.
        let written = path.file_name().unwrap_or_default().to_string_lossy();
        let start = symbol.as_ptr().addr() - name.as_ptr().addr();
        let written = written.get(start..start + symbol.len()).filter(|_| written.is_ascii());
        let is_numbered =
            |prefix| stem.strip_prefix(prefix).is_some_and(|it| it.starts_with(char::is_numeric));
        Self {
            path: path.to_owned(),
            holds,
            symbol: rules.symbol(written.unwrap_or(symbol)),
            convention: chart.map(|_| PriceBasis::SplitAdjusted),
            is_piece: stem.len() >= 8 && parse_date(stem).is_ok()
                || ["PART-", "PART."].into_iter().any(is_numbered),
            date: None,
        }
    }
}

/// The tables directly in `folder`, in order of name.
pub(super) fn tables_in(folder: &Path, rules: Rules) -> Result<Vec<NamedFile>> {
    let mut paths = Vec::new();
    for entry in fs_err::read_dir(folder)? {
        let path = entry?.path();
        let name = upper_name(&path);
        let is_table = stem(&name).is_some_and(|stem| !NOT_PRICES.contains(&stem));
        if is_table && !name.starts_with(['.', '~']) && path.is_file() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths.iter().map(|path| NamedFile::new(path, rules)).collect())
}

/// The tables in `folder` and, if none of those holds prices, in its partitions.
pub(super) fn tables_under(folder: &Path, rules: Rules) -> Result<Vec<NamedFile>> {
    let mut files = tables_in(folder, rules)?;
    if files.iter().any(|file| file.holds == Holds::Prices) {
        return Ok(files);
    }
    for partition in partitions::within(folder)? {
        let keys = partitions::keys(partition.strip_prefix(folder).unwrap_or(&partition));
        let value = |names: &[&str]| {
            let is_named = |(key, _): &&(String, _)| names.iter().any(|it| same_name(key, it));
            keys.iter().find(is_named).map(|(_, value)| value.clone())
        };
        let symbol = value(SYMBOL).map(|symbol| rules.symbol(&symbol));
        files.extend(tables_in(&partition, rules)?.into_iter().map(|file| NamedFile {
            is_piece: symbol.is_none(),
            symbol: symbol.clone().unwrap_or(file.symbol),
            date: value(&["date"]),
            ..file
        }));
    }
    Ok(files)
}

/// Whether a file is named as a table is.
pub fn is_table(path: &Path) -> bool {
    stem(&upper_name(path)).is_some()
}

fn upper_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}

fn stem(name: &str) -> Option<&str> {
    let name = name.strip_suffix(".GZ").unwrap_or(name);
    EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension))
}

fn symbol_in(stem: &str) -> &str {
    // What follows is Stooq's market, yfinance's interval, or the number of a repeated download.
    let cut = ["_US_D", "-1D", " ("].iter().filter_map(|ending| stem.find(ending)).min();
    let stem = &stem[..cut.unwrap_or(stem.len())];
    let words: Vec<&str> = stem.split(['_', ' ']).filter(|word| !PADDING.contains(word)).collect();
    if let [symbol] = words[..] { symbol } else { stem }
}

/// TradingView names a chart's export for its exchange, symbol and interval: `BATS_SPY, 1D_9f4ab`.
fn tradingview_symbol(stem: &str) -> Option<&str> {
    let (chart, interval) = stem.split_once(", ")?;
    let (_, symbol) = chart.rsplit_once('_')?;
    interval.starts_with(|first: char| first.is_ascii_digit() || first == 'D').then_some(symbol)
}
