//! Which symbol a company traded under on a given day.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Digest, Error, Result, canonical};
use pit_input::table::{Column, Table, quote, same_name};
use pit_release::Row;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const CIK: [&str; 3] = ["cik", "cik_str", "central_index_key"];
const SYMBOL: [&str; 3] = ["symbol", "ticker", "ticker_symbol"];
const START: [&str; 4] = ["start", "start_date", "from", "valid_from"];
const END: [&str; 4] = ["end", "end_date", "to", "valid_to"];
const SURVIVORS_ONLY: &str = "SEC's ticker list names only the companies listed when it was \
    downloaded, so picks of those that failed or merged go untraded and returns carry survivorship \
    bias; a table of cik,symbol,start,end avoids it";
const CIK_HINT: &str = "write all its digits, such as 320193";
const LARGEST_CIK: f64 = 9_999_999_999.0;
/// SEC's lists are under 2 MB. A larger file is left to the table reader.
const LARGEST_SEC_LIST: u64 = 64 << 20;

/// Each company's symbols, in the order of the file.
pub(crate) struct Tickers {
    listings: BTreeMap<u64, Vec<Listing>>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Serialize)]
struct Listing {
    symbol: String,
    start: Option<Date>,
    end: Option<Date>,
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
pub(crate) fn plain_symbol(symbol: &str) -> String {
    symbol.trim().to_uppercase().replace(['.', '/', '_', ' '], "-")
}

impl Tickers {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let could_be_secs = fs_err::metadata(path)?.len() <= LARGEST_SEC_LIST && path.is_file();
        let from_sec = if could_be_secs { sec_list(&fs_err::read(path)?) } else { None };
        let (entries, warnings) = match from_sec {
            Some(list) => (
                undated_list(list).map_err(|error| error.in_file(path))?,
                vec![SURVIVORS_ONLY.to_owned()],
            ),
            None => {
                let table = Table::read(path, &[CIK, SYMBOL].concat())?;
                let entries = dated_list(&table)?;
                let skipped = Some(table.len() - entries.len()).filter(|&count| count > 0);
                let skipped =
                    skipped.map(|count| format!("rows of the ticker map with no CIK: {count}"));
                (entries, unread_dates(&table).into_iter().chain(skipped).collect())
            }
        };
        let mut listings = BTreeMap::<u64, Vec<Listing>>::new();
        for (cik, listing) in entries.into_iter().filter(|(_, it)| !it.symbol.is_empty()) {
            listings.entry(cik).or_default().push(listing);
        }
        if listings.is_empty() {
            return Err(Error::new("it gives no company a symbol")
                .in_file(path)
                .hint("a ticker map has the columns cik,symbol and optionally start,end"));
        }
        Ok(Self { listings, warnings })
    }

    /// The filer's first symbol on `day`, or else the first co-filer's.
    pub(crate) fn symbol(&self, row: &Row, day: Date) -> Option<&str> {
        let mut ciks =
            row.cik.into_iter().chain(row.co_filers.iter().filter_map(|filer| filer.cik));
        ciks.find_map(|cik| self.of_company(cik, day))
    }

    pub(crate) fn of_company(&self, cik: u64, day: Date) -> Option<&str> {
        let is_current = |listing: &&Listing| {
            listing.start.is_none_or(|start| start <= day)
                && listing.end.is_none_or(|end| day <= end)
        };
        self.listings.get(&cik)?.iter().find(is_current).map(|listing| listing.symbol.as_str())
    }

    /// The digest of what the map says, however its file spells it.
    pub(crate) fn digest(&self) -> Digest {
        canonical::digest(&self.listings)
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

fn undated_list(companies: Vec<SecCompany>) -> Result<Vec<(u64, Listing)>> {
    let entry = |SecCompany { cik_str, ticker }| {
        let symbol = plain_symbol(ticker.as_str().unwrap_or_default());
        let number = cik_str.as_f64().or_else(|| cik_str.as_str()?.trim().parse().ok());
        let cik = number.and_then(whole_cik).ok_or_else(|| {
            let (symbol, given) = (quote(&symbol), quote(&cik_str.to_string()));
            Error::new(format!("the CIK of {symbol} is {given}")).hint(CIK_HINT)
        })?;
        Ok((cik, Listing { symbol, start: None, end: None }))
    };
    companies.into_iter().map(entry).collect()
}

/// The rows that have a CIK. Vendors' lists also hold funds and indexes, which have none.
fn dated_list(table: &Table) -> Result<Vec<(u64, Listing)>> {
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
            let listing = Listing { symbol: plain_symbol(symbols.text(row)), start, end };
            // A spreadsheet shows a long number as 1.32E+06, and saves what it shows.
            let cik =
                numbers[row].filter(|_| !ciks.text(row).contains(['e', 'E'])).and_then(whole_cik);
            Ok((cik.ok_or_else(|| ciks.error(row, "is not a CIK").hint(CIK_HINT))?, listing))
        })
        .collect()
}

/// A map whose dates go unread would trade a symbol that had passed to another company.
fn unread_dates(table: &Table) -> Vec<String> {
    let is_read = |name| [START, END].concat().iter().any(|known| same_name(name, known));
    let holds_dates =
        |column: &Column<'_>| column.dates().is_ok_and(|it| it.iter().any(Option::is_some));
    (table.columns().filter(|column| !is_read(column.name())).filter(holds_dates))
        .map(|column| {
            let name = quote(column.name());
            format!(
                "the ticker map's {name} holds dates, but only `start` and `end` limit a symbol"
            )
        })
        .collect()
}

fn whole_cik(number: f64) -> Option<u64> {
    (number.fract() == 0.0 && (1.0..=LARGEST_CIK).contains(&number)).then_some(number as u64)
}
