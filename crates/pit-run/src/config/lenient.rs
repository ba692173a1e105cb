//! Values as people type them: any letter case, any usual date, one item in place of a list.

use jiff::civil::Date;
use pit_input::table::parse_date;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub(super) fn word<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
) -> Result<T, D::Error> {
    from_word(&String::deserialize(input)?)
}

pub(super) fn words<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
) -> Result<Vec<T>, D::Error> {
    list(input)?.iter().map(|word| from_word(word)).collect()
}

/// EDGAR spells every form in capitals.
pub(super) fn forms<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(list(input)?.iter().map(|form| form.to_uppercase()).collect())
}

pub(super) fn date<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Date>, D::Error> {
    let text = text(Value::deserialize(input)?)?;
    parse_date(&text).map(Some).map_err(|error| D::Error::custom(error.to_string()))
}

fn from_word<T: DeserializeOwned, E: serde::de::Error>(word: &str) -> Result<T, E> {
    T::deserialize(Value::from(word.trim().to_lowercase())).map_err(E::custom)
}

fn list<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(input)? {
        Value::Array(items) => items.into_iter().map(text).collect(),
        one => Ok(text(one)?.split(',').map(|item| item.trim().to_owned()).collect()),
    }
}

/// YAML reads form 4 and the date 20230301 as numbers.
fn text<E: serde::de::Error>(value: Value) -> Result<String, E> {
    match value {
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(E::custom("expected text")),
    }
}
