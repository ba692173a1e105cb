//! What scoring gives back: a cell's figures, and what became of each pick.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;
use pit_input::table::Cell;
use pit_ledger::Statistics;
use serde::{Deserialize, Serialize};

use crate::Choice;

/// One cell, scored.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    /// Its figures.
    pub summary: Summary,
    /// Equity at each close until the last holding has ended; empty when there is no return.
    pub equity: Vec<(Date, f64)>,
    /// One for each choice, in order.
    pub picks: Vec<Outcome>,
}

/// A cell's figures, as a receipt holds them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Final equity over initial capital, less 1.
    pub total_return: Option<f64>,
    /// Why there is no `total_return`.
    pub no_return_reason: Option<String>,
    /// Orders filled, after netting.
    pub trades: u64,
    /// The ledger's statistics.
    pub statistics: Option<Statistics>,
    /// The benchmark's return over the same days, with no costs.
    pub benchmark_return: Option<f64>,
    /// `total_return` less `benchmark_return`.
    pub excess_return: Option<f64>,
    /// How many picks met each fate.
    pub picks: BTreeMap<Fate, u64>,
}

/// What became of a pick. The first four were traded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It was held for the holding period.
    Traded,
    /// It could not leave on time, and left at the first open at which it could.
    SoldLate,
    /// The bars ended first, so it is valued at its last close.
    StillHeld,
    /// Its series ended while others went on.
    Delisted,
    /// Its key named no row that was knowable.
    NotKnowable,
    /// The same decision had picked its row already.
    Duplicate,
    /// Neither its filer nor a co-filer had a symbol that day.
    NoTicker,
    /// Its symbol had no opening price that day.
    NoBar,
    /// Its symbol was halted that day.
    Halted,
    /// Its share came to no whole share, or to no more than its fee.
    TooSmall,
    /// Earlier picks held all the cash, or had lost it.
    NoCash,
}

impl Fate {
    /// Whether the pick became a position.
    pub fn was_traded(self) -> bool {
        matches!(self, Self::Traded | Self::SoldLate | Self::StillHeld | Self::Delisted)
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A pick, and what became of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    /// The session at which it was made, and entered if it was traded.
    pub session: Date,
    /// The pick.
    pub choice: Choice,
    /// Its row's symbol that day.
    pub symbol: Option<String>,
    /// How it ended, or why it never began.
    pub fate: Fate,
    /// Its entry and exit.
    pub trade: Option<Trade>,
}

/// A pick's entry and exit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trade {
    /// Shares bought or sold short at entry.
    pub shares: f64,
    /// The open at which it entered.
    pub entry_price: f64,
    /// The day on which it left, or was last valued.
    pub exit_date: Date,
    /// The price at which it did; `None` for a delisting with no declared return.
    pub exit_price: Option<f64>,
    /// Its return for its side, with splits and dividends and before costs.
    pub gain: Option<f64>,
}

impl Outcome {
    /// The headers of [`cells`](Self::cells).
    pub const COLUMNS: [&str; 10] = [
        "session_date",
        "symbol",
        "side",
        "weight",
        "fate",
        "shares",
        "entry_price",
        "exit_date",
        "exit_price",
        "return",
    ];

    /// Its part of a line of `picks.csv`.
    pub fn cells(&self) -> [Cell; 10] {
        [
            self.session.into(),
            self.symbol.as_deref().into(),
            self.choice.side.to_string().as_str().into(),
            self.choice.weight.into(),
            self.fate.to_string().as_str().into(),
            self.trade.map(|trade| trade.shares).into(),
            self.trade.map(|trade| trade.entry_price).into(),
            self.trade.map(|trade| trade.exit_date).into(),
            self.trade.and_then(|trade| trade.exit_price).into(),
            self.trade.and_then(|trade| trade.gain).into(),
        ]
    }
}
