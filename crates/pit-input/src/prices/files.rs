//! Where a market's files are, and what each one's name says that it holds.

use std::path::{Path, PathBuf};

use pit_base::Result;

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
}

impl PriceFiles {
    /// Prices alone, with whatever dividends and splits are in them or beside them.
    pub fn new(prices: impl Into<PathBuf>) -> Self {
        Self { prices: prices.into(), dividends: None, splits: None, symbol: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Prices,
    Dividends,
    Splits,
}

pub(super) struct NamedFile {
    pub(super) path: PathBuf,
    pub(super) holds: Holds,
    /// In upper case. It is empty for `dividends.csv` and `splits.csv`.
    pub(super) symbol: String,
}

impl NamedFile {
    pub(super) fn new(path: &Path) -> Self {
        let name = upper_name(path);
        let stem = stem(&name).unwrap_or(&name);
        let endings = [("DIVIDENDS", Holds::Dividends), ("SPLITS", Holds::Splits)];
        let (stem, holds) = endings
            .iter()
            .find_map(|(ending, holds)| Some((stem.strip_suffix(ending)?, *holds)))
            .unwrap_or((stem, Holds::Prices));
        let symbol = symbol_in(stem.trim_end_matches(['_', '-', '.', ' ']));
        Self { path: path.to_owned(), holds, symbol }
    }
}

/// The tables directly in `folder`, in order of name.
pub(super) fn tables_in(folder: &Path) -> Result<Vec<NamedFile>> {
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
    Ok(paths.iter().map(|path| NamedFile::new(path)).collect())
}

/// A symbol as it stands in a table, less the `.US` that Stooq adds.
pub(super) fn tidy_symbol(text: &str) -> String {
    let symbol = text.trim().to_uppercase();
    symbol.strip_suffix(".US").map(str::to_owned).unwrap_or(symbol)
}

fn upper_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}

fn stem(name: &str) -> Option<&str> {
    let name = name.strip_suffix(".GZ").unwrap_or(name);
    EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension))
}

fn symbol_in(stem: &str) -> String {
    // What follows is Stooq's market, yfinance's interval, or the number of a repeated download.
    let cut = ["_US_D", "-1D", " ("].iter().filter_map(|ending| stem.find(ending)).min();
    let stem = &stem[..cut.unwrap_or(stem.len())];
    let words: Vec<&str> = stem.split(['_', ' ']).filter(|word| !PADDING.contains(word)).collect();
    tidy_symbol(if let [symbol] = words[..] { symbol } else { stem })
}
