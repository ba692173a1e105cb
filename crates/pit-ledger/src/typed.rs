//! Keys and values of settings as people type them.

use jiff::civil::Date;
use pit_base::{Error, Result, did_you_mean};
use pit_input::table::{parse_date, parse_money, parse_number, quote, same_name};
use serde_json::{Map, Value};

/// A mapping with each key respelled as the one of `known` that it stands for.
pub(crate) fn tidy_keys(value: Value, known: &[&str]) -> Result<Map<String, Value>> {
    let entries = match value {
        Value::Object(entries) => entries,
        Value::Null => Map::new(),
        _ => {
            return Err(Error::new("expected keys with values")
                .hint(format!("write `key: value` for: {}", known.join(", "))));
        }
    };
    let mut tidy = Map::new();
    for (key, value) in entries {
        let name = known.iter().find(|name| same_name(&key, name)).ok_or_else(|| {
            Error::new(format!("unknown key {}", quote(&key)))
                .hint(did_you_mean(&key, known.iter().copied()))
        })?;
        if tidy.insert((*name).to_owned(), value).is_some() {
            return Err(Error::new(format!("`{name}` is given twice")).hint("keep one"));
        }
    }
    Ok(tidy)
}

pub(crate) fn number(key: &str, value: &Value) -> Result<f64> {
    parse_number(&text(value)).map_err(|error| error.about(quote(key)))
}

pub(crate) fn money(key: &str, value: &Value) -> Result<f64> {
    match value.as_str() {
        Some(text) => parse_money(text).map_err(|error| error.about(quote(key))),
        None => number(key, value),
    }
}

pub(crate) fn date(key: &str, value: &Value) -> Result<Date> {
    parse_date(&text(value)).map_err(|error| error.about(quote(key)))
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
