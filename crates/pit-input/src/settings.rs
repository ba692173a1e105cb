//! The one reader of users' settings files (configs, policies, assumptions), JSON or YAML.

use std::fmt;
use std::io::Read;
use std::path::Path;

use pit_base::{Error, Result, did_you_mean};
use serde::Deserializer as _;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use crate::table::same_name;

const MAX_BYTES: u64 = 1 << 20;

/// Reads a settings file into `T`, which should deny unknown fields.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    from_value(read_value(path)?).map_err(|error| error.in_file(path))
}

/// Reads a settings file as plain data.
pub fn read_value(path: &Path) -> Result<Value> {
    parse(&read_text(path)?).map_err(|error| error.in_file(path))
}

/// Like [`read_value`], but a decimal under the top-level `key` stays text, as it was written.
/// To YAML and JSON, `100.000` is just one hundred.
pub fn read_value_keeping_digits(path: &Path, key: &str) -> Result<Value> {
    let text = read_text(path)?;
    let mut value = parse(&text).map_err(|error| error.in_file(path))?;
    for (name, entry) in value.as_object_mut().into_iter().flatten() {
        if entry.is_f64() && same_name(name, key) {
            let written = serde_saphyr::with_deserializer_from_str(&text, |yaml| {
                yaml.deserialize_map(TextUnder(name))
            });
            *entry = written.map_err(|error| invalid(&error).in_file(path))?.into();
        }
    }
    Ok(value)
}

struct TextUnder<'a>(&'a str);

impl<'de> Visitor<'de> for TextUnder<'_> {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys with values")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
        let mut text = None;
        while let Some(key) = map.next_key::<String>()? {
            if key == self.0 {
                text = Some(map.next_value()?);
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(text)
    }
}

fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    fs_err::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::new("a settings file may hold at most 1 MiB")
            .in_file(path)
            .hint("check that this is the file you meant"));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Parses settings. JSON is read as YAML, of which it is a subset, so a repeated key is an error.
pub fn parse(text: &str) -> Result<Value> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| invalid(&error))
}

fn invalid(error: &serde_saphyr::Error) -> Error {
    let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    Error::new(format!("this is not valid JSON or YAML: {cause}"))
}

/// Turns plain data into `T`. An error names the key, and the nearest known name to an unknown one.
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let (key, message) = (error.path().to_string(), error.inner().to_string());
        // Serde words these as: unknown field `a`, expected one of `b`, `c`.
        let mut names = message.split('`').skip(1).step_by(2);
        let first = names.next().unwrap_or_default();
        if message.starts_with("unknown field") {
            Error::new(format!("unknown key `{key}`")).hint(did_you_mean(first, names))
        } else if message.starts_with("unknown variant") {
            Error::new(format!("`{key}` cannot be `{first}`")).hint(did_you_mean(first, names))
        } else if key == "." {
            Error::new(message.replace("missing field", "missing key"))
        } else {
            Error::new(format!("`{key}`: {}", message.replace("missing field", "missing key")))
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_repeated_key_is_named_in_a_users_words() {
        let cause = super::parse("end: 1\nend: 2").unwrap_err().to_string();
        assert!(cause.contains("duplicate mapping key `end` is not allowed here"), "{cause}");
    }
}
