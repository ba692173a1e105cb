//! JSONL, one JSON array of objects, or a vendor's replies. The columns are all the keys that
//! any object has.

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
    let objects = open_replies(split(text)?)?;
    let mut headers: Vec<String> = Vec::new();
    for row in &objects {
        for key in row.parse()?.into_keys() {
            if let Err(place) = headers.binary_search(&key) {
                headers.insert(place, key);
            }
            if headers.len() > MAX_COLUMNS {
                return Err(too_large());
            }
        }
    }
    let mut table = Table::with_headers(TableSyntax::Json, headers.clone())?;
    for row in objects {
        let (line, object) = (row.line, row.parse()?);
        let cells: Vec<String> = headers
            .iter()
            .map(|key| object.get(key).map_or(Ok(String::new()), |value| cell(value.get())))
            .collect::<Result<_, _>>()
            .map_err(|error| invalid(&error, line))?;
        table.push_row(line, cells.iter().map(String::as_str))?;
    }
    Ok(table)
}

struct JsonRow<'a> {
    line: u32,
    text: &'a str,
    /// What the reply around it says of all its rows.
    inherited: Object<'a>,
}

impl<'a> JsonRow<'a> {
    fn parse(&self) -> Result<Object<'a>> {
        let mut object = parse(self.line, self.text)?;
        for (key, value) in &self.inherited {
            object.entry(key.clone()).or_insert(value);
        }
        Ok(object)
    }
}

/// Each object's text, with the line on which it starts.
fn split(text: &str) -> Result<Vec<(u32, &str)>> {
    if text.trim_start().starts_with('[') {
        return elements(text, 1, text);
    }
    match serde_json::from_str::<&RawValue>(text) {
        Ok(_) if is_reply(&parse(1, text)?) => return Ok(vec![(1, text)]),
        Err(error) if error.is_eof() => return Err(invalid(&error, 1)),
        _ => {}
    }
    Ok((1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect())
}

/// The items of `array`, which lies within `text`, which starts on `line`.
fn elements<'a>(text: &'a str, mut line: u32, array: &'a str) -> Result<Vec<(u32, &'a str)>> {
    let items: Vec<&RawValue> =
        serde_json::from_str(array).map_err(|error| invalid(&error, line))?;
    let mut counted = 0;
    let with_line = items.into_iter().map(|item| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count() as u32;
        counted = start;
        (line, item.get())
    });
    Ok(with_line.collect())
}

/// Where the replies of Polygon, Alpha Vantage, NewsAPI and Alpaca keep their rows, each with keys
/// of which such a reply has one.
const REPLIES: [(&str, &[&str]); 4] = [
    ("results", &["status", "request_id", "resultsCount", "adjusted"]),
    ("feed", &["feed"]),
    ("articles", &["articles"]),
    ("news", &["next_page_token"]),
];

fn rows_of<'a>(object: &Object<'a>) -> Option<&'a str> {
    REPLIES.iter().find_map(|(key, marks)| {
        let is_marked = marks.iter().any(|mark| object.contains_key(*mark));
        Some(object.get(*key)?.get()).filter(|rows| is_marked && rows.starts_with('['))
    })
}

/// Whether a line is a page of a vendor's reply, and not one row.
pub(super) fn is_page(line: &str) -> bool {
    parse(1, line).is_ok_and(|object| is_reply(&object))
}

fn is_reply(object: &Object) -> bool {
    rows_of(object).is_some()
}

/// The objects as rows or, if they are the pages of a reply, the `results` of each.
fn open_replies<'a>(objects: Vec<(u32, &'a str)>) -> Result<Vec<JsonRow<'a>>> {
    let row = |(line, text), inherited| JsonRow { line, text, inherited };
    if !objects.first().is_some_and(|(_, first)| is_page(first)) {
        return Ok(objects.into_iter().map(|object| row(object, Object::new())).collect());
    }
    let mut rows = Vec::new();
    for (index, &(line, text)) in objects.iter().enumerate() {
        let mut page = parse(line, text)?;
        if index + 1 == objects.len() && page.get("next_url").is_some_and(|it| it.get() != "null") {
            return Err(Error::new("this reply has a `next_url`, so more of it is to come")
                .line(line.into())
                .hint("save all its pages in one file, with one on each line"));
        }
        let results = page.get("results").map(|it| it.get()).or(rows_of(&page));
        let results = results.map_or(Ok(Vec::new()), |it| elements(text, line, it));
        page.retain(|key, _| ["ticker", "adjusted"].contains(&key.as_str()));
        rows.extend(results?.into_iter().map(|object| row(object, page.clone())));
    }
    Ok(rows)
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
    let hint = match error.is_eof() {
        true => "the file may be cut off; if not, write one object on each line",
        false => "write one object on each line",
    };
    Error::new(format!("this is not a JSON object: {cause}"))
        .line(u64::from(first_line) + error.line().saturating_sub(1) as u64)
        .hint(hint)
}
