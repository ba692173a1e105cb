//! The one definition of each tool. Its wire, Python, model and MCP forms follow from here.

use pit_base::{Error, Result};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The most rows that one call of `pit_list` gives.
pub const MAX_LIST_LIMIT: usize = 10_000;
pub(crate) const MAX_SEARCH_LIMIT: usize = 1_000;

/// A tool, as a model or an MCP client is told of it.
#[derive(Debug, Clone, Serialize)]
pub struct Definition {
    /// The name by which it is called.
    pub name: &'static str,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Map<String, Value>,
}

/// The four tools.
pub fn definitions() -> Vec<Definition> {
    vec![define::<List>(), define::<Search>(), define::<Read>(), define::<Coverage>()]
}

pub(crate) trait Tool: JsonSchema {
    const NAME: &'static str;
}

/// Lists the filings that are knowable now, newest first and without their text.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct List {
    /// The most rows to return. The default is 50.
    #[schemars(range(min = 1, max = MAX_LIST_LIMIT))]
    pub(crate) limit: Option<usize>,
    /// The `cursor` of an earlier answer, to get the rows after it.
    pub(crate) cursor: Option<String>,
    /// Only these forms, such as ["8-K"].
    #[schemars(with = "Option<Vec<String>>")]
    pub(crate) forms: Option<Forms>,
    /// Only this company: its CIK, its name, or the first words of its name.
    #[schemars(with = "Option<String>")]
    pub(crate) company: Option<Company>,
    /// Only the filings that became knowable since the last opening bell.
    pub(crate) new_only: Option<bool>,
}

/// Searches the titles and text of the filings that are knowable now, best match first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Search {
    /// The words to look for.
    pub(crate) query: String,
    /// The most rows to return. The default is 10.
    #[schemars(range(min = 1, max = MAX_SEARCH_LIMIT))]
    pub(crate) limit: Option<usize>,
    /// Only these forms, such as ["8-K"].
    #[schemars(with = "Option<Vec<String>>")]
    pub(crate) forms: Option<Forms>,
}

/// Reads one filing with its text. A long text comes in pages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Read {
    /// The filing's `row_key`, from pit_list or pit_search.
    pub(crate) row_key: String,
    /// The page of text, from 1.
    #[schemars(range(min = 1))]
    pub(crate) page: Option<usize>,
}

/// Says which past days' indexes were read, and how many knowable filings carry each time stamp.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Coverage {}

impl Tool for List {
    const NAME: &'static str = "pit_list";
}

impl Tool for Search {
    const NAME: &'static str = "pit_search";
}

impl Tool for Read {
    const NAME: &'static str = "pit_read";
}

impl Tool for Coverage {
    const NAME: &'static str = "pit_coverage";
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a form or a list of forms")]
pub(crate) enum Forms {
    One(String),
    Many(Vec<String>),
}

impl Forms {
    /// Whether a filter lets `form` through. No filter, or an empty one, lets all through.
    pub(crate) fn admit(filter: Option<&Self>, form: &str) -> bool {
        match filter {
            None => true,
            Some(Self::One(only)) => only.eq_ignore_ascii_case(form),
            Some(Self::Many(forms)) => {
                forms.is_empty() || forms.iter().any(|known| known.eq_ignore_ascii_case(form))
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name or a CIK")]
pub(crate) enum Company {
    Cik(u64),
    Text(String),
}

pub(crate) fn checked_limit(limit: Option<usize>, default: usize, most: usize) -> Result<usize> {
    let limit = limit.unwrap_or(default);
    if (1..=most).contains(&limit) {
        Ok(limit)
    } else {
        Err(Error::new(format!("`limit` must be from 1 to {most}")))
    }
}

fn define<T: Tool>() -> Definition {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.meta_schema = None);
    let schema: Schema = settings.into_generator().into_root_schema_for::<T>();
    let mut parameters = schema.as_object().cloned().unwrap_or_default();
    parameters.remove("title");
    let description = parameters.remove("description");
    let properties = parameters.entry("properties").or_insert_with(|| Map::new().into());
    // Model servers stumble over lists of types and over Rust's integer formats.
    for property in properties.as_object_mut().into_iter().flat_map(Map::values_mut) {
        if let Some(property) = property.as_object_mut() {
            property.remove("format");
            if let Some(not_null) = property["type"].get(0).cloned() {
                property.insert("type".to_owned(), not_null);
            }
        }
    }
    let description = description.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned();
    Definition { name: T::NAME, description, parameters }
}
