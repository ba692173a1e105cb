//! Holds a call's arguments against the tool's parameters.

use serde_json::Value;

use super::definition::{Tool, Type};

/// The first thing that is wrong with a call's arguments.
pub(super) enum Mistake<'a> {
    NotAnObject,
    UnknownKey(&'a str),
    WrongType(&'a str, Type, &'a Value),
    MissingKey(&'a str),
    OutOfRange(&'a str, usize),
}

pub(super) fn find_mistake<'a>(tool: &Tool, arguments: &'a Value) -> Option<Mistake<'a>> {
    if !arguments.is_object() && !arguments.is_null() {
        return Some(Mistake::NotAnObject);
    }
    for (key, value) in arguments.as_object().into_iter().flatten() {
        match tool.parameters.iter().find(|parameter| parameter.0 == key) {
            None => return Some(Mistake::UnknownKey(key)),
            Some(known) if !fits(known.1, value) => {
                return Some(Mistake::WrongType(key, known.1, value));
            }
            Some(_) => {}
        }
    }
    if let Some(key) = tool.required().find(|key| arguments[key].is_null()) {
        return Some(Mistake::MissingKey(key));
    }
    tool.parameters.iter().find_map(|parameter| {
        let Type::Limit(most) = parameter.1 else { return None };
        let is_within = (1..=most as u64).contains(&arguments[parameter.0].as_u64()?);
        (!is_within).then_some(Mistake::OutOfRange(parameter.0, most))
    })
}

fn fits(wanted: Type, value: &Value) -> bool {
    match (wanted, value) {
        (_, Value::Null) => wanted != Type::RequiredText,
        (Type::RequiredText | Type::Text | Type::Forms | Type::Company, Value::String(_)) => true,
        (Type::Limit(_) | Type::Page | Type::Company, Value::Number(number)) => number.is_u64(),
        (Type::Flag, Value::Bool(_)) => true,
        (Type::Forms, Value::Array(forms)) => forms.iter().all(Value::is_string),
        _ => false,
    }
}

impl Mistake<'_> {
    pub(super) fn detail(&self, tool: &Tool) -> String {
        match self {
            Self::NotAnObject => "the arguments must be an object".to_owned(),
            Self::UnknownKey(key) if tool.parameters.is_empty() => {
                format!("unknown key `{key}`; this tool takes no arguments")
            }
            Self::UnknownKey(key) => {
                let known: Vec<&str> = tool.parameters.iter().map(|it| it.0).collect();
                format!("unknown key `{key}`; {}", suggest(key, &known))
            }
            Self::WrongType(key, wanted, _) => {
                let wanted = match wanted {
                    Type::RequiredText | Type::Text => "text",
                    Type::Flag => "true or false",
                    Type::Limit(_) | Type::Page => "a whole number from 1",
                    Type::Forms => "a form or a list of forms",
                    Type::Company => "a name or a CIK",
                };
                format!("`{key}` must be {wanted}")
            }
            Self::MissingKey(key) => format!("missing key `{key}`"),
            Self::OutOfRange(key, most) => format!("`{key}` must be from 1 to {most}"),
        }
    }
}

/// What to tell an agent of a name that is not known. The hints that users get are worded apart,
/// and are free to change.
pub fn suggest(unknown: &str, known: &[&str]) -> String {
    match pit_base::nearest(unknown, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}
