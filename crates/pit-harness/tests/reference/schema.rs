//! The config's JSON Schema, from its types and their doc comments.

use pit_episode::Config;
use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};

/// Each key in its standard spelling. Draft 7 is the one that editors support best.
pub(crate) fn of_types() -> Value {
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<Config>().to_value();
    let tools = Vec::from_iter(pit_world::catalogue().map(|(name, _)| name));
    schema["properties"]["tools"]["items"]["enum"] = json!(tools);
    schema["properties"]["models"]["items"] = json!({"$ref": "#/properties/model"});
    schema
}

/// The same, widened to the other shapes that the config's readers take.
pub(crate) fn for_editors() -> Value {
    let mut schema = of_types();
    schema["title"] = json!("The config of a pit-harness run");
    let keys = &mut schema["properties"];
    keys["$schema"] = json!({"type": "string", "description": "A run ignores this key."});
    for list in ["arms", "clocks", "forms", "tools"] {
        also_take(&mut keys[list], "string");
    }
    // YAML reads the form 4 and the date 20230301 as numbers.
    for text in ["forms", "salt", "start", "end"] {
        also_take(&mut keys[text], "integer");
    }
    also_take(&mut keys["forms"]["items"], "integer");
    also_take(&mut keys["initial_capital"], "string");
    let rates = keys["costs"]["properties"].as_object_mut().into_iter().flatten();
    rates.for_each(|(_, rate)| also_take(rate, "string"));
    // A run's folder keeps a digest in place of each value.
    let digest = json!({"type": "object", "required": ["sha256"]});
    keys["env"]["additionalProperties"] =
        json!({"anyOf": [{"type": ["string", "integer", "boolean"]}, digest]});

    let mut schema = Schema::try_from(schema).expect("it is an object");
    RecursiveTransform(make_plain).transform(&mut schema);
    schema.to_value()
}

fn also_take(key: &mut Value, other: &str) {
    let mut types = types(key);
    assert!(!types.is_empty(), "{key} has no type");
    types.push(other);
    key["type"] = json!(types);
}

pub(crate) fn types(key: &Value) -> Vec<&str> {
    let several = pit_base::items(&key["type"]);
    several.iter().chain([&key["type"]]).filter_map(Value::as_str).collect()
}

/// An editor shows a description as plain text, and knows no format such as `uint32`.
fn make_plain(schema: &mut Schema) {
    schema.remove("format");
    if schema.get("default") == Some(&Value::Null) {
        schema.remove("default");
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        let paragraphs = text.split("\n\n").map(|it| without_links(&it.replace('\n', " ")));
        *text = Vec::from_iter(paragraphs).join("\n\n");
    }
}

fn without_links(markdown: &str) -> String {
    let link = markdown.split_once("](").and_then(|(before, after)| {
        let ((before, label), (_, after)) = (before.rsplit_once('[')?, after.split_once(')')?);
        Some(format!("{before}{label}{}", without_links(after)))
    });
    link.unwrap_or_else(|| markdown.to_owned())
}
