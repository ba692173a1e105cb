//! Which symbol a company traded under on a given day.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::table::{Column, Quoted, Table, quote, same_name};

const CIK: [&str; 3] = ["cik", "cik_str", "central_index_key"];
const SYMBOL: [&str; 3] = ["symbol", "ticker", "ticker_symbol"];
const START: [&str; 4] = ["start", "start_date", "from", "valid_from"];
const END: [&str; 4] = ["end", "end_date", "to", "valid_to"];
const CIK_HINT: &str = "write all its digits, such as 320193";
const LARGEST_CIK: f64 = 9_999_999_999.0;
/// SEC's lists are under 2 MB. A larger file is left to the table reader.
const LARGEST_SEC_LIST: u64 = 64 << 20;

/// Each company's symbols, in the order of the file.
pub struct Tickers {
    pub(crate) spells: BTreeMap<u64, Vec<Spell>>,
    doubts: Vec<TickerDoubt>,
}

/// A time during which a company had a symbol. Both ends are included.
pub(crate) struct Spell {
    pub(crate) symbol: String,
    pub(crate) start: Option<Date>,
    pub(crate) end: Option<Date>,
}

/// Something about a ticker map that may mislead. It prints as a warning for the user.
/// Each variant's words explain it and its fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum TickerDoubt {
    #[strum(to_string = "SEC's ticker list names only the companies listed when it was \
        downloaded, so picks of those that failed or merged go untraded and returns carry \
        survivorship bias; a table of cik,symbol,start,end avoids it")]
    SurvivorsOnly,

    #[strum(to_string = "the ticker map's {column} holds dates, but only `start` and `end` limit \
        a symbol")]
    UnreadDateColumn { column: Quoted },

    #[strum(to_string = "rows of the ticker map with no CIK: {count}")]
    RowsWithoutCik { count: usize },
}

/// The two shapes of SEC's lists.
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

/// A symbol as it is compared: vendors write `BRK-B`, `BRK.B` and `brk/b`.
pub fn plain_symbol(symbol: &str) -> String {
    symbol.trim().to_uppercase().replace(['.', '/', '_', ' '], "-")
}

impl Tickers {
    /// Reads a table of `cik,symbol,start,end`, or either of SEC's `company_tickers` lists.
    pub fn read(path: &Path) -> Result<Self> {
        let could_be_secs = fs_err::metadata(path)?.len() <= LARGEST_SEC_LIST && path.is_file();
        let from_sec = if could_be_secs { sec_list(&fs_err::read(path)?) } else { None };
        let (entries, doubts) = match from_sec {
            Some(list) => (
                undated_list(list).map_err(|error| error.in_file(path))?,
                vec![TickerDoubt::SurvivorsOnly],
            ),
            None => {
                let table = Table::read(path, &[CIK, SYMBOL].concat())?;
                let entries = dated_list(&table)?;
                let skipped = Some(table.len() - entries.len()).filter(|&count| count > 0);
                let skipped = skipped.map(|count| TickerDoubt::RowsWithoutCik { count });
                (entries, unread_dates(&table).into_iter().chain(skipped).collect())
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

    /// The company's first symbol on `day`, as [`plain_symbol`] spells it.
    pub fn of_company(&self, cik: u64, day: Date) -> Option<&str> {
        let is_current = |spell: &&Spell| {
            spell.start.is_none_or(|start| start <= day) && spell.end.is_none_or(|end| day <= end)
        };
        self.spells.get(&cik)?.iter().find(is_current).map(|spell| spell.symbol.as_str())
    }

    /// What the user should know of the map.
    pub fn doubts(&self) -> &[TickerDoubt] {
        &self.doubts
    }
}

/// The companies of one of SEC's lists, in its order; `None` for any other file.
fn sec_list(bytes: &[u8]) -> Option<Vec<SecCompany>> {
    match serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()? {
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

fn undated_list(companies: Vec<SecCompany>) -> Result<Vec<(u64, Spell)>> {
    let entry = |SecCompany { cik_str, ticker }| {
        let symbol = plain_symbol(ticker.as_str().unwrap_or_default());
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
fn dated_list(table: &Table) -> Result<Vec<(u64, Spell)>> {
    let (ciks, symbols) = (table.require(&CIK)?, table.require(&SYMBOL)?);
    let dates = |names: &[&str]| match table.column(names)? {
        Some(column) => column.dates(),
        None => Ok(vec![None; table.len()]),
    };
    let (numbers, starts, ends) = (ciks.numbers()?, dates(&START)?, dates(&END)?);
    (0..table.len())
        .filter(|&row| numbers[row].is_some())
        .map(|row| {
            let (start, end) = (starts[row], ends[row]);
            if let Some((start, end)) = start.zip(end).filter(|(start, end)| end < start) {
                return Err(
                    table.error(row, format!("it ends on {end}, before its start, {start}"))
                );
            }
            let spell = Spell { symbol: plain_symbol(symbols.text(row)), start, end };
            // A spreadsheet shows a long number as 1.32E+06, and saves what it shows.
            let cik =
                numbers[row].filter(|_| !ciks.text(row).contains(['e', 'E'])).and_then(whole_cik);
            Ok((cik.ok_or_else(|| ciks.error(row, "is not a CIK").hint(CIK_HINT))?, spell))
        })
        .collect()
}

/// A map whose dates go unread would trade a symbol that had passed to another company.
fn unread_dates(table: &Table) -> Vec<TickerDoubt> {
    let is_read = |name| [START, END].concat().iter().any(|known| same_name(name, known));
    let holds_dates =
        |column: &Column<'_>| column.dates().is_ok_and(|it| it.iter().any(Option::is_some));
    (table.columns().filter(|column| !is_read(column.name())).filter(holds_dates))
        .map(|column| TickerDoubt::UnreadDateColumn { column: Quoted(column.name().into()) })
        .collect()
}

fn whole_cik(number: f64) -> Option<u64> {
    (number.fract() == 0.0 && (1.0..=LARGEST_CIK).contains(&number)).then_some(number as u64)
}
