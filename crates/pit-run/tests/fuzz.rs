//! Mutated configs, receipts and trajectories give a result or an error, and never a panic. Hashes
//! are made to agree again, so that the mutations reach what lies behind them.

#![allow(clippy::unwrap_used)]

use std::path::Path;

use jiff::civil::date;
use pit_base::{Digest, Random, canonical};
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_input::settings;
use pit_run::{Evidence, Outputs, RunOptions};
use pit_synth::filings::{Recipe, generate};
use serde_json::{Value, json};

const PIECES: [&str; 10] = ["{", "}", "[", "]", "null", "&a", "*a", "1e999", "\\ud800", "- "];

fn config_in(folder: &Path) -> Value {
    let spec = Recipe {
        start: date(2023, 3, 9),
        end: date(2023, 3, 14),
        companies: 5,
        filings_per_day: 2,
        seed: 1,
    };
    let files = generate(&spec, folder).unwrap();
    json!({
        "bundle_path": files.release, "bars_path": files.bars, "tickers_path": files.tickers,
        "arms": ["shifted"], "clocks": ["leaky", "pit"], "forms": [], "start": "2023-03-10", "end": "2023-03-14",
        "lookback_days": 1, "hold_sessions": 2, "initial_capital": 1e4, "delisting_return": -0.3,
        "probe": true, "probe_questions": 2, "seed": 1, "session_source": "bars", "max_failed_share": 0.5,
        "decision_timeout_seconds": 1, "model": {"training_cutoff": "2023-03-10"},
    })
}

/// Replaces one part of `value`, at any depth, with something extreme.
fn spoil(random: &mut Random, value: &mut Value) {
    let mut parts: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !parts.is_empty() && random.below(12) > 0 {
        let part = random.below(parts.len());
        return spoil(random, parts[part]);
    }
    let extremes = json!([
        null, true, 0, -1, 1, 3, 65_535, u64::MAX, 1e-7, 0.5, -0.5, 1e300, "", "é", "pit", "9999-12-31",
        "0001-01-01", "2023-03-11", [], {}, ["main"], {"row_key": "row_0000000000000000", "weight": 1e300},
    ]);
    *value = random.choose(extremes.as_array().unwrap()).clone();
}

/// A body less its sentences, which no check compares.
fn without_words(value: &Value) -> Value {
    const WORDS: [&str; 5] = ["note", "knowable", "warnings", "invalidated_by", "no_return_reason"];
    match value {
        Value::Array(items) => items.iter().map(without_words).collect(),
        Value::Object(keys) => (keys.iter().filter(|(key, _)| !WORDS.contains(&key.as_str())))
            .map(|(key, value)| (key.clone(), without_words(value)))
            .collect(),
        other => other.clone(),
    }
}

fn run(config: Config, folder: &Path) -> pit_base::Result<Evidence> {
    let options = RunOptions { agent: AgentChoice::Reader, ..RunOptions::default() };
    let outputs = Outputs::new(None, None, Some(folder.join("out")));
    let evidence =
        Evidence { trajectory: Some(outputs.trajectory.clone()), ..Evidence::of_data(&config) };
    pit_run::run(config, &options, &outputs, &|_| ()).map(|_| evidence)
}

#[test]
fn fuzzed_configs_that_run_also_recompute() {
    let folder = tempfile::tempdir().unwrap();
    let good = config_in(folder.path());
    for mut random in pit_test_support::cases("config text", 500) {
        let text = pit_test_support::mutate(&mut random, good.to_string(), &PIECES);
        let _ = settings::parse(&String::from_utf8_lossy(&text))
            .and_then(|keys| Config::from_value(&keys));
    }
    for mut random in pit_test_support::cases("config", 100) {
        let mut config = good.clone();
        spoil(&mut random, &mut config);
        if let Ok(evidence) = Config::from_value(&config).and_then(|it| run(it, folder.path())) {
            let found =
                pit_run::verify(&folder.path().join("out/receipt.json"), &evidence).unwrap();
            assert!(found.is_ok(), "{config}\n{found}");
        }
    }
}

#[test]
fn fuzzed_receipts_and_trajectories_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let evidence =
        run(Config::from_value(&config_in(folder.path())).unwrap(), folder.path()).unwrap();
    let [receipt_path, trajectory_path] =
        ["out/receipt.json", "out/trajectory.jsonl"].map(|it| folder.path().join(it));
    let good_receipt: Value = std::fs::read_to_string(&receipt_path).unwrap().parse().unwrap();
    let good_text = std::fs::read_to_string(&trajectory_path).unwrap();

    let mut passed = 0;
    for mut random in pit_test_support::cases("receipt", 150) {
        let mut receipt = good_receipt.clone();
        let mut lines: Vec<Value> = good_text.lines().map(|line| line.parse().unwrap()).collect();
        let (victim, line) = (random.below(3), random.below(lines.len()));
        match victim {
            0 => spoil(&mut random, &mut receipt["body"]),
            1 => spoil(&mut random, &mut lines[line]),
            _ => {}
        }
        let text: String = lines.iter().map(|line| canonical::to_string(line) + "\n").collect();
        let bytes = if victim == 2 {
            pit_test_support::mutate(&mut random, text, &PIECES)
        } else {
            text.into()
        };
        if victim > 0 {
            receipt["body"]["trajectory"]["sha256"] = json!(Digest::of(&bytes));
        }
        receipt["body_sha256"] = json!(canonical::digest(&receipt["body"]));
        std::fs::write(&trajectory_path, bytes).unwrap();
        std::fs::write(&receipt_path, receipt.to_string()).unwrap();

        let is_ok = pit_run::verify(&receipt_path, &evidence).is_ok_and(|found| found.is_ok());
        assert!(
            !is_ok
                || victim > 0
                || without_words(&receipt["body"]) == without_words(&good_receipt["body"]),
            "an edited body passed: {receipt}"
        );
        passed += u32::from(is_ok);
    }
    assert!(passed > 0, "some mutations change nothing, and those must pass");
}
