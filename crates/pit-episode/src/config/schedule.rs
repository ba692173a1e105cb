//! When a portfolio is decided.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use pit_calendar::nyse;
use pit_ledger::Auction;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The exchange takes orders for its closing auction until this long before the bell.
const BEFORE_CLOSE: SignedDuration = SignedDuration::from_mins(10);

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DecideAt {
    /// The agent decides at the opening bell, and its orders fill at that open.
    #[default]
    Open,
    /// The agent decides ten minutes before the closing bell, early closes included, and its orders
    /// fill at that close.
    Close,
}

impl DecideAt {
    pub fn instant(self, day: Date) -> Timestamp {
        match self {
            Self::Open => nyse::opening_bell(day),
            Self::Close => nyse::closing_bell(day) - BEFORE_CLOSE,
        }
    }

    /// Nothing is held before a first fill at the close, so that day has no return of its own.
    pub(crate) fn closes_before_any_return(self) -> usize {
        usize::from(self == Self::Close)
    }

    /// The auction at which its orders fill.
    pub(crate) fn auction(self) -> Auction {
        match self {
            Self::Open => Auction::Open,
            Self::Close => Auction::Close,
        }
    }
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DecideEvery {
    /// The agent decides on every trading day.
    #[default]
    Session,
    /// The agent decides at the first session of each week.
    Week,
    /// The agent decides at the first session of each month.
    Month,
}

impl DecideEvery {
    /// About how many sessions lie between two decisions.
    pub(crate) fn sessions(self) -> usize {
        match self {
            Self::Session => 1,
            Self::Week => 5,
            Self::Month => 21,
        }
    }

    /// The first day of the period that `day` is in.
    pub(crate) fn period(self, day: Date) -> Date {
        match self {
            Self::Session => day,
            Self::Week => {
                let since_monday = i64::from(day.weekday().to_monday_zero_offset());
                day.saturating_sub(SignedDuration::from_hours(24 * since_monday))
            }
            Self::Month => day.first_of_month(),
        }
    }
}
