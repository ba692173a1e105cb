//! The config's `model` object.

use pit_base::Result;
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_episode::config::Model;
use pit_gateway::Api;
use pit_world::ToolsVersion::{V1, V2};
use serde_json::{Value, json};

fn config(mut more: Value) -> Result<Config> {
    for (key, value) in [("name", "m"), ("endpoint", "http://127.0.0.1:1")] {
        more.as_object_mut().unwrap().entry(key).or_insert(value.into());
    }
    Config::from_value(&json!({"bundle_path": "release", "model": more}))
}

fn read(more: Value) -> Result<Model> {
    Ok(config(more)?.model)
}

#[test]
fn the_api_follows_the_host() {
    let (openai, extra) = ("https://api.openai.com/v1", json!({"extra": {"seed": 1}}));
    for (model, version, api) in [
        (json!({"endpoint": "https://api.anthropic.com"}), V2, Api::Anthropic),
        (json!({"endpoint": "https://api.anthropic.com"}), V1, Api::Anthropic),
        (json!({"endpoint": "https://a.example"}), V2, Api::Openai),
        (json!({"endpoint": openai}), V2, Api::OpenaiResponses),
        (json!({"endpoint": openai}), V1, Api::Openai),
        (json!({"endpoint": openai, "llm": extra}), V2, Api::Openai),
        (json!({"endpoint": openai, "api": "openai"}), V2, Api::Openai),
        (json!({"endpoint": openai, "api": "openai_responses"}), V1, Api::OpenaiResponses),
    ] {
        assert_eq!(config(model).unwrap().as_of(version).connections()[0].api, api);
    }
    assert!(Config::default().connections().is_empty());
}

#[test]
fn only_anthropics_own_host_limits_the_temperature_to_1() {
    let start = |endpoint, llm| {
        AgentChoice::Llm
            .under(&config(json!({"endpoint": endpoint, "api": "anthropic", "llm": llm}))?)
    };
    for llm in [json!({"temperature": 1.2}), json!({"extra": {"temperature": 1.2}})] {
        let error = start("https://api.anthropic.com", llm.clone()).err().unwrap();
        assert_eq!(error.cause(), "`model.llm.temperature` is 1.2, and Anthropic takes at most 1");
        assert!(start("https://a.example", llm).is_ok());
    }
    assert!(start("https://api.anthropic.com", json!({"temperature": 1})).is_ok());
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
