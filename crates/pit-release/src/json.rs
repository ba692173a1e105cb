//! A row's JSON form, which releases, tools and Python all share.

use std::collections::BTreeMap;

use pit_base::{Error, Result, did_you_mean};
use pit_input::settings;
use serde::de::DeserializeOwned;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::{Map, Value};

use crate::row::{Filing, Row, for_each_field};

/// A row as a JSON object with sorted keys. `serde_json` writes it in canonical form.
#[derive(Debug, Clone, Copy)]
pub struct RowJson<'a> {
    row: &'a Row,
    text: Option<&'a str>,
}

impl Row {
    pub fn json(&self) -> RowJson<'_> {
        RowJson { row: self, text: None }
    }

    pub fn json_with_text<'a>(&'a self, text: &'a str) -> RowJson<'a> {
        RowJson { row: self, text: Some(text) }
    }
}

impl Serialize for RowJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { row, text } = *self;
        let mut object = serializer.serialize_struct("Row", 13 + usize::from(text.is_some()))?;
        for_each_field!(row, |key, field| object.serialize_field(key, field)?);
        if let Some(text) = text {
            object.serialize_field("text", text)?;
        }
        object.serialize_field("title", &format_args!("{} {}", row.company, row.form))?;
        object.end()
    }
}

impl Filing {
    /// Reads a row's JSON form. It needs `row_key`, `company`, `form` and the two dates; `title`
    /// follows from these and is ignored.
    pub fn from_json(value: Value) -> Result<Self> {
        const REQUIRED: [&str; 5] = ["company", "filed_date", "form", "index_date", "row_key"];
        let mut object: Map<String, Value> = settings::from_value(value)?;
        let missing = REQUIRED.into_iter().find(|key| !object.contains_key(*key));
        let mut filing = Self::default();
        for_each_field!(&mut filing.row, |key, field| *field = take(&mut object, key)?);
        filing.text = take(&mut object, "text")?;
        take::<Option<String>>(&mut object, "title")?;
        if let Some(key) = object.keys().next() {
            let hint = did_you_mean(key, Row::keys());
            return Err(Error::new(format!("unknown key `{key}`")).hint(hint));
        }
        missing.map_or(Ok(filing), |key| Err(Error::new(format!("missing key `{key}`"))))
    }
}

fn take<T: DeserializeOwned + Default>(object: &mut Map<String, Value>, key: &str) -> Result<T> {
    // The value is read under its key, so that an error names the key.
    let entry = object.remove_entry(key).into_iter().collect();
    Ok(settings::from_value::<BTreeMap<String, T>>(entry)?.remove(key).unwrap_or_default())
}
