//! `docs/config.md`, from the config's schema.

use pit_base::items;
use pit_episode::Config;
use serde_json::Value;

use crate::schema::types;
use crate::table;

/// Each section's first key, and its heading. The keys come in the order of `Config`'s fields.
const SECTIONS: [(&str, &str); 7] = [
    ("decision", "What is decided, and when"),
    ("clocks", "The experiment"),
    ("bars_path", "Market data"),
    ("bundle_path", "Filings, news and facts"),
    ("initial_capital", "Trading and scoring"),
    ("tools", "The agent"),
    ("model", "Language models"),
];

pub(crate) fn blocks(schema: &Value) -> Vec<String> {
    let mut sections: Vec<(&str, Vec<String>)> = Vec::new();
    let mut body = Vec::new();
    for (name, key) in keys(schema) {
        if let Some((_, heading)) = SECTIONS.iter().find(|(first, _)| first == name) {
            sections.push((heading, Vec::new()));
            body.push(format!("## {heading}"));
        }
        let (_, links) = sections.last_mut().expect("the first key starts a section");
        links.push(format!("[`{name}`](#{name})"));
        describe(name, key, &mut body);
    }
    let index = sections.into_iter().map(|(heading, links)| [heading.to_owned(), links.join(", ")]);
    let opening = [include_str!("config_opening.txt"), "## The keys"].map(str::to_owned);
    opening.into_iter().chain([table(["Topic", "Keys"], index)]).chain(body).collect()
}

/// An object's keys in the order of its fields, which a schema forgets and serialising keeps.
fn keys(object: &Value) -> Vec<(&String, &Value)> {
    let in_order = serde_json::to_string(&Config::default()).expect("a config is plain data");
    let mut keys = Vec::from_iter(object["properties"].as_object().into_iter().flatten());
    keys.sort_by_key(|(name, _)| in_order.find(&format!("\"{name}\":")));
    keys
}

fn describe(path: &str, key: &Value, blocks: &mut Vec<String>) {
    let meaning = key["description"].as_str().unwrap_or_else(|| panic!("`{path}` has no comment"));
    blocks.push(format!("{} `{path}`", if path.contains('.') { "####" } else { "###" }));
    blocks.push(meaning.to_owned());
    blocks
        .push([kind(path, key), default(key)].into_iter().flatten().collect::<Vec<_>>().join(" "));
    let rows = choices(key).iter().map(|choice| {
        let text = |field: &str| choice[field].as_str().expect("each value has a doc comment");
        [format!("`{}`", text("const")), text("description").to_owned()]
    });
    blocks.push(table(["Value", "Meaning"], rows));
    for (name, inner) in keys(key) {
        describe(&format!("{path}.{name}"), inner, blocks);
    }
}

/// The values of an enum, which may be optional or in a list.
fn choices(key: &Value) -> &[Value] {
    let places = [&key["oneOf"], &key["anyOf"][0]["oneOf"], &key["items"]["oneOf"]];
    places.into_iter().map(items).find(|choices| !choices.is_empty()).unwrap_or_default()
}

/// What sort of value a key takes, where neither its name nor a table of values says so.
fn kind(path: &str, key: &Value) -> Option<String> {
    let kind = match *types(key).first()? {
        "string" if key["format"] == "date" => "a date, such as `2023-03-10`".to_owned(),
        "string" if path.ends_with("_path") || !choices(key).is_empty() => return None,
        "string" => "text".to_owned(),
        "boolean" => "`true` or `false`".to_owned(),
        "integer" => format!("a whole number{}", range(key)),
        "number" => format!("a number{}", range(key)),
        "array" => match items(&key["items"]["enum"]) {
            [] => "a list".to_owned(),
            names => {
                let names = Vec::from_iter(names.iter().map(literal));
                format!("a list of any of {}", names.join(", "))
            }
        },
        _ => return None,
    };
    Some(format!("It is {kind}."))
}

fn range(key: &Value) -> String {
    match (key["minimum"].as_f64(), key["maximum"].as_f64()) {
        (Some(least), Some(most)) => format!(" from {} to {}", number(least), number(most)),
        (Some(least), None) => format!(", {} or more", number(least)),
        _ => String::new(),
    }
}

fn default(key: &Value) -> Option<String> {
    match &key["default"] {
        Value::Null | Value::Object(_) => None,
        Value::Array(none) if none.is_empty() => None,
        value => Some(format!("The default is {}.", literal(value))),
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(word) => format!("`{word}`"),
        other => other.as_f64().map_or(format!("`{other}`").replace(',', ", "), number),
    }
}

fn number(value: f64) -> String {
    match value {
        1e12.. => format!("{value:e}"),
        1e3.. => format!("{},{:03}", number((value / 1e3).floor()), value % 1e3),
        _ => value.to_string(),
    }
}
