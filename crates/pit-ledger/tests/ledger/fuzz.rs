//! Seeded mutations of good files. Each must give finite figures or an error, and never a panic.

use pit_base::Random;
use pit_input::settings;
use pit_input::table::Table;
use pit_ledger::*;
use pit_test_support::cases;
use serde_json::json;

use crate::files::{LAYOUTS, load};
use crate::settings::POLICY;

const PIECES: &str = ";|.|/|e308|e-320|%|{|}|[|(|T|Z|+25:00|PM|null|9999-12-31|1800-01-01|99999|\
    1e15|0.01|Date|Close|Ticker|split|volume|_|&a|*a|\\ud800";

fn mutate(random: &mut Random, text: &str) -> Vec<u8> {
    pit_test_support::mutate(random, text, &PIECES.split('|').collect::<Vec<_>>())
}

fn exercise(random: &mut Random, policy: &Policy, market: &Market) {
    let assumptions = Assumptions::all().nth(random.below(360)).unwrap();
    if let Ok(result) = backtest(policy, market, assumptions) {
        assert!(result.equity.iter().all(|equity| equity.is_finite() && *equity >= 0.0));
        assert!(result.stats.figures().into_iter().flatten().all(f64::is_finite));
    }
}

#[test]
fn tables() {
    let cells = "date;n\n\"Tue, Mar 5th, 2024 5:23 PM EST\";(1.234,5 €)\n13/1/24 00:00:00.5+0530;5M\n45356;1e3";
    let mut samples = LAYOUTS.map(|files| files[0].1).to_vec();
    samples.extend([cells; 10]);
    for mut random in cases("tables", 1000) {
        let sample = *random.choose(&samples);
        let bytes = mutate(&mut random, sample);
        let Ok(table) = Table::from_bytes("fuzz", bytes, &["date"]) else { continue };
        for column in table.columns() {
            let numbers = column.numbers().unwrap_or_default();
            assert!(numbers.into_iter().flatten().all(f64::is_finite));
            let dates = column.dates().unwrap_or_default();
            assert!(dates.into_iter().flatten().all(|date| (1800..2200).contains(&date.year())));
        }
    }
}

#[test]
fn vendors_layouts() {
    let policy = crate::policy(1000.0, json!({"A": 1}));
    let samples = [
        "PERMNO,date,TICKER,SHRCLS,PRC,DIVAMT,FACPR,CFACPR\n1,20240130,A,,-9,,,2\n1,20240131,A,,5,1,1,1\n",
        r#"{"ticker":"A","adjusted":true,"results":[{"c":1,"t":1706590800000},{"c":2,"t":1706677200000}]}"#,
        "date,close,adj close,split,dividend\n2024-01-30,10,4,,\n2024-01-31,5,4,2,0.1\n2024-02-01,4,4,,\n",
    ];
    let paid = "date,adjDividend,dividend\n2024-01-31,0.1,0.2\n";
    for mut random in cases("vendors_layouts", 500) {
        let (sample, is_paid_whole) = (*random.choose(&samples), random.below(2) == 0);
        let paid = if is_paid_whole { paid.into() } else { mutate(&mut random, paid) };
        if let Ok(market) =
            load(&[("A.csv", mutate(&mut random, sample)), ("paid.csv", paid)], &["A"])
        {
            exercise(&mut random, &policy, &market);
        }
    }
}

#[test]
fn prices() {
    let policy = crate::policy(1000.0, json!({"A": 0.6, "B": 0.4}));
    for mut random in cases("prices", 500) {
        let layout = *random.choose(&LAYOUTS);
        let mut files: Vec<_> =
            layout.iter().map(|(name, text)| (*name, Vec::from(*text))).collect();
        let victim = random.below(files.len());
        files[victim].1 = mutate(&mut random, layout[victim].1);
        if let Ok(market) = load(&files, &["A", "B"]) {
            exercise(&mut random, &policy, &market);
        }
    }
}

#[test]
fn policies() {
    let market = Market::new(crate::properties::scenario(1).1).unwrap();
    for mut random in cases("policies", 1000) {
        let text = String::from_utf8_lossy(&mutate(&mut random, POLICY)).into_owned();
        if let Ok(policy) = settings::parse(&text).and_then(Policy::from_value) {
            exercise(&mut random, &policy, &market);
        }
    }
}
