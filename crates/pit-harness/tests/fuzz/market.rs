//! The market's files: bars, splits, dividends, ticker maps, universes, delisting returns and factors.

use pit_input::table::Table;
use pit_test_support::fuzz;
use serde_json::{Value, json};

use crate::mutant::Mutant;
use crate::study::Study;

/// Damages one of the files that `key` may name, and runs each kind of decision on it in turn.
fn fuzz_key(key: &str, names: &[&str], decisions: &[&str], count: u64) {
    let study = Study::new();
    let mut decisions = decisions.iter().cycle();
    let run = |mutant: &Mutant| {
        let mut keys = study.keys(decisions.next().unwrap());
        keys[key] = json!(study.path(&mutant.name));
        if keys["decision"] != "picks" {
            (keys["bundle_path"], keys["lookback_days"]) = (Value::Null, Value::Null);
        }
        if mutant.name == "crsp.csv" {
            keys["end"] = json!("2024-03-06");
            for key in ["splits_path", "dividends_path", "benchmark_symbol"] {
                keys[key] = Value::Null;
            }
        }
        study.runs(&keys)
    };
    let make = |random: &mut pit_base::Random| {
        let name = *random.choose(names);
        Mutant::write(random, study.folder(), name)
    };
    fuzz(key, count, make, run);
}

const EVERY_KIND: [&str; 3] = ["weights", "picks", "scores"];

#[test]
fn fuzzed_bars() {
    fuzz_key("bars_path", &["bars.csv", "bars.csv", "crsp.csv"], &EVERY_KIND, 60);
}

#[test]
fn fuzzed_splits() {
    fuzz_key("splits_path", &["splits.csv", "splits.json"], &EVERY_KIND, 30);
}

#[test]
fn fuzzed_dividends() {
    fuzz_key("dividends_path", &["paid.csv", "paid.json"], &EVERY_KIND, 30);
}

#[test]
fn fuzzed_ticker_maps() {
    let secs = ["company_tickers.json", "company_tickers_exchange.json", "ticker.txt"];
    fuzz_key("tickers_path", &[["tickers.csv"; 3], secs].concat(), &EVERY_KIND, 60);
}

#[test]
fn fuzzed_universes() {
    fuzz_key("universe_path", &["universe.csv"], &["weights", "scores"], 30);
}

#[test]
fn fuzzed_delisting_returns() {
    fuzz_key("delisting_returns_path", &["delistings.csv"], &EVERY_KIND, 30);
}

#[test]
fn fuzzed_factors() {
    fuzz_key("factors_path", &["factors.csv"], &EVERY_KIND, 30);
}

/// Both samples have a time zone in Arrow's schema, which is read by hand.
#[test]
fn fuzzed_parquet_tables() {
    let study = Study::new();
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../pit-ledger/tests/ledger/samples");
    for name in ["berlin.parquet", "new_york.parquet"] {
        fs_err::copy(format!("{samples}/{name}"), study.path(name)).unwrap();
    }
    let make = |random: &mut pit_base::Random| {
        let name = *random.choose(&["berlin.parquet", "new_york.parquet", "release/facts.parquet"]);
        Mutant::write(random, study.folder(), name)
    };
    fuzz("Parquet tables", 500, make, |mutant| {
        let Ok(table) = Table::read(&study.path(&mutant.name), &["date"]) else { return false };
        for column in table.columns() {
            assert!(column.numbers().unwrap_or_default().into_iter().flatten().all(f64::is_finite));
            column.dates().ok();
        }
        true
    });
}
