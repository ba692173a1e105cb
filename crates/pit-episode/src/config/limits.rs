//! The range of each number of a config, for the checks and for the schema alike.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pit_base::{Error, Result};
use schemars::Schema;
use serde_json::Value;

pub(crate) const REPEATS: RangeInclusive<u32> = 1..=1_000;
pub(crate) const PROBE_QUESTIONS: RangeInclusive<usize> = 1..=10_000;
pub(crate) const SHARE: RangeInclusive<f64> = 0.0..=1.0;
pub(crate) const DECISION_TIMEOUT_SECONDS: RangeInclusive<f64> = 0.001..=86_400.0;
/// Up to a leap year.
pub(crate) const LAG_MINUTES: RangeInclusive<u32> = 0..=527_040;
pub(crate) const HOLD_SESSIONS: RangeInclusive<usize> = 1..=10_000;
pub(crate) const INITIAL_CAPITAL: RangeInclusive<f64> = 1.0..=1e15;
pub(crate) const MAX_ROWS: RangeInclusive<usize> = 1..=1_000;
pub(crate) const TEMPERATURE: RangeInclusive<f64> = 0.0..=2.0;

/// Refuses a value of `key` that is out of its range.
pub(crate) fn check<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::new(format!("`{key}` is {value}"))
        .hint(format!("it must be from {least} to {most}")))
}

/// Puts a range into a key's schema.
pub(crate) fn within<T: Copy + Into<Value>>(range: RangeInclusive<T>) -> impl Fn(&mut Schema) {
    move |schema| {
        schema.insert("minimum".to_owned(), (*range.start()).into());
        schema.insert("maximum".to_owned(), (*range.end()).into());
    }
}
