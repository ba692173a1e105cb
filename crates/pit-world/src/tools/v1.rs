//! How version 1 of the tools words a mistake in a call. Receipts and recordings of 0.1.0 hold the
//! digests of these words, so they never change, oddities included.

use serde_json::Value;

use super::arguments::{Mistake, suggest};
use super::definition::{Parameter, Tool, Type};
use super::{coverage, list, read, search};

pub(super) fn detail(mistake: &Mistake, tool: &Tool) -> String {
    let detail = match mistake {
        Mistake::NotAnObject => "the arguments must be an object".to_owned(),
        Mistake::UnknownKey(key) => format!("unknown key `{key}`; {}", hint(key, tool)),
        Mistake::WrongType(key, wanted, found) => {
            format!("`{key}`: {}", wrong_type(*wanted, found))
                .replace("missing field", "missing key")
        }
        Mistake::MissingKey(key) => format!("missing key `{key}`"),
        Mistake::OutOfRange(key, most) => format!("`{key}` must be from 1 to {most}"),
    };
    detail.replace("\n  hint:", ";")
}

/// The known names were taken from between the backticks of a sentence, so a key with a backtick of
/// its own garbles them.
fn hint(key: &str, tool: &Tool) -> String {
    let names: Vec<String> = tool.parameters.iter().map(|it| format!("`{}`", it.0)).collect();
    let expected = match &names[..] {
        [] => "there are no fields".to_owned(),
        [first, second] => format!("expected {first} or {second}"),
        _ => format!("expected one of {}", names.join(", ")),
    };
    let sentence = format!("{key}`, {expected}");
    let quoted: Vec<&str> = sentence.split('`').step_by(2).collect();
    suggest(quoted[0], &quoted[1..])
}

fn wrong_type(wanted: Type, found: &Value) -> String {
    let expected = match wanted {
        Type::Forms => return "expected a form or a list of forms".to_owned(),
        Type::Company => return "expected a name or a CIK".to_owned(),
        Type::Flag => "a boolean",
        Type::Limit(_) | Type::Page => "usize",
        _ => "a string",
    };
    let fault = if found.is_i64() && expected == "usize" { "value" } else { "type" };
    let found = match found {
        Value::Null => "null".to_owned(),
        Value::Bool(flag) => format!("boolean `{flag}`"),
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(float) => format!("floating point `{}`", shortest(float)),
            None => format!("integer `{number}`"),
        },
        Value::String(text) => format!("string {text:?}"),
        Value::Array(_) => "sequence".to_owned(),
        Value::Object(_) => "map".to_owned(),
    };
    format!("invalid {fault}: {found}, expected {expected}")
}

fn shortest(float: f64) -> String {
    match float.abs() {
        1e16.. => format!("{float:e}").replace('e', "e+"),
        1e-5..1e-4 => format!("{float}"),
        _ => format!("{float:?}"),
    }
}

const FORMS: Parameter = Parameter("forms", Type::Forms, r#"Only these forms, such as ["8-K"]."#);

#[rustfmt::skip]
pub(super) const TOOLS: [Tool; 4] = [
    Tool {
        description: "Lists the filings that are knowable now, newest first and without their text.",
        parameters: &[
            list::LIMIT,
            list::CURSOR,
            FORMS,
            Parameter("company", Type::Company, "Only this company: its CIK, its name, or the first words of its name."),
            Parameter("new_only", Type::Flag, "Only the filings that became knowable since the last opening bell."),
        ],
        ..list::TOOL
    },
    Tool {
        description: "Searches the titles and text of the filings that are knowable now, best match first.",
        parameters: &[search::QUERY, search::LIMIT, FORMS],
        ..search::TOOL
    },
    Tool {
        description: "Reads one filing with its text. A long text comes in pages.",
        parameters: &[
            Parameter("row_key", Type::RowKey, "The filing's `row_key`, from pit_list or pit_search."),
            read::PAGE,
        ],
        ..read::TOOL
    },
    Tool {
        description: "Says which past days' indexes were read, and how many knowable filings carry each time stamp.",
        ..coverage::TOOL
    },
];
