//! From a file or plain data to a checked config.

use std::path::Path;

use pit_base::atomic::folder_of;
use pit_base::{Error, Result, canonical, items};
use pit_input::{lenient, settings};
use pit_world::Clock;
use serde_json::{Value, json};

use super::Config;

impl Config {
    /// Reads a JSON or YAML file. A relative path in it starts from the file's folder, or from the
    /// working folder if only that has it.
    pub fn read(path: &Path) -> Result<Self> {
        let keys = settings::read_value_keeping_digits(path, "initial_capital")?;
        let mut config = Self::from_value(&keys).map_err(|error| error.in_file(path))?;
        config.file = Some(path.to_owned());
        for named in config.paths_mut() {
            let beside_config = folder_of(path).join(&named);
            if folder_of(path) != Path::new(".") && (beside_config.exists() || !named.exists()) {
                *named = beside_config;
            }
        }
        Ok(config)
    }

    /// Reads the keys of a config from plain data. Relative paths start from the working folder.
    pub fn from_value(keys: &Value) -> Result<Self> {
        if !keys.is_object() {
            return Err(Error::new("a config is an object of keys and values")
                .hint(r#"the smallest is {"bundle_path": "RELEASE"}"#));
        }
        let defaults = json!(Self::default());
        let known = defaults.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        // The receipt holds six decimals, so the run must not act on more.
        let mut keys = canonical::as_recorded(keys);
        remove_schema(&mut keys)?;
        let keys = lenient::tidy_keys(keys, &Vec::from_iter(known))?;
        let (names_clocks, keys) = (keys.contains_key("clocks"), Value::from(keys));
        check_objects(&keys, &defaults, "")?;
        check_list_of_models(&keys["models"], &defaults["model"])?;
        let mut config: Self = settings::from_value(keys)?;
        config.initial_capital = canonical::round(config.initial_capital);
        config.bundle_path.take_if(|path| path.as_os_str().is_empty());
        if config.decision.is_portfolio() && !names_clocks {
            config.clocks = vec![Clock::Pit];
        }
        config.check().map(|()| config)
    }
}

/// `$schema` tells an editor where the JSON Schema is, and is no part of the run.
fn remove_schema(keys: &mut Value) -> Result<()> {
    match keys.as_object_mut().and_then(|keys| keys.remove("$schema")) {
        None | Some(Value::String(_)) => Ok(()),
        Some(_) => Err(Error::new("`$schema` is not text").hint("give the path of the schema")),
    }
}

/// Serde would take a list for an object, and its items for the keys in their order.
fn check_objects(given: &Value, defaults: &Value, path: &str) -> Result<()> {
    for (key, default) in defaults.as_object().into_iter().flatten().filter(|it| it.1.is_object()) {
        if given[key].is_array() {
            return Err(Error::new(format!("`{path}{key}` is a list"))
                .hint("write one object of keys and values"));
        }
        check_objects(&given[key], default, &format!("{path}{key}."))?;
    }
    Ok(())
}

fn check_list_of_models(given: &Value, defaults: &Value) -> Result<()> {
    let is_list = given.as_array().is_some_and(|all| all.iter().all(Value::is_object));
    if !is_list && !given.is_null() {
        return Err(Error::new("`models` is not a list of objects")
            .hint(r#"write [{"name": "A", "endpoint": "…"}, {"name": "B", "endpoint": "…"}]"#));
    }
    let mut models = items(given).iter().enumerate();
    models
        .try_for_each(|(place, model)| check_objects(model, defaults, &format!("models[{place}].")))
}
