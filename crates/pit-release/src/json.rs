//! A row's JSON form, which releases, tools and Python all share.

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::Result;
use pit_input::settings;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Filer, Filing, Row, RowKey, Times};

/// A row as a JSON object with sorted keys. `serde_json` writes it in canonical form.
#[derive(Debug, Clone, Copy)]
pub struct RowJson<'a> {
    row: &'a Row,
    text: Option<&'a str>,
}

impl Row {
    /// The JSON form without `text`.
    pub fn json(&self) -> RowJson<'_> {
        RowJson { row: self, text: None }
    }

    /// The JSON form with `text`.
    pub fn json_with_text<'a>(&'a self, text: &'a str) -> RowJson<'a> {
        RowJson { row: self, text: Some(text) }
    }
}

impl Serialize for RowJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { row, text } = self;
        let mut object = serializer.serialize_struct("Row", 13 + usize::from(text.is_some()))?;
        object.serialize_field("acceptance_at", &row.times.acceptance_at)?;
        object.serialize_field("accession", &row.accession)?;
        object.serialize_field("available_at", &row.times.available_at)?;
        object.serialize_field("cik", &row.cik)?;
        object.serialize_field("co_filers", &row.co_filers)?;
        object.serialize_field("company", &row.company)?;
        object.serialize_field("event_at", &row.times.event_at)?;
        object.serialize_field("filed_date", &row.times.filed_date)?;
        object.serialize_field("form", &row.form)?;
        object.serialize_field("index_date", &row.times.index_date)?;
        object.serialize_field("items", &row.items)?;
        object.serialize_field("row_key", &row.row_key)?;
        if let Some(text) = text {
            object.serialize_field("text", text)?;
        }
        object.serialize_field("title", &format_args!("{} {}", row.company, row.form))?;
        object.end()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    acceptance_at: Option<Timestamp>,
    accession: Option<String>,
    available_at: Option<Timestamp>,
    cik: Option<u64>,
    #[serde(default)]
    co_filers: Vec<Filer>,
    company: String,
    event_at: Option<Timestamp>,
    filed_date: Date,
    form: String,
    index_date: Date,
    #[serde(default)]
    items: Vec<String>,
    row_key: RowKey,
    #[serde(default)]
    text: String,
    #[serde(rename = "title")]
    _title: Option<String>,
}

impl Filing {
    /// Reads a row's JSON form. It needs `row_key`, `company`, `form` and the two dates; `title`
    /// follows from these and is ignored.
    pub fn from_json(value: serde_json::Value) -> Result<Self> {
        let fields: Fields = settings::from_value(value)?;
        let Fields { event_at, filed_date, index_date, acceptance_at, available_at, .. } = fields;
        let Fields { row_key, accession, cik, company, co_filers, form, items, text, .. } = fields;
        let times = Times { event_at, filed_date, index_date, acceptance_at, available_at };
        let row = Row { row_key, accession, cik, company, co_filers, form, items, times };
        Ok(Self { row, text })
    }
}
