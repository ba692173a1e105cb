//! The ledger, through its public interface.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod bad_rows;
mod bases;
mod by_hand;
mod cases;
mod diagnosis;
mod files;
mod fuzz;
mod properties;
mod settings;
mod vendors;
mod version_1;

use jiff::civil::Date;
use pit_input::prices::{Bar, Dividend, Series};
use pit_ledger::{Assumptions, Policy};
use serde_json::{Value, json};

fn day(text: &str) -> Date {
    text.parse().unwrap()
}

/// A series from rows of date, open and close.
fn series(symbol: &str, rows: &[(&str, f64, f64)]) -> Series {
    let bar =
        |&(date, open, close)| Bar { date: day(date), open: Some(open), close, halted: false };
    Series { symbol: symbol.into(), bars: rows.iter().map(bar).collect(), ..Series::default() }
}

fn dividend(ex_date: &str, pay_date: &str, amount: f64) -> Dividend {
    Dividend { ex_date: day(ex_date), pay_date: Some(day(pay_date)), amount }
}

/// A monthly policy over the year 2024.
fn policy(capital: f64, targets: Value) -> Policy {
    let policy = json!({"initial_capital": capital, "start": "2024-01-01", "end": "2024-12-31",
        "rebalance": "monthly", "targets": targets});
    Policy::from_value(policy).unwrap()
}

/// The first combination that has all these values.
fn assume(values: &str) -> Assumptions {
    let has_all = |all: &Assumptions| values.split(' ').all(|value| all.values().contains(&value));
    Assumptions::all().find(has_all).unwrap()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-10 * b.abs().max(1.0);
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(agree, "found {found:?}\nexpected {expected:?}");
}

#[track_caller]
fn assert_refused<T>(result: pit_base::Result<T>, expected: &str) {
    let message = result.err().map_or("it was accepted".to_owned(), |error| error.to_string());
    assert!(message.contains(expected), "{message}\nexpected: {expected}");
}
