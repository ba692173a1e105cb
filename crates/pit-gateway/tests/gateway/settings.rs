//! The config's `model` object.

use pit_base::Result;
use pit_gateway::{ChannelKind, ModelSettings};
use pit_input::settings;
use serde_json::{Value, json};

fn read(mut more: Value) -> Result<ModelSettings> {
    for (key, value) in [("name", "m"), ("endpoint", "http://127.0.0.1:1")] {
        more.as_object_mut().unwrap().entry(key).or_insert(value.into());
    }
    let model: ModelSettings = settings::from_value(more)?;
    model.check().map(|()| model)
}

#[test]
fn only_what_bears_on_the_result_reaches_the_receipt() {
    let view = |more| read(more).unwrap().receipt_view();
    let moved = json!({"endpoint": "http://localhost:2/v1", "api_key_env": "K", "budget": {"calls": 1}, "retries": 0});
    assert_eq!(view(moved), view(json!({})));
    assert_ne!(view(json!({"llm": {"temperature": 1}})), view(json!({})));
    assert_eq!(view(json!({"endpoint": "https://api.anthropic.com"}))["api"], "anthropic");
    assert_eq!(
        read(json!({"endpoint": "https://a.example"})).unwrap().channel(),
        ChannelKind::Hosted
    );
    assert_eq!(ModelSettings::default().channel(), ChannelKind::None);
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
        (json!({"name": null}), "needs `model.name`"),
        (json!({"name": "m:online"}), "searches the web"),
        (json!({"endpoint": "localhost:8080"}), "not an http or https URL"),
        (json!({"llm": {"max_steps": 0}}), "`llm.max_steps`"),
        (json!({"llm": {"extra": {"stream": true}}}), "cannot set `stream`"),
        (json!({"llm": {"extra": {"web_search_options": {}}}}), "lets the provider fetch"),
    ] {
        let error = read(more).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
