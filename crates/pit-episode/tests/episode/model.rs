//! The config's `model` object.

use pit_base::Result;
use pit_episode::Config;
use pit_episode::config::Model;
use pit_gateway::Api;
use serde_json::{Value, json};

fn read(mut more: Value) -> Result<Model> {
    for (key, value) in [("name", "m"), ("endpoint", "http://127.0.0.1:1")] {
        more.as_object_mut().unwrap().entry(key).or_insert(value.into());
    }
    Ok(Config::from_value(&json!({"bundle_path": "release", "model": more}))?.model)
}

#[test]
fn the_api_follows_the_host() {
    let api = |endpoint| read(json!({"endpoint": endpoint})).unwrap().connection().unwrap().api;
    assert_eq!(
        ["https://api.anthropic.com", "https://a.example"].map(api),
        [Api::Anthropic, Api::Openai]
    );
    assert!(Model::default().connection().is_none());
}

#[test]
fn settings_survive_the_trip_to_a_worker() {
    let model = read(json!({"llm": {"mode": "json_schema", "extra": {"seed": 1}}})).unwrap();
    assert_eq!(read(json!(model)).unwrap(), model);
}

#[test]
fn mistakes_are_named() {
    for (more, words) in [
        (json!({"api_key": "x"}), "did you mean `api_key_env`?"),
        (json!({"api_key_env": "sk-123"}), "never the key itself"),
        (json!({"budget": [5]}), "`model.budget` is a list"),
        (json!({"llm": []}), "`model.llm` is a list"),
        (json!({"name": null}), "needs `model.name`"),
        (json!({"name": "m:online"}), "searches the web"),
        (json!({"endpoint": "localhost:8080"}), "not an http or https URL"),
        (json!({"llm": {"max_steps": 0}}), "`model.llm.max_steps`"),
        (json!({"llm": {"extra": {"stream": true}}}), "cannot set `stream`"),
        (json!({"llm": {"extra": {"web_search_options": {}}}}), "lets the provider fetch"),
    ] {
        let error = read(more).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_list_is_not_taken_for_an_object() {
    for (key, list) in [("model", json!(["gpt", "1"])), ("assumptions", json!(["ignore"]))] {
        let error = Config::from_value(&json!({"bundle_path": "release", key: list})).unwrap_err();
        assert_eq!(error.cause(), format!("`{key}` is a list"));
    }
}
