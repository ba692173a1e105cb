//! JSON that every parser reads alike. With a repeated key, we could check one value while a person
//! or another program acts on the other.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};

const REPEATED: &str = "a key is repeated";

/// Parses JSON in which no object has a key twice.
///
/// ```
/// use pit_base::unambiguous::{is_repeated_key, parse};
///
/// let error = parse::<serde_json::Value>(br#"[{"a": 1, "\u0061": 2}]"#).unwrap_err();
/// assert!(is_repeated_key(&error));
/// ```
pub fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> serde_json::Result<T> {
    serde_json::from_slice::<DistinctKeys>(json)?;
    serde_json::from_slice(json)
}

pub fn is_repeated_key(error: &serde_json::Error) -> bool {
    error.to_string().starts_with(REPEATED)
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct DistinctKeys;

impl<'de> Deserialize<'de> for DistinctKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($scalar:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $scalar)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for DistinctKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
    accept!(visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::new();
        while let Some((key, Self)) = members.next_entry::<Key, Self>()? {
            if !keys.insert(key) {
                return Err(A::Error::custom(REPEATED));
            }
        }
        Ok(self)
    }
}
