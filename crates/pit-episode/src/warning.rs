//! Doubts about a run's data, which a second reader should see too.

use jiff::civil::Date;
use pit_input::tickers::TickerDoubt;
use pit_ledger::PriceDoubt;
use serde::{Deserialize, Serialize};

/// A doubt, as a code and its numbers. None makes a run invalid. The words for each are in pit-run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Warning {
    SessionsOnClosedDays(Days),
    OpenDaysWithoutSession(Days),
    UnreadIndexes(Days),
    SessionsWithoutBars {
        count: usize,
        sessions: usize,
        first: Date,
    },
    BarsOnClosedDays {
        count: usize,
        first: Date,
    },
    /// The same days, in a portfolio's run.
    ReturnsOnClosedDays {
        count: usize,
        first: Date,
    },
    SeriesThatEnd {
        count: usize,
        symbol: String,
        last_day: Date,
        delisting_return: Option<f64>,
    },
    SeriesThatGoFlat {
        count: usize,
        symbol: String,
        from: Date,
    },
    SeriesThatResume {
        count: usize,
        symbol: String,
        on: Date,
    },
    TickerChanges {
        count: usize,
        from: String,
        to: String,
        on: Date,
        change: f64,
    },
    RowsWithoutBars {
        rows_with_bars: usize,
        rows: usize,
    },
    PricesInAgentFiles {
        count: usize,
        file: String,
        symbol: String,
    },
    MembersWithoutBars {
        count: usize,
        members: usize,
        symbol: String,
    },
    MembersWithoutFacts {
        count: usize,
        members: usize,
        symbol: String,
    },
    FactsBesideRebasedPrices,
    FactsNotMasked {
        count: usize,
        concept: String,
    },
    SplitsAfterLastBar {
        count: usize,
        symbol: String,
        on: Date,
    },
    PricesNotInCents {
        count: usize,
        symbol: String,
    },
    PicksOfTheLastMinutes {
        count: usize,
        picks: usize,
    },
    #[serde(untagged)]
    Tickers(TickerDoubt),
    #[serde(untagged)]
    Prices(PriceDoubt),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Days {
    pub count: usize,
    /// The first five.
    pub first: Vec<Date>,
}

impl Days {
    pub(crate) fn of(mut days: impl Iterator<Item = Date>) -> Option<Self> {
        let first: Vec<Date> = days.by_ref().take(5).collect();
        (!first.is_empty()).then(|| Self { count: first.len() + days.count(), first })
    }
}
