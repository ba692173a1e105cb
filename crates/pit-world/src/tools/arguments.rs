//! Holds a call's arguments against the tool's parameters.

use jiff::civil::Date;
use pit_base::items;
use serde_json::Value;

use super::definition::{Parameter, Tool, Type};
use crate::facts::Length;
use crate::search::words;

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

/// Refuses a filter that no row could pass, which would look like a day without documents.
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
            Type::Symbol
                if is_wordless(value) || value.as_str().is_some_and(|it| it.contains(',')) =>
            {
                "must be one symbol"
            }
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
            Type::Query | Type::RowKey | Type::Text | Type::Forms | Type::Company | Type::Symbol,
            Value::String(_),
        ) => true,
        (Type::Limit(_) | Type::Page | Type::Company | Type::Symbol, Value::Number(number)) => {
            number.is_u64()
        }
        (Type::Flag, Value::Bool(_)) => true,
        (Type::Symbols | Type::Fields | Type::Concepts, Value::String(_)) => true,
        (Type::Forms | Type::Symbols | Type::Fields | Type::Concepts, Value::Array(all)) => {
            all.iter().all(Value::is_string)
        }
        (Type::Period, Value::String(text)) => text.trim().parse::<Length>().is_ok(),
        (Type::Day, _) => day(value).is_some(),
        _ => false,
    }
}

/// A day among the arguments. A time may follow it, as pandas writes one.
fn day(argument: &Value) -> Option<Date> {
    Date::strptime("%Y-%m-%d", argument.as_str()?.trim().split(['T', ' ']).next()?)
        .ok()
        .filter(|day| day.year() >= 1000)
}

/// The arguments `start` and `end`.
pub(super) fn span(arguments: &Value) -> Result<(Option<Date>, Option<Date>), String> {
    match (day(&arguments["start"]), day(&arguments["end"])) {
        (Some(start), Some(end)) if start > end => Err("`start` is after `end`".to_owned()),
        span => Ok(span),
    }
}

/// A whole number among the arguments.
pub(super) fn count(argument: &Value, default: usize) -> usize {
    argument.as_u64().map_or(default, |count| count as usize)
}

/// One text, or a list of them.
pub(super) fn texts(argument: &Value) -> Vec<&str> {
    items(argument).iter().chain([argument]).filter_map(Value::as_str).collect()
}

/// The argument `symbol`, which may be a CIK.
pub(super) fn symbol(arguments: &Value) -> Option<String> {
    let cik = || arguments["symbol"].as_u64().map(|cik| cik.to_string());
    arguments["symbol"].as_str().map(|it| it.trim().to_owned()).or_else(cik)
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
                    Type::Symbol => "a symbol or a CIK",
                    Type::Concepts => "a concept or a list of concepts",
                    Type::Period => "quarter, year or any",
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
