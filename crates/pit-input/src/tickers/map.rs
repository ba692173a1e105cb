//! What a ticker map says.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_base::{Digest, canonical};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::symbol::{self, SymbolIndex};
use crate::table::Quoted;

/// Each company's symbols, in the order of the file.
#[derive(Default)]
pub struct Tickers {
    pub(super) spells: BTreeMap<u64, Vec<Spell>>,
    /// The spells of rows with no CIK, by the series that they name.
    pub(super) without_cik: BTreeMap<String, Vec<Spell>>,
    pub(super) doubts: Vec<TickerDoubt>,
}

/// A time during which a company had a symbol. Both ends are included.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spell {
    /// The symbol as it is compared.
    pub symbol: String,
    /// The symbol as the map spells it.
    pub ticker: String,
    /// The name under which the vendor files the bars, if the map gives one.
    pub series: Option<String>,
    pub company: Option<String>,
    pub start: Option<Date>,
    pub end: Option<Date>,
}

impl Spell {
    /// A spell with no limits.
    pub fn of(ticker: &str) -> Self {
        Self { symbol: symbol::plain(ticker), ticker: symbol::tidy(ticker), ..Self::default() }
    }

    pub fn covers(&self, day: Date) -> bool {
        self.start.is_none_or(|start| start <= day) && self.end.is_none_or(|end| day <= end)
    }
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

    #[strum(
        to_string = "rows of the ticker map whose `series` is not among the prices: {count}, such as {series}"
    )]
    UnknownSeries { count: usize, series: Quoted },
}

impl Tickers {
    /// The first symbol that the map gives a company on `day`.
    pub fn of_company(&self, cik: u64, day: Date) -> Option<&str> {
        self.spells.get(&cik)?.iter().find(|it| it.covers(day)).map(|it| it.symbol.as_str())
    }

    /// What may mislead in it, and in its use with prices that have these `symbols`.
    pub fn doubts(&self, symbols: &[String]) -> Vec<TickerDoubt> {
        let (index, spells) =
            (SymbolIndex::new(symbols), self.spells.values().chain(self.without_cik.values()));
        let mut unknown =
            spells.flatten().flat_map(|it| &it.series).filter(|it| index.find(it).is_none());
        let unknown = unknown.next().map(|first| TickerDoubt::UnknownSeries {
            count: 1 + unknown.count(),
            series: Quoted(first.clone()),
        });
        self.doubts.iter().cloned().chain(unknown).collect()
    }

    /// The digest of what the map says, however its file spells it. Receipts of every version hold
    /// it, so it never changes for a map that has only CIKs, symbols and dates.
    pub fn digest(&self) -> Digest {
        let spell = |it: &Spell| {
            let mut keys = json!({"symbol": it.symbol, "start": it.start, "end": it.end});
            for (key, text) in [("series", &it.series), ("company", &it.company)] {
                text.iter().for_each(|text| keys[key] = json!(text));
            }
            keys
        };
        let companies = self.spells.iter().map(|(cik, all)| (cik.to_string(), all));
        let others = self.without_cik.iter().map(|(series, all)| (format!("series {series}"), all));
        let all = companies.chain(others).map(|(key, all)| (key, all.iter().map(spell).collect()));
        canonical::digest(&all.collect::<BTreeMap<_, Value>>())
    }
}
