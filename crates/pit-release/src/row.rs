//! One filing, and the five times that say when it could be known.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use pit_base::{Error, Result};
use pit_calendar::in_new_york;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A filing as one arm shows it. Its text is kept apart, since a run holds text only as needed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// The row's name in its arm.
    pub row_key: RowKey,
    /// EDGAR's accession number; `None` in an arm that hides identity.
    pub accession: Option<String>,
    /// The subject, issuer or first filer; `None` in an arm that hides identity.
    pub cik: Option<u64>,
    /// The company's name on the day of the filing, or its pseudonym.
    pub company: String,
    /// The other parties that EDGAR lists the filing under, by CIK.
    pub co_filers: Vec<Filer>,
    /// The form, as EDGAR spells it.
    pub form: String,
    /// The items of a current report, such as `2.02`.
    pub items: Vec<String>,
    /// When it happened, was filed and went out.
    pub times: Times,
}

impl Row {
    /// The company, a space and the form.
    pub fn title(&self) -> String {
        format!("{} {}", self.company, self.form)
    }
}

/// A row together with its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Filing {
    /// The row.
    pub row: Row,
    /// Its text; empty when there is none.
    pub text: String,
}

/// A party to a filing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Filer {
    /// Its central index key; `None` in an arm that hides identity.
    pub cik: Option<u64>,
    /// Its name or pseudonym.
    pub company: String,
}

/// The five times of a row. Instants are whole seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Times {
    /// What the filing is about. Never a bound on knowledge.
    pub event_at: Option<Timestamp>,
    /// The date that EDGAR prints.
    pub filed_date: Date,
    /// The day on which the filing went out, and its partition.
    pub index_date: Date,
    /// EDGAR's receipt.
    pub acceptance_at: Option<Timestamp>,
    /// An instant by which the public is proven to have had it.
    pub available_at: Option<Timestamp>,
}

impl Times {
    /// Refuses an `available_at` that is before acceptance, or long before filing. The `pit` clock
    /// trusts it, so it would leak. Builders call this; the error names the row as `filing`.
    pub fn check(&self, filing: impl fmt::Display) -> Result<()> {
        let Self { available_at: Some(seen), filed_date, .. } = *self else { return Ok(()) };
        // A filing accepted on the eve of a long weekend is dated some days later.
        let is_long_before = in_new_york(seen).date() < filed_date.saturating_sub(7.days());
        let bound = match self.acceptance_at {
            Some(accepted) if seen < accepted => format!("EDGAR accepted it, at {accepted}"),
            None if is_long_before => format!("it was filed, on {filed_date}"),
            _ => return Ok(()),
        };
        Err(Error::new(format!("{filing} is said to be available at {seen}, before {bound}"))
            .hint("check the date and the time zone of `available_at`"))
    }
}

/// `row_` and 16 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowKey(pub(crate) u64);

impl fmt::Display for RowKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row_{:016x}", self.0)
    }
}

impl fmt::Debug for RowKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for RowKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_hex = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        text.strip_prefix("row_")
            .filter(|hex| hex.len() == 16 && hex.bytes().all(is_hex))
            .and_then(|hex| u64::from_str_radix(hex, 16).ok())
            .map(Self)
            .ok_or_else(|| Error::new("a row key is `row_` and 16 lower-case hex digits"))
    }
}

impl Serialize for RowKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for RowKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
