//! JSONL, or one JSON array of objects. The columns are all the keys that any object has.

use std::collections::BTreeMap;

use pit_base::{Error, Result};
use serde_json::value::RawValue;

use super::cells::{MAX_COLUMNS, Table, TableSyntax, too_large};

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{')
}

pub(super) fn read(text: &str) -> Result<Table> {
    let objects = split(text)?;
    let mut headers: Vec<String> = Vec::new();
    for &(line, object) in &objects {
        for key in parse(line, object)?.into_keys() {
            if let Err(place) = headers.binary_search(&key) {
                headers.insert(place, key);
            }
            if headers.len() > MAX_COLUMNS {
                return Err(too_large());
            }
        }
    }
    let mut table = Table::with_headers(TableSyntax::Json, headers.clone())?;
    for (line, object) in objects {
        let object = parse(line, object)?;
        let cells: Vec<String> = headers
            .iter()
            .map(|key| object.get(key).map_or(Ok(String::new()), |value| cell(value.get())))
            .collect::<Result<_, _>>()
            .map_err(|error| invalid(&error, line))?;
        table.push_row(line, cells.iter().map(String::as_str))?;
    }
    Ok(table)
}

/// Each object's text, with the line on which it starts.
fn split(text: &str) -> Result<Vec<(u32, &str)>> {
    if !text.trim_start().starts_with('[') {
        return Ok((1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect());
    }
    let items: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| invalid(&error, 1))?;
    let (mut line, mut counted) = (1, 0);
    let with_line = items.into_iter().map(|item| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count() as u32;
        counted = start;
        (line, item.get())
    });
    Ok(with_line.collect())
}

fn parse(line: u32, object: &str) -> Result<Object<'_>> {
    serde_json::from_str(object).map_err(|error| invalid(&error, line))
}

fn cell(json: &str) -> serde_json::Result<String> {
    match json {
        "null" => Ok(String::new()),
        _ if json.starts_with('"') => serde_json::from_str(json),
        _ => Ok(json.to_owned()),
    }
}

fn invalid(error: &serde_json::Error, first_line: u32) -> Error {
    let message = error.to_string();
    let cause: String = message.split(" at line ").take(1).flat_map(str::chars).take(200).collect();
    Error::new(format!("this is not a JSON object: {cause}"))
        .line(u64::from(first_line) + error.line().saturating_sub(1) as u64)
        .hint("write one object on each line")
}
