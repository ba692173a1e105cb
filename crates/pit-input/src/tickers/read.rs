//! Reads a ticker map: a user's table, or one of SEC's three lists.

use std::collections::BTreeMap;
use std::path::Path;

use pit_base::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Spell, TickerDoubt, Tickers};
use crate::spans::{DATE_COLUMNS, DateColumns, Spans};
use crate::symbol;
use crate::table::{Column, Quoted, Table, quote};

const CIK: [&str; 3] = ["cik", "cik_str", "central_index_key"];
const SYMBOL: [&str; 3] = ["symbol", "ticker", "ticker_symbol"];
const COMPANY: [&str; 4] = ["company", "company_name", "name", "title"];
const CIK_HINT: &str = "write all its digits, such as 320193";
const LARGEST_CIK: f64 = 9_999_999_999.0;
/// SEC's lists are under 2 MB. A larger file is left to the table reader.
const LARGEST_SEC_LIST: u64 = 64 << 20;

/// What a map is read for, which decides the columns that it needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// To give the digest that 0.1.0 gave.
    Version1,
    /// To find a filer's symbol.
    Filers,
    /// To name the series of a folder of prices.
    Series,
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
        Self::read_with(path, &DATE_COLUMNS, Purpose::Filers)
    }

    /// Like [`read`](Self::read), but a row needs no CIK, and its company's name is kept.
    pub fn read_for_series(path: &Path) -> Result<Self> {
        Self::read_with(path, &DATE_COLUMNS, Purpose::Series)
    }

    pub(super) fn read_with(path: &Path, dates: &DateColumns, purpose: Purpose) -> Result<Self> {
        let could_be_secs = fs_err::metadata(path)?.len() <= LARGEST_SEC_LIST && path.is_file();
        let from_sec = if could_be_secs { sec_list(&fs_err::read(path)?) } else { None };
        let (entries, doubts) = match from_sec {
            Some(list) => (
                undated_list(list).map_err(|error| error.in_file(path))?,
                vec![TickerDoubt::SurvivorsOnly],
            ),
            None => {
                let table = Table::read(path, &[CIK, SYMBOL].concat())?;
                let entries = dated_list(&table, dates, purpose)?;
                let skipped = Some(table.len() - entries.len()).filter(|&count| count > 0);
                let skipped = skipped.map(|count| TickerDoubt::RowsWithoutCik { count });
                // A map whose dates go unread would trade a symbol that had passed to another company.
                let unread = dates.unread_in(&table).map(|column| TickerDoubt::UnreadDateColumn {
                    column: Quoted(column.name().into()),
                });
                (entries, unread.chain(skipped).collect())
            }
        };
        let (mut spells, mut without_cik) = (BTreeMap::new(), BTreeMap::new());
        for (cik, spell) in entries.into_iter().filter(|(_, it)| !it.symbol.is_empty()) {
            let series = || spell.series.as_ref().unwrap_or(&spell.symbol).clone();
            let own: &mut Vec<Spell> = match cik {
                Some(cik) => spells.entry(cik).or_default(),
                None => without_cik.entry(series()).or_default(),
            };
            own.push(spell);
        }
        if spells.is_empty() && without_cik.is_empty() {
            return Err(Error::new("it gives no company a symbol")
                .in_file(path)
                .hint("a ticker map has the columns cik,symbol and optionally start,end"));
        }
        Ok(Self { spells, without_cik, doubts })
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

/// SEC's names for the companies are today's, so they are left out.
fn undated_list(companies: Vec<SecCompany>) -> Result<Vec<(Option<u64>, Spell)>> {
    let entry = |SecCompany { cik_str, ticker }| {
        let spell = Spell::of(ticker.as_str().unwrap_or_default());
        let number = cik_str.as_f64().or_else(|| cik_str.as_str()?.trim().parse().ok());
        let cik = number.and_then(whole_cik).ok_or_else(|| {
            let (symbol, given) = (quote(&spell.symbol), quote(&cik_str.to_string()));
            Error::new(format!("the CIK of {symbol} is {given}")).hint(CIK_HINT)
        })?;
        Ok((Some(cik), spell))
    };
    companies.into_iter().map(entry).collect()
}

/// Vendors' lists also hold funds and indexes, which have no CIK and so are no filers.
fn dated_list(
    table: &Table,
    dates: &DateColumns,
    purpose: Purpose,
) -> Result<Vec<(Option<u64>, Spell)>> {
    let is_for_series = purpose == Purpose::Series;
    let ciks = if is_for_series { table.column(&CIK)? } else { Some(table.require(&CIK)?) };
    let symbols = table.require(&SYMBOL)?;
    let series = if purpose == Purpose::Version1 { None } else { table.column(&["series"])? };
    let companies = if is_for_series { table.column(&COMPANY)? } else { None };
    let numbers = ciks.map_or(Ok(vec![None; table.len()]), |ciks| ciks.numbers())?;
    let spans = Spans::read(table, dates)?;
    let entry = |row| {
        let text = |column: Option<Column>| {
            column.map(|it| it.text(row).to_owned()).filter(|text| !text.is_empty())
        };
        let (start, end) = spans.of(row)?;
        let (series, company) = (text(series).as_deref().map(symbol::plain), text(companies));
        let spell = Spell { start, end, series, company, ..Spell::of(symbols.text(row)) };
        let Some((ciks, number)) = ciks.zip(numbers[row]) else { return Ok((None, spell)) };
        // A spreadsheet shows a long number as 1.32E+06, and saves what it shows.
        let cik = whole_cik(number).filter(|_| !ciks.text(row).contains(['e', 'E']));
        Ok((Some(cik.ok_or_else(|| ciks.error(row, "is not a CIK").hint(CIK_HINT))?), spell))
    };
    (0..table.len()).filter(|&row| is_for_series || numbers[row].is_some()).map(entry).collect()
}

fn whole_cik(number: f64) -> Option<u64> {
    (number.fract() == 0.0 && (1.0..=LARGEST_CIK).contains(&number)).then_some(number as u64)
}
