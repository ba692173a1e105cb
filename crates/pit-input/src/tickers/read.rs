//! Reads a ticker map: a user's table, or one of SEC's three lists.

use std::collections::BTreeMap;
use std::path::Path;

use pit_base::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Spell, TickerDoubt, Tickers};
use crate::symbol;
use crate::table::{Column, Quoted, Table, quote, same_name};

const CIK: [&str; 3] = ["cik", "cik_str", "central_index_key"];
const SYMBOL: [&str; 3] = ["symbol", "ticker", "ticker_symbol"];
/// CRSP's names are `namedt` and `nameendt`, or `secinfostartdt` and `secinfoenddt`.
#[rustfmt::skip]
const DATE_COLUMNS: DateColumns = DateColumns {
    start: &["start", "start_date", "from", "valid_from", "from_date", "namedt", "secinfostartdt"],
    end: &["end", "end_date", "to", "valid_to", "to_date", "thru_date", "nameendt", "nameenddt", "secinfoenddt"],
};
const CIK_HINT: &str = "write all its digits, such as 320193";
const LARGEST_CIK: f64 = 9_999_999_999.0;
/// SEC's lists are under 2 MB. A larger file is left to the table reader.
const LARGEST_SEC_LIST: u64 = 64 << 20;

pub(super) struct DateColumns {
    pub(super) start: &'static [&'static str],
    pub(super) end: &'static [&'static str],
}

/// The two shapes of SEC's lists in JSON.
#[derive(Deserialize)]
#[serde(untagged)]
enum SecList {
    /// `company_tickers_exchange.json`.
    ByExchange { fields: Vec<String>, data: Vec<Vec<Value>> },
    /// `company_tickers.json`, whose keys are ranks.
    Ranked(BTreeMap<String, SecCompany>),
}

#[derive(Deserialize)]
struct SecCompany {
    cik_str: Value,
    ticker: Value,
}

impl Tickers {
    /// Reads a table of `cik,symbol,start,end`, or one of SEC's lists.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, &DATE_COLUMNS)
    }

    pub(super) fn read_with(path: &Path, dates: &DateColumns) -> Result<Self> {
        let could_be_secs = fs_err::metadata(path)?.len() <= LARGEST_SEC_LIST && path.is_file();
        let from_sec = if could_be_secs { sec_list(&fs_err::read(path)?) } else { None };
        let (entries, doubts) = match from_sec {
            Some(list) => (
                undated_list(list).map_err(|error| error.in_file(path))?,
                vec![TickerDoubt::SurvivorsOnly],
            ),
            None => {
                let table = Table::read(path, &[CIK, SYMBOL].concat())?;
                let entries = dated_list(&table, dates)?;
                let skipped = Some(table.len() - entries.len()).filter(|&count| count > 0);
                let skipped = skipped.map(|count| TickerDoubt::RowsWithoutCik { count });
                (entries, unread_dates(&table, dates).into_iter().chain(skipped).collect())
            }
        };
        let mut spells = BTreeMap::<u64, Vec<Spell>>::new();
        for (cik, spell) in entries.into_iter().filter(|(_, it)| !it.symbol.is_empty()) {
            spells.entry(cik).or_default().push(spell);
        }
        if spells.is_empty() {
            return Err(Error::new("it gives no company a symbol")
                .in_file(path)
                .hint("a ticker map has the columns cik,symbol and optionally start,end"));
        }
        Ok(Self { spells, doubts })
    }
}

/// The companies of one of SEC's lists, in its order; `None` for any other file.
fn sec_list(bytes: &[u8]) -> Option<Vec<SecCompany>> {
    let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}');
    let Ok(list) = serde_json::from_str(text) else { return ticker_txt(text) };
    match list {
        SecList::Ranked(ranked) => {
            let mut ranked = Vec::from_iter(ranked);
            ranked.sort_by_key(|(rank, _)| rank.parse::<u64>().ok());
            Some(ranked.into_iter().map(|(_, company)| company).collect())
        }
        SecList::ByExchange { fields, data } => {
            let field = |name: &str| fields.iter().position(|field| field == name);
            let (cik, ticker) = (field("cik")?, field("ticker")?);
            let company = |values: &Vec<Value>| {
                let [cik_str, ticker] =
                    [cik, ticker].map(|at| values.get(at).cloned().unwrap_or_default());
                SecCompany { cik_str, ticker }
            };
            Some(data.iter().map(company).collect())
        }
    }
}

/// `ticker.txt` has no header, and each line is a symbol, a tab and a CIK.
fn ticker_txt(text: &str) -> Option<Vec<SecCompany>> {
    let company = |line: &str| {
        let (ticker, cik) = line.trim().split_once('\t')?;
        Some(SecCompany { cik_str: cik.trim().parse::<u64>().ok()?.into(), ticker: ticker.into() })
    };
    text.lines().filter(|line| !line.trim().is_empty()).map(company).collect()
}

fn undated_list(companies: Vec<SecCompany>) -> Result<Vec<(u64, Spell)>> {
    let entry = |SecCompany { cik_str, ticker }| {
        let symbol = symbol::plain(ticker.as_str().unwrap_or_default());
        let number = cik_str.as_f64().or_else(|| cik_str.as_str()?.trim().parse().ok());
        let cik = number.and_then(whole_cik).ok_or_else(|| {
            let (symbol, given) = (quote(&symbol), quote(&cik_str.to_string()));
            Error::new(format!("the CIK of {symbol} is {given}")).hint(CIK_HINT)
        })?;
        Ok((cik, Spell { symbol, start: None, end: None }))
    };
    companies.into_iter().map(entry).collect()
}

/// The rows that have a CIK. Vendors' lists also hold funds and indexes, which have none.
fn dated_list(
    table: &Table,
    DateColumns { start, end }: &DateColumns,
) -> Result<Vec<(u64, Spell)>> {
    let (ciks, symbols) = (table.require(&CIK)?, table.require(&SYMBOL)?);
    let dates = |names: &[&str]| match table.column(names)? {
        Some(column) => column.dates(),
        None => Ok(vec![None; table.len()]),
    };
    let (numbers, starts, ends) = (ciks.numbers()?, dates(start)?, dates(end)?);
    (0..table.len())
        .filter(|&row| numbers[row].is_some())
        .map(|row| {
            let (start, end) = (starts[row], ends[row]);
            if let Some((start, end)) = start.zip(end).filter(|(start, end)| end < start) {
                return Err(
                    table.error(row, format!("it ends on {end}, before its start, {start}"))
                );
            }
            let spell = Spell { symbol: symbol::plain(symbols.text(row)), start, end };
            // A spreadsheet shows a long number as 1.32E+06, and saves what it shows.
            let cik =
                numbers[row].filter(|_| !ciks.text(row).contains(['e', 'E'])).and_then(whole_cik);
            Ok((cik.ok_or_else(|| ciks.error(row, "is not a CIK").hint(CIK_HINT))?, spell))
        })
        .collect()
}

/// A map whose dates go unread would trade a symbol that had passed to another company.
fn unread_dates(table: &Table, DateColumns { start, end }: &DateColumns) -> Vec<TickerDoubt> {
    let is_read = |name| start.iter().chain(*end).any(|known| same_name(name, known));
    let holds_dates =
        |column: &Column<'_>| column.dates().is_ok_and(|it| it.iter().any(Option::is_some));
    (table.columns().filter(|column| !is_read(column.name())).filter(holds_dates))
        .map(|column| TickerDoubt::UnreadDateColumn { column: Quoted(column.name().into()) })
        .collect()
}

fn whole_cik(number: f64) -> Option<u64> {
    (number.fract() == 0.0 && (1.0..=LARGEST_CIK).contains(&number)).then_some(number as u64)
}
