//! When a record counts as known.

use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use pit_base::{Error, did_you_mean};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// How one source is timed. Each source gives its records an instant under each policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumCount)]
#[strum(serialize_all = "snake_case")]
pub enum Policy {
    /// The usual mistake for that kind of data, such as a join on dates.
    Leaky,
    /// Waiting until the record's day has ended.
    Dump,
    /// The best evidence of when the public had it.
    Pit,
}

/// What can leak by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Leak {
    Documents,
    Bars,
    Facts,
    Universe,
}

/// A policy for each source: the same for all, or `leaky` for one and `pit` for the others.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    strum::Display,
    strum::IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Clock {
    /// Every source has its usual look-ahead, such as a join on dates. Nobody could trade on it.
    Leaky,
    /// A record is known once its day has ended.
    Dump,
    /// A record is known from the best evidence of when the public had it.
    Pit,
    /// Filings and news are known from midnight UTC on their date, and all else is as under `pit`.
    #[serde(rename = "leaky:documents")]
    #[strum(serialize = "leaky:documents")]
    LeakyDocuments,
    /// A bar is known from midnight UTC on its date, at the levels in the file. All else is `pit`.
    #[serde(rename = "leaky:bars")]
    #[strum(serialize = "leaky:bars")]
    LeakyBars,
    /// A fact has its last restated value from the end of its period. All else is `pit`.
    #[serde(rename = "leaky:facts")]
    #[strum(serialize = "leaky:facts")]
    LeakyFacts,
    /// The universe is that of the last day, and so has only survivors. All else is `pit`.
    #[serde(rename = "leaky:universe")]
    #[strum(serialize = "leaky:universe")]
    LeakyUniverse,
}

impl Clock {
    /// The three that treat all sources alike, from the most to the least naive.
    pub const UNIFORM: [Self; 3] = [Self::Leaky, Self::Dump, Self::Pit];

    /// The one source that it lets leak.
    pub fn only_leak(self) -> Option<Leak> {
        match self {
            Self::Leaky | Self::Dump | Self::Pit => None,
            Self::LeakyDocuments => Some(Leak::Documents),
            Self::LeakyBars => Some(Leak::Bars),
            Self::LeakyFacts => Some(Leak::Facts),
            Self::LeakyUniverse => Some(Leak::Universe),
        }
    }

    pub fn policy(self, source: Leak) -> Policy {
        match self {
            Self::Dump => Policy::Dump,
            _ if self == Self::Leaky || self.only_leak() == Some(source) => Policy::Leaky,
            _ => Policy::Pit,
        }
    }

    /// Whether anyone could have traded on what this clock shows at an opening bell.
    pub fn is_reachable(self) -> bool {
        matches!(self, Self::Dump | Self::Pit)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Clock {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = Self::VARIANTS.iter().copied();
        all.clone().find(|clock| clock.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            // `leaky:news` is nearest in spelling to the wrong one.
            let like = if name.contains(':') { "" } else { name };
            Error::new(format!("there is no clock `{name}`"))
                .hint(did_you_mean(like, all.map(Self::name)))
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
