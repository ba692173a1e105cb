//! The three policies for when a record counts as known.

use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use pit_base::{Error, did_you_mean};
use serde::{Deserialize, Serialize};

/// When a record counts as known. Each source gives its records an instant under each clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Clock {
    /// The usual mistake for that kind of data, such as a join on dates.
    Leaky,
    /// Waiting until the record's day has ended.
    Dump,
    /// The best evidence of when the public had it.
    Pit,
}

impl Clock {
    /// All three, from the most to the least naive.
    pub const ALL: [Self; 3] = [Self::Leaky, Self::Dump, Self::Pit];

    /// Whether anyone could have traded on what this clock shows at an opening bell.
    pub fn is_reachable(self) -> bool {
        self != Self::Leaky
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Clock {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|clock| clock.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::new(format!("there is no clock `{name}`"))
                .hint(did_you_mean(name, Self::ALL.map(Self::name)))
        })
    }
}

/// When `leaky` has a record that is dated `day`.
pub(crate) fn day_begins(day: Date) -> Timestamp {
    in_utc(day.at(0, 0, 0, 0))
}

/// When `dump` has it.
pub(crate) fn day_ends(day: Date) -> Timestamp {
    in_utc(day.at(23, 59, 59, 0))
}

fn in_utc(time: DateTime) -> Timestamp {
    Offset::UTC.to_timestamp(time).unwrap_or(Timestamp::MAX)
}
