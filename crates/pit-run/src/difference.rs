//! Names the first place at which two JSON values part.

use std::collections::BTreeSet;

use pit_base::{Error, Result, canonical};
use serde::Serialize;
use serde_json::{Value, json};

/// A failed check that names the first difference, in the order of keys, at the six decimals that
/// a receipt keeps.
pub(crate) fn agree<T: Serialize + PartialEq>(recorded: &T, derived: &T) -> Result<()> {
    if recorded == derived {
        return Ok(());
    }
    let Some(Difference { subject, values: [recorded, derived] }) =
        first_difference(&json!(recorded), &json!(derived))
    else {
        return Ok(());
    };
    Err(Error::failed_check(format!(
        "{subject} is recorded as {recorded:.120} but comes to {derived:.120}"
    )))
}

pub(crate) struct Difference {
    /// The key, as a message names it.
    pub(crate) subject: String,
    pub(crate) values: [String; 2],
}

pub(crate) fn first_difference(one: &Value, other: &Value) -> Option<Difference> {
    find(Some(one), Some(other), "")
}

fn find(recorded: Option<&Value>, derived: Option<&Value>, path: &str) -> Option<Difference> {
    match (recorded, derived) {
        (Some(Value::Object(recorded)), Some(Value::Object(derived))) => {
            let keys: BTreeSet<&String> = recorded.keys().chain(derived.keys()).collect();
            keys.into_iter()
                .find_map(|key| find(recorded.get(key), derived.get(key), &format!("{path}.{key}")))
        }
        (Some(Value::Array(recorded)), Some(Value::Array(derived))) => {
            (0..recorded.len().max(derived.len()))
                .find_map(|n| find(recorded.get(n), derived.get(n), &format!("{path}[{n}]")))
        }
        _ => {
            let [recorded, derived] = [recorded, derived]
                .map(|value| value.map_or("nothing".to_owned(), canonical::to_string));
            let subject =
                path.strip_prefix('.').map_or("this".to_owned(), |path| format!("`{path}`"));
            (recorded != derived).then_some(Difference { subject, values: [recorded, derived] })
        }
    }
}
