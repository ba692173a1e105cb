//! Configs.

use pit_episode::Config;
use pit_input::settings;
use pit_test_support::{fuzz, mutate, spoil};
use serde_json::{Value, json};

use crate::study::Study;

const YAML: &str = "\
$schema: ./config.schema.json
bars_path: prices
bundle_path: release
decision: scores
clocks: [pit, 'leaky:bars']
forms: 8-K, 4
start: March 4, 2024
initial_capital: 1000.5
costs: {proportional: 5%, borrow_rate: 0.03}
env: &variables {ROUNDS: 2, QUIET: true}
models:
  - {name: A, endpoint: 'https://a.example:8/v1', training_cutoff: 2025-06, budget: {calls: 5}}
  - name: B
";

/// These are only read, so no endpoint is called.
#[test]
fn fuzzed_text_that_is_a_config_is_read_back_as_a_run_keeps_it() {
    let pieces =
        ["{", "}", "[", "]", "null", "&a ", "*variables", "<<: ", "1e999", "\\ud800", "- "];
    let make =
        |random: &mut _| String::from_utf8_lossy(&mutate(random, YAML, &pieces)).into_owned();
    fuzz("config as text", 500, make, |text| {
        let read = settings::parse(text).and_then(|keys| Config::from_value(&keys));
        let Ok(kept) = read.map(|config| json!(config)) else { return false };
        assert_eq!(json!(Config::from_value(&kept).unwrap()), kept);
        true
    });
}

#[test]
fn fuzzed_configs_that_run_are_verified() {
    let study = Study::new();
    let make = |random: &mut pit_base::Random| {
        let decision = *random.choose(&["picks", "weights", "scores"]);
        let mut choices = json!({
            "arms": [random.choose(&["main", "blind"])], "clocks": [random.choose(&["leaky", "dump"])],
            "start": "2024-03-04", "end": "2024-03-08", "forms": [], "lookback_days": 1, "lag_minutes": 5,
            "session_source": random.choose(&["bars", "partitions", "exchange"]), "initial_capital": 1e4,
            "delisting_return": -0.3, "probe": true, "probe_questions": 2, "seed": 1,
            "max_failed_share": 0.5, "model": {"training_cutoff": "2024-03-06"},
            "assumptions": {"cost_model": "per_share", "share_mode": "whole"},
            "costs": {"per_share": 0.01, "per_share_minimum": 1.0, "borrow_rate": 0.5},
        });
        match decision {
            "picks" => choices["hold_sessions"] = json!(2),
            _ => choices["decide_at"] = json!("close"),
        }
        spoil(random, &mut choices);
        let mut keys = study.keys(decision);
        choices.as_object().into_iter().flatten().for_each(|(key, it)| keys[key] = it.clone());
        keys
    };
    fuzz("config", 30, make, |keys: &Value| study.runs(keys));
}
