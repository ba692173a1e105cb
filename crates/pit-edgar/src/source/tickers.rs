//! SEC's two maps from CIK to ticker. They add no row; they tell the masking what to hide.

use std::collections::BTreeMap;

use pit_arms::{Mark, Party};
use pit_base::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::damage::{damaged, from_json};

/// Reads `company_tickers.json`.
pub(crate) fn parse_map(text: &str) -> Result<Vec<Party>> {
    #[derive(Deserialize)]
    struct Entry {
        cik_str: u64,
        ticker: Option<String>,
        title: Option<String>,
    }
    let entries: BTreeMap<String, Entry> = from_json(text, "map of tickers")?;
    let party =
        |entry: &Entry| party(entry.cik_str, entry.title.as_deref(), entry.ticker.as_deref());
    Ok(entries.values().map(party).collect())
}

/// Reads `company_tickers_exchange.json`.
pub(crate) fn parse_table(text: &str) -> Result<Vec<Party>> {
    #[derive(Deserialize)]
    struct Table {
        fields: Vec<String>,
        data: Vec<Vec<Value>>,
    }
    let table: Table = from_json(text, "map of tickers")?;
    let read = |row: &Vec<Value>| {
        let cell = |name| row.get(table.fields.iter().position(|field| field == name)?);
        let text = |name| cell(name).and_then(Value::as_str);
        let cik = cell("cik")
            .and_then(Value::as_u64)
            .ok_or_else(|| damaged(Error::new("an entry in this map of tickers has no `cik`")))?;
        Ok(party(cik, text("name"), text("ticker").or_else(|| text("symbol"))))
    };
    table.data.iter().map(read).collect()
}

fn party(cik: u64, name: Option<&str>, ticker: Option<&str>) -> Party {
    let mut party = Party::new(Some(cik), name.unwrap_or(""));
    party.mark(Mark::Ticker, ticker.unwrap_or(""));
    party
}
