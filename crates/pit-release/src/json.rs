//! A row's JSON form, which releases, tools and Python all share.

use std::collections::BTreeMap;

use pit_base::{Error, Result, did_you_mean};
use pit_input::settings;
use serde::de::DeserializeOwned;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::{Map, Value};

use crate::row::{Filing, Row, Story, for_each_field, for_each_story_field};

/// A row as a JSON object with sorted keys. `serde_json` writes it in canonical form.
#[derive(Debug, Clone, Copy)]
pub struct RowJson<'a> {
    row: &'a Row,
    text: Option<&'a str>,
    is_stored: bool,
}

impl Row {
    pub fn json(&self) -> RowJson<'_> {
        RowJson { row: self, text: None, is_stored: false }
    }

    pub fn json_with_text<'a>(&'a self, text: &'a str) -> RowJson<'a> {
        RowJson { row: self, text: Some(text), is_stored: false }
    }

    pub(crate) fn stored_json<'a>(&'a self, text: &'a str) -> RowJson<'a> {
        RowJson { is_stored: true, ..self.json_with_text(text) }
    }
}

impl Serialize for RowJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { row, text, is_stored } = *self;
        let mut object = serializer.serialize_struct("Row", 13 + usize::from(text.is_some()))?;
        for_each_field!(row, |key, field| object.serialize_field(key, field)?);
        if let Some(mut story) = row.story.as_deref().cloned() {
            // The stored order of pseudonyms would tell the alphabetical order of the true symbols.
            if !is_stored {
                story.symbols.sort();
                story.symbols.dedup();
            }
            for_each_story_field!(&story, |key, field| object.serialize_field(key, field)?);
        }
        if let Some(text) = text {
            object.serialize_field("text", text)?;
        }
        match &row.story {
            Some(story) => object.serialize_field("title", &story.title),
            None => object.serialize_field("title", &format_args!("{} {}", row.company, row.form)),
        }?;
        object.end()
    }
}

impl Filing {
    /// Reads a row's JSON form. It needs `row_key`, `company`, `form` and the two dates; the `title`
    /// of a filing follows from these and is ignored. A row with `symbols` and no company is a story.
    pub fn from_json(value: Value) -> Result<Self> {
        const REQUIRED: [&str; 5] = ["company", "filed_date", "form", "index_date", "row_key"];
        let mut object: Map<String, Value> = settings::from_value(value)?;
        let missing = REQUIRED.into_iter().find(|key| !object.contains_key(*key));
        let mut filing = Self::default();
        for_each_field!(&mut filing.row, |key, field| *field = take(&mut object, key)?);
        filing.text = take(&mut object, "text")?;
        let title = take::<Option<String>>(&mut object, "title")?.unwrap_or_default();
        let (mut story, has_symbols) =
            (Story { title, ..Story::default() }, object.contains_key("symbols"));
        for_each_story_field!(&mut story, |key, field| *field = take(&mut object, key)?);
        filing.row.story = (has_symbols && filing.row.company.is_empty()).then(|| Box::new(story));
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
