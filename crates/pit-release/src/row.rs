//! One document, and the five times that say when it could be known.

use std::fmt;
use std::str::FromStr;

use jiff::civil::{Date, Time, time};
use jiff::{Timestamp, ToSpan};
use pit_base::{Error, Result};
use pit_calendar::edgar::{self, is_business_day};
use pit_calendar::in_new_york;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A filing or a story as one arm shows it. Its text is kept apart, since a run holds text only as
/// needed. A story has no accession, CIK or company.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Row {
    /// The row's identifier, which differs from arm to arm.
    pub row_key: RowKey,
    /// EDGAR's accession number; `None` in an arm that hides identity.
    pub accession: Option<String>,
    /// The subject, issuer or first filer; `None` in an arm that hides identity.
    pub cik: Option<u64>,
    /// The company's name on the day of the filing, or its pseudonym.
    pub company: String,
    /// The other parties that EDGAR lists the filing under, by CIK.
    pub co_filers: Vec<Filer>,
    pub form: String,
    /// The items of a current report, such as `2.02`.
    pub items: Vec<String>,
    /// When it happened, was filed and went out.
    pub times: Times,
    pub story: Option<Box<Story>>,
}

/// What a piece of news, a transcript or a post has that a filing has not.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    pub title: String,
    /// Whom it is about. Every arm has them in the order of the true symbols.
    pub symbols: Vec<String>,
    pub source: Option<String>,
    /// The vendor's identifier; `None` in a control arm, since it often counts up with time.
    pub story_id: Option<String>,
}

/// Runs `$body` for each field of a row, in stored order, with `$key` bound to the field's name.
/// Each field is borrowed or moved as `$row` is.
///
/// Every reader and writer of JSON and Parquet goes through this list. The order is alphabetical,
/// as canonical JSON requires, and the stored keys `text` and `title` follow it.
macro_rules! for_each_field {
    ($row:expr, |$key:pat_param, $field:ident| $body:expr) => {
        let $crate::Row { row_key, accession, cik, company, co_filers, form, items, times, story: _ } = $row;
        let $crate::Times { event_at, filed_date, index_date, acceptance_at, available_at } = times;
        for_each_field!(|$key, $field| $body, for acceptance_at accession available_at cik
            co_filers company event_at filed_date form index_date items row_key);
    };
    (|$key:pat_param, $field:ident| $body:expr, for $($name:ident)*) => {$({
        let ($key, $field) = (stringify!($name), $name);
        $body;
    })*};
}
pub(crate) use for_each_field;

/// The same for a story, whose keys come between those of its row and `text`.
macro_rules! for_each_story_field {
    ($story:expr, |$key:pat_param, $field:ident| $body:expr) => {
        let $crate::Story { source, story_id, symbols, title: _ } = $story;
        $crate::row::for_each_field!(|$key, $field| $body, for source story_id symbols);
    };
}
pub(crate) use for_each_story_field;

impl Row {
    /// The keys of a stored filing, in order.
    pub fn keys() -> Vec<&'static str> {
        let mut keys = Vec::new();
        for_each_field!(Self::default(), |key, _field| keys.push(key));
        [keys, vec!["text", "title"]].concat()
    }

    /// A story's own, or else the company, a space and the form.
    pub fn title(&self) -> String {
        let of_filing = || format!("{} {}", self.company, self.form);
        self.story.as_ref().map_or_else(of_filing, |story| story.title.clone())
    }
}

/// A row together with its text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filing {
    pub row: Row,
    /// Its text; empty when there is none.
    pub text: String,
}

/// A party to a filing.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Filer {
    /// Its central index key; `None` in an arm that hides identity.
    pub cik: Option<u64>,
    /// Its name or pseudonym.
    pub company: String,
}

/// The five times of a row. Instants are whole seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Times {
    /// When the reported event happened or the period ended. No clock uses it.
    pub event_at: Option<Timestamp>,
    /// The date that EDGAR prints.
    pub filed_date: Date,
    /// The day on which EDGAR published the filing. A release files the row under this day.
    pub index_date: Date,
    /// When EDGAR accepted the filing.
    pub acceptance_at: Option<Timestamp>,
    /// An instant by which the public is proven to have had it.
    pub available_at: Option<Timestamp>,
}

impl Times {
    /// The time in New York after which a filing may bear the next business day's date.
    pub const CUTOFF: Time = time(17, 30, 0, 0);

    /// The best evidence of when the public had it, if it has a stamp.
    pub fn public_at(&self) -> Option<Timestamp> {
        // What EDGAR accepts in the evening goes out when it opens on the next business day.
        let sent_out = |accepted: Timestamp| accepted.max(edgar::opening(self.index_date));
        self.available_at.or_else(|| self.acceptance_at.map(sent_out))
    }

    /// Refuses an `available_at` that is before the filing was or can have been accepted. The `pit`
    /// clock trusts it, so it would leak. The error names the row as `filing`.
    pub fn check(&self, filing: impl fmt::Display) -> Result<()> {
        let Self { available_at: Some(seen), filed_date, .. } = *self else { return Ok(()) };
        let (day, time_of_day) = (in_new_york(seen).date(), in_new_york(seen).time());
        // A filing accepted on the eve of a long weekend is dated some days later.
        let is_before_filing = day < filed_date.saturating_sub(7.days())
            || (day < filed_date && is_business_day(day) && time_of_day < Self::CUTOFF);
        let bound = match self.acceptance_at {
            Some(accepted) if seen < accepted => format!("EDGAR accepted it, at {accepted}"),
            None if is_before_filing => format!("it was filed, on {filed_date}"),
            _ => return Ok(()),
        };
        Err(Error::new(format!("{filing} is said to be available at {seen}, before {bound}"))
            .hint("check the date and the time zone of `available_at`"))
    }
}

/// `row_` and 16 hex digits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowKey(pub(crate) u64);

impl fmt::Display for RowKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row_{:016x}", self.0)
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
