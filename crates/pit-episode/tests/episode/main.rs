//! Episodes, scoring, gaps, the probe and the `llm` agent, through the crate's public interface.
#![allow(clippy::unwrap_used)]

mod gaps;
mod inputs;
mod llm;
mod model;
mod probe;
mod probe_stocks;
mod providers;
mod trades;

use jiff::civil::{Date, date};
use pit_base::Result;
use pit_episode::Config;
use pit_episode::decision::{Choice, Side};
use pit_episode::scoring::{Account, Scope, Score, Scorer};
use pit_release::{ArmRows, Filing, Row, Salt, Times};
use serde_json::{Value, json};

const TICKERS: &str = "cik,symbol\n1,A\n2,B\n3,C\n4,D\n";

/// The first `count` sessions from Monday 6 March 2023.
fn sessions(count: usize) -> Vec<Date> {
    pit_calendar::nyse::sessions(date(2023, 3, 6), date(2030, 1, 1)).take(count).collect()
}

/// A long table in which each symbol opens and closes at its price of the day; 0 is no bar.
fn bars(series: &[(&str, &[f64])]) -> String {
    let mut table = "date,symbol,open,close\n".to_owned();
    for (symbol, prices) in series {
        for (day, price) in sessions(prices.len()).iter().zip(*prices).filter(|it| *it.1 > 0.0) {
            table += &format!("{day},{symbol},{price},{price}\n");
        }
    }
    table
}

/// A scorer with $1,000 and no costs, unless `overrides` says otherwise.
fn load(bars: &str, tickers: &str, overrides: Value) -> Result<Scorer> {
    let folder = tempfile::tempdir()?;
    let [bars_path, tickers_path] = ["bars.csv", "tickers"].map(|name| folder.path().join(name));
    std::fs::write(&bars_path, bars)?;
    std::fs::write(&tickers_path, tickers)?;
    let mut keys = json!({
        "bundle_path": "release", "bars_path": bars_path, "tickers_path": tickers_path,
        "initial_capital": 1000, "assumptions": {"cost_model": "none"},
    });
    keys.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    Ok(Scorer::load(&Config::from_value(&keys)?)?.unwrap())
}

fn row(cik: u64, day: Date, serial: usize) -> Row {
    let accession = format!("{cik:010}-23-{serial:06}");
    Row {
        row_key: Salt::default().row_key("main", &accession),
        accession: Some(accession),
        story: None,
        cik: Some(cik),
        company: format!("Company {cik}"),
        co_filers: Vec::new(),
        form: "8-K".to_owned(),
        items: Vec::new(),
        times: Times {
            event_at: None,
            filed_date: day,
            index_date: day,
            acceptance_at: None,
            available_at: None,
        },
    }
}

fn arm(rows: &[Row]) -> ArmRows {
    let filings = rows.iter().map(|row| Filing { row: row.clone(), text: String::new() });
    ArmRows::in_memory(filings.collect(), Vec::new()).unwrap()
}

fn scope<'a>(rows: &'a ArmRows, sessions: &'a [Date]) -> Scope<'a> {
    Scope { rows, start: sessions[0], sessions }
}

fn trade(scorer: &Scorer, scope: Scope, decisions: &[Vec<Choice>]) -> Score {
    let mut account = Account::new(scorer, scope).unwrap();
    decisions.iter().for_each(|choices| account.trade(choices));
    account.close()
}

fn long(row: usize) -> Choice {
    Choice { row: Some(row), symbol: Some(0), is_further: false, side: Side::Long, weight: 1.0 }
}

fn short(row: usize) -> Choice {
    Choice { side: Side::Short, ..long(row) }
}

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, expected: f64) {
    let found = found.into().unwrap();
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}
