//! An episode that is driven by hand, and the config that a run records.
#![allow(clippy::unwrap_used)]

use jiff::civil::date;
use pit_episode::decision::{Decision, Pick};
use pit_episode::scoring::NoReturn;
use pit_episode::{Config, Episode, Study};
use pit_release::Release;
use pit_run::stored::v2;
use pit_run::{Outputs, RunOptions};
use pit_synth::filings::{Recipe, generate};
use pit_world::ToolsVersion;
use serde_json::{Value, json};

/// Decides as `stub_agent` does, for up to `sessions` sessions.
fn pick_every_new_row(episode: &mut Episode, sessions: usize) {
    for _ in 0..sessions {
        if episode.observe().is_some() {
            let keys = episode.call("pit_list", &json!({"new_only": true})).unwrap().row_keys;
            let picks = keys
                .iter()
                .map(|key| Pick::parse(&json!(key), pit_world::ToolsVersion::V2).unwrap());
            assert_eq!(episode.decide(Ok(&Decision::Picks(picks.collect()))), [0; 0]);
        }
    }
}

#[test]
fn a_copy_made_in_mid_episode_ends_as_the_run_does() {
    let folder = tempfile::tempdir().unwrap();
    let (start, end) = (date(2023, 3, 1), date(2023, 3, 14));
    let recipe = Recipe { start, end, companies: 5, filings_per_day: 2, seed: 1 };
    let files = generate(&recipe, folder.path()).unwrap();
    let keys = json!({
        "bundle_path": files.release, "bars_path": files.bars, "tickers_path": files.tickers,
        "clocks": "pit", "hold_sessions": 3,
    });
    let config = Config::from_value(&keys).unwrap();
    let outputs = Outputs::new(None, None, Some(folder.path().join("out")));
    let receipt = pit_run::run(config.clone(), &RunOptions::default(), &outputs, &|_| ()).unwrap();

    let release = Release::open(&files.release).unwrap();
    let study = Study::load(config, Some(release), ToolsVersion::default()).unwrap();
    let mut original = Episode::new(&study, study.spec.cells().next().unwrap()).unwrap();
    pick_every_new_row(&mut original, 4);
    let mut copy = original.clone();
    original.decide(Ok(&Decision::Picks(Vec::new())));
    pick_every_new_row(&mut copy, 100);

    let (stepped, run) = (copy.finish(), &receipt.body.cells[0]);
    assert!(run.trades > 0 && stepped.score.trades == run.trades);
    assert_eq!(stepped.score.total_return().map(pit_base::canonical::round), run.total_return);
    assert_eq!(original.finish().score.no_return, Some(NoReturn::Aborted));
}

#[test]
fn only_what_bears_on_the_result_is_recorded_of_a_model() {
    let recorded = |mut model: Value| {
        model["name"] = json!("m");
        v2::Config::from(&Config::from_value(&json!({"bundle_path": "r", "model": model})).unwrap())
    };
    let plain = recorded(json!({"endpoint": "http://127.0.0.1:1"}));
    let moved = json!({"endpoint": "http://localhost:2/v1", "api_key_env": "K", "budget": {"calls": 1}, "retries": 0});
    assert_eq!(recorded(moved), plain);
    assert_ne!(
        recorded(json!({"endpoint": "http://127.0.0.1:1", "llm": {"temperature": 1}})),
        plain
    );
    assert_eq!(recorded(json!({"endpoint": "https://a.example"})).model.host.unwrap(), "a.example");
}

#[test]
fn every_key_of_a_config_is_recorded() {
    let keys = json!({
        "bundle_path": "r", "bars_path": "b", "tickers_path": "t", "price_basis": "RAW",
        "decision": "Weights", "tools": "pit_bars", "lag_minutes": 1, "splits_path": "s",
        "dividends_path": "d", "universe_path": "u", "delisting_returns_path": "x",
        "costs": {"borrow_rate": "3%"}, "factors_path": "f", "bars_columns": {"close": "c"},
        "env": {"A": "b"}, "models": [{"name": "a"}, {"name": "b"}],
    });
    let mut config = Config::from_value(&keys).unwrap();
    config.bundle_format = pit_release::Format::Parquet;
    config.salt = Some("secret".to_owned());
    let recorded = v2::Config { bundle_format: Some(config.bundle_format), ..(&config).into() };
    let keys = |value: Value| Vec::from_iter(value.as_object().unwrap().keys().cloned());
    assert_eq!(keys(json!(recorded)), keys(json!(config)));
}

#[test]
fn picks_come_back_from_a_trajectory_unchanged() {
    let given = [
        json!({"row_key": "b", "side": "LONG", "weight": 1, "note": null}),
        json!({"row_key": "c", "side": "Short", "weight": 1.0 / 3.0, "confidence": 0.7, "note": "é"}),
    ];
    let picks =
        given.map(|pick| v2::Pick(Pick::parse(&pick, pit_world::ToolsVersion::V2).unwrap()));
    let stored = pit_base::canonical::to_string(&picks);
    assert_eq!(
        stored,
        r#"["b",{"confidence":0.700000,"note":"é","row_key":"c","side":"short","weight":0.333333}]"#
    );
    assert_eq!(serde_json::from_str::<Vec<v2::Pick>>(&stored).unwrap(), picks);
}
