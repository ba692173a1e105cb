//! Holds a call's arguments against the tool's parameters.

use jiff::civil::Date;
use pit_base::items;
use serde_json::Value;

use super::definition::{Parameter, Tool, Type};
use crate::filings::words::words;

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

/// Refuses a filter that no row could pass, which would look like a day without filings.
pub(super) fn find_empty_filter(tool: &Tool, arguments: &Value) -> Option<String> {
    let is_wordless = |text: &Value| text.as_str().is_some_and(|it| words(it).next().is_none());
    let is_no_form = |form: &Value| {
        form.as_str().is_some_and(|it| it.is_empty() || it.contains(',') || it.trim() != it)
    };
    tool.parameters.iter().find_map(|Parameter(key, wanted, _)| {
        let value = &arguments[key];
        let fault = match wanted {
            Type::Query if is_wordless(value) => "holds no word",
            Type::Company if is_wordless(value) => "names no company; leave it out to get all",
            Type::Forms if is_no_form(value) || items(value).iter().any(is_no_form) => {
                r#"must list each form by itself, such as ["8-K", "10-K"]; leave it out to get all"#
            }
            _ => return None,
        };
        Some(format!("`{key}` {fault}"))
    })
}

fn fits(wanted: Type, value: &Value) -> bool {
    match (wanted, value) {
        (_, Value::Null) => !wanted.is_required(),
        (
            Type::Query | Type::RowKey | Type::Text | Type::Forms | Type::Company,
            Value::String(_),
        ) => true,
        (Type::Limit(_) | Type::Page | Type::Company, Value::Number(number)) => number.is_u64(),
        (Type::Flag, Value::Bool(_)) => true,
        (Type::Symbols | Type::Fields, Value::String(_)) => true,
        (Type::Forms | Type::Symbols | Type::Fields, Value::Array(all)) => {
            all.iter().all(Value::is_string)
        }
        (Type::Day, _) => day(value).is_some(),
        _ => false,
    }
}

/// A day among the arguments. A time may follow it, as pandas writes one.
pub(super) fn day(argument: &Value) -> Option<Date> {
    Date::strptime("%Y-%m-%d", argument.as_str()?.trim().split(['T', ' ']).next()?)
        .ok()
        .filter(|day| day.year() >= 1000)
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
                    Type::Query | Type::RowKey | Type::Text => "text",
                    Type::Flag => "true or false",
                    Type::Limit(_) | Type::Page => "a whole number from 1",
                    Type::Forms => "a form or a list of forms",
                    Type::Company => "a name or a CIK",
                    Type::Symbols => "a symbol or a list of symbols",
                    Type::Fields => "a field or a list of fields",
                    Type::Day => "a day, as YYYY-MM-DD",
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
