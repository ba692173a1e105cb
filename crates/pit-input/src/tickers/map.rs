//! What a ticker map says.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_base::{Digest, canonical};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::table::Quoted;

/// Each company's symbols, in the order of the file.
pub struct Tickers {
    pub(super) spells: BTreeMap<u64, Vec<Spell>>,
    pub(super) doubts: Vec<TickerDoubt>,
}

/// A time during which a company had a symbol. Both ends are included.
#[derive(Debug, Clone, PartialEq)]
pub struct Spell {
    pub symbol: String,
    pub start: Option<Date>,
    pub end: Option<Date>,
}

impl Spell {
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
}

impl Tickers {
    /// The first symbol that the map gives a company on `day`.
    pub fn of_company(&self, cik: u64, day: Date) -> Option<&str> {
        self.spells.get(&cik)?.iter().find(|it| it.covers(day)).map(|it| it.symbol.as_str())
    }

    pub fn doubts(&self) -> &[TickerDoubt] {
        &self.doubts
    }

    /// The digest of what the map says, however its file spells it. Receipts of every version hold
    /// it, so its method never changes.
    pub fn digest(&self) -> Digest {
        let spell = |it: &Spell| json!({"symbol": it.symbol, "start": it.start, "end": it.end});
        let companies = self.spells.iter().map(|(cik, all)| (cik, all.iter().map(spell).collect()));
        canonical::digest(&companies.collect::<BTreeMap<_, Value>>())
    }
}
