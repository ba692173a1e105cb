//! Settings as people type them: any letter case, any usual date, one item in place of a list.
//!
//! [`word`], [`words`], [`list`], [`text`], [`date`] and [`money`] are for serde's `deserialize_with`.

use jiff::civil::Date;
use pit_base::{Error, Result, did_you_mean};
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::table::{parse_date, parse_money, parse_number, quote, same_name};

/// A mapping with each key respelled as the one of `known` that it stands for. A key with no
/// value is dropped, so that its default holds.
pub fn tidy_keys(value: Value, known: &[&str]) -> Result<Map<String, Value>> {
    let mut tidy = respell_keys(value, known)?;
    tidy.retain(|_, value| !value.is_null());
    Ok(tidy)
}

/// Like [`tidy_keys`], but a key with no value stays, for a caller that refuses it.
pub fn respell_keys(value: Value, known: &[&str]) -> Result<Map<String, Value>> {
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
        let entry = tidy.entry(*name).or_insert(Value::Null);
        if entry.is_null() {
            *entry = value;
        } else if !value.is_null() {
            return Err(Error::new(format!("`{name}` is given twice")).hint("keep one"));
        }
    }
    Ok(tidy)
}

/// A number, or text such as `40%`.
pub fn to_number(value: &Value) -> Result<f64> {
    parse_number(&written(value))
}

/// A number, or text such as `$100,000`.
pub fn to_money(value: &Value) -> Result<f64> {
    value.as_str().map_or_else(|| to_number(value), parse_money)
}

/// A date in any usual spelling.
pub fn to_date(value: &Value) -> Result<Date> {
    parse_date(&written(value))
}

/// Reads as [`to_money`] does.
pub fn money<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    to_money(&Value::deserialize(input)?).map_err(de::Error::custom)
}

/// Reads as [`to_date`] does. A null is no date.
pub fn date<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Date>, D::Error> {
    Option::deserialize(input)?.as_ref().map(to_date).transpose().map_err(de::Error::custom)
}

/// A variant of an enum, in any letter case.
pub fn word<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<T, D::Error> {
    let word = String::deserialize(input)?.trim().to_lowercase();
    T::deserialize(Value::from(word)).map_err(de::Error::custom)
}

/// A [`list`] of [`word`]s.
pub fn words<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<Vec<T>, D::Error> {
    let words = list(input)?.into_iter().map(Value::from);
    words.map(|item| word(item).map_err(de::Error::custom)).collect()
}

/// Text, which YAML may have read as a number.
pub fn text<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    match Value::deserialize(input)? {
        item @ (Value::String(_) | Value::Number(_)) => Ok(written(&item)),
        _ => Err(de::Error::custom("expected text")),
    }
}

/// A list, one item, or items with commas between them.
pub fn list<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let text = |item: &Value| text(item).map(|it| it.trim().to_owned()).map_err(de::Error::custom);
    match Value::deserialize(input)? {
        Value::Array(items) => items.iter().map(text).collect(),
        one => Ok(text(&one)?.split(',').map(|item| item.trim().to_owned()).collect()),
    }
}

/// YAML reads form 4 and the date 20230301 as numbers.
fn written(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
