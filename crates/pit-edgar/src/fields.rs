//! Dates and numbers as EDGAR spells them.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use pit_base::{Error, Result};
use pit_calendar::{FIRST_DAY, LAST_DAY, from_new_york};
use pit_input::table::quote;

use crate::Progress;

/// Paper filings that EDGAR lists are dated before its own first day, but none before this.
const EARLIEST_DAY: Date = jiff::civil::date(1934, 1, 1);

/// Reads `YYYY-MM-DD`, `YYYYMMDD`, or the `YYMMDD` of the daily indexes of the 1990s.
pub(crate) fn day(text: &str) -> Result<Date> {
    let read = || {
        let number = |from, to| digits(text.get(from..to)?);
        let (year, month, day) = match text.as_bytes() {
            [_, _, _, _, b'-', _, _, b'-', _, _] => (number(0, 4)?, number(5, 7)?, number(8, 10)?),
            [_, _, _, _, _, _, _, _] => (number(0, 4)?, number(4, 6)?, number(6, 8)?),
            [b'9', _, _, _, _, _] => (1900 + number(0, 2)?, number(2, 4)?, number(4, 6)?),
            _ => return None,
        };
        Date::new(year as i16, month as i8, day as i8).ok().filter(|day| is_plausible(*day))
    };
    read().ok_or_else(|| Error::new(format!("{} is not a date", quote(text))))
}

pub(crate) fn is_plausible(day: Date) -> bool {
    (EARLIEST_DAY..=LAST_DAY).contains(&day)
}

/// The instant of a stamp in New York time. Midnight is EDGAR's placeholder for an unknown time.
pub(crate) fn new_york_stamp(wall_time: DateTime) -> Option<Timestamp> {
    (wall_time.time() != Time::midnight()).then(|| from_new_york(wall_time))
}

/// The start, in New York, of the day that a filing reports on. Filers type this date themselves,
/// and it bounds nothing, so one that cannot be read is left unknown.
pub(crate) fn event(period: &str) -> Option<Timestamp> {
    day(period).ok().map(|day| from_new_york(day.into()))
}

pub(crate) fn cik(text: &str) -> Result<u64> {
    digits(text).ok_or_else(|| Error::new(format!("{} is not a CIK", quote(text))))
}

/// SEC's JSON gives a number, or in some files its digits.
pub(crate) fn cik_in_json(value: &serde_json::Value) -> Result<u64> {
    cik(value.to_string().trim_matches('"'))
}

/// A data frame writes whole numbers as `320193.0` once its column has a gap.
pub fn cik_in_table(text: &str) -> Option<u64> {
    digits(text.strip_suffix(".0").unwrap_or(text))
}

/// Up to ten digits and nothing else, where `parse` would allow a sign.
fn digits(text: &str) -> Option<u64> {
    let fits = text.len() <= 10 && text.bytes().all(|byte| byte.is_ascii_digit());
    fits.then(|| text.parse().ok()).flatten()
}

/// A form's name as EDGAR spells it, from one that a person typed.
pub(crate) fn form(typed: &str) -> String {
    typed.trim().to_uppercase()
}

/// The forms of a `--forms` flag.
pub(crate) fn forms(typed: &[String], progress: &dyn Progress) -> BTreeSet<String> {
    let forms: BTreeSet<String> =
        typed.iter().map(|typed| form(typed)).filter(|form| !form.is_empty()).collect();
    if forms.is_empty() && !typed.is_empty() {
        progress.warn("--forms names no form, so filings of every form are taken");
    }
    forms
}

pub(crate) fn check_window(start: Option<Date>, end: Option<Date>) -> Result<()> {
    if let Some(day) =
        start.into_iter().chain(end).find(|day| !(FIRST_DAY..=LAST_DAY).contains(day))
    {
        return Err(Error::new(format!("{day} is outside EDGAR's time"))
            .hint(format!("give days from {FIRST_DAY} to {LAST_DAY}")));
    }
    match start.zip(end) {
        Some((start, end)) if end < start => {
            Err(Error::new(format!("the window {start} to {end} ends before it starts"))
                .hint("swap --start and --end"))
        }
        _ => Ok(()),
    }
}
