//! CSV with any usual separator, and whatever a spreadsheet leaves above and below the table.

use std::cmp::Reverse;

use csv::{Reader, ReaderBuilder, StringRecord};
use pit_base::{Error, Result};

use super::cells::{MAX_COLUMNS, Table, TableSyntax, too_large};
use super::plain;
use super::text::same_name;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many records, within this many bytes.
const HEAD_RECORDS: usize = 50;
const HEAD_BYTES: usize = 1 << 20;

pub(super) fn read(text: &str, known: &[&str]) -> Result<Table> {
    let (separator, titles) = find_header(text, known).ok_or_else(|| {
        Error::new("there is no header").hint("begin the table with a row of column names")
    })?;
    let mut records = Records::new(text, separator);
    for _ in 0..titles {
        records.advance()?;
    }
    let above = records.record.clone();
    records.advance()?;
    let header = records.record.clone();
    let width = filled_width(&header);
    if width > MAX_COLUMNS {
        return Err(too_large());
    }
    let names = |row: &StringRecord| row.iter().take(width).map(|s| s.trim().to_owned()).collect();
    let mut table = Table::with_headers(TableSyntax::Delimited(separator), names(&header))?;
    table.above = names(&above);
    records.pass_line_ends();
    let header_line = Vec::from_iter(&header).join(&char::from(separator).to_string());
    if plain::fill(&mut table, &text[records.start..], separator, &header_line, records.line) {
        return Ok(table);
    }
    let (mut notes_at_end, mut rows_are_full) = (0, true);
    while records.advance()? {
        let (record, line) = (&records.record, records.line);
        let filled = filled_width(record);
        if filled == 0 || *record == header || (filled == 1 && record[0].starts_with("# ")) {
            continue;
        }
        if filled > width {
            return Err(Error::new(format!("this row has {filled} cells, and the header {width}"))
                .line(line.into())
                .hint("put quotes around a value that holds the separator"));
        }
        let is_note = width > 1 && filled == 1 && is_prose(record[0].trim());
        if record.len() < width && rows_are_full && !is_note && records.ends_mid_line() {
            return Err(Error::new("the file ends in the middle of this row")
                .line(line.into())
                .hint("save or download it again"));
        }
        rows_are_full &= record.len() >= width;
        notes_at_end = if is_note { notes_at_end + 1 } else { 0 };
        table.push_row(line, record.iter())?;
    }
    table.rows.end -= notes_at_end;
    Ok(table)
}

/// The number of the line on which the header ends.
pub(super) fn lines_through_header(text: &str, known: &[&str]) -> Option<usize> {
    let (separator, titles) = find_header(text, known)?;
    let mut records = Records::new(text, separator);
    (0..=titles).try_for_each(|_| records.advance().ok().map(drop))?;
    let within = records.record.iter().map(|cell| cell.matches('\n').count());
    Some(records.line as usize + within.sum::<usize>())
}

/// The separator, and the number of records above the header. The header is the first row with the
/// most known names and, among those, the most cells.
fn find_header(text: &str, known: &[&str]) -> Option<(u8, usize)> {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let (mut candidates, mut most_matches) = (Vec::new(), 0);
    for separator in SEPARATORS {
        // One that is not there leaves each line one cell, which cannot outdo two known names.
        if most_matches > 1 && memchr::memchr(separator, head.as_bytes()).is_none() {
            continue;
        }
        let records = reader(head, separator).into_records().map_while(Result::ok);
        for (index, record) in records.take(HEAD_RECORDS).enumerate() {
            let is_known = |cell: &&str| known.iter().any(|name| same_name(cell, name));
            let words = record.iter().filter(|cell| !starts_with_digit(cell));
            let matches = words.take(MAX_COLUMNS).filter(is_known).count();
            let width = filled_width(&record);
            most_matches = matches.max(most_matches);
            if matches > 0 || (width > 0 && !starts_with_digit(&record[0])) {
                candidates.push((Reverse((matches, width)), index, separator));
            }
        }
    }
    let best = candidates.into_iter().min_by_key(|&(score, index, _)| (score, index))?;
    Some((best.2, best.1))
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn filled_width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}

fn starts_with_digit(cell: &str) -> bool {
    cell.trim_start().starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a lone cell reads as a footnote, such as `Source: Stooq`, and not as a row cut short.
fn is_prose(cell: &str) -> bool {
    cell.contains(' ') && !starts_with_digit(cell) && super::moment::read(cell).is_none()
}

/// Records with the line on which each starts. The csv crate's own count is off after a blank line.
struct Records<'a> {
    text: &'a [u8],
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    start: usize,
    line: u32,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let (reader, record) = (reader(text, separator), StringRecord::new());
        Self { text: text.as_bytes(), reader, record, start: 0, line: 1 }
    }

    /// Moves `start` and `line` to the next record.
    fn pass_line_ends(&mut self) {
        let mut start = self.reader.position().byte() as usize;
        start += self.text[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let passed = &self.text[self.start..start];
        let count = |end: u8| passed.iter().filter(|byte| **byte == end).count() as u32;
        self.line += count(b'\n').max(count(b'\r'));
        self.start = start;
    }

    fn advance(&mut self) -> Result<bool> {
        self.pass_line_ends();
        let found = (self.reader.read_record(&mut self.record))
            .map_err(|error| Error::new(error.to_string()).line(self.line.into()))?;
        if found && self.runs_to_the_end_in_quotes() {
            return Err(Error::new("a quote opens in this row and never closes")
                .line(self.line.into())
                .hint("the file may be cut off; else close it, and double any quote inside a quoted value"));
        }
        Ok(found)
    }

    fn ends_mid_line(&self) -> bool {
        self.is_at_end() && !matches!(self.text.last(), Some(b'\r' | b'\n'))
    }

    fn is_at_end(&self) -> bool {
        self.reader.position().byte() as usize == self.text.len()
    }

    /// The csv crate takes the rest of the file as one value, which would lose rows in silence.
    fn runs_to_the_end_in_quotes(&self) -> bool {
        let is_unclosed = |cell: &str| {
            cell.contains(['\n', '\r'])
                || self.text.ends_with(format!("\"{}", cell.replace('"', "\"\"")).as_bytes())
        };
        self.is_at_end()
            && self.record.iter().next_back().is_some_and(is_unclosed)
            && self.text[self.start..].iter().filter(|byte| **byte == b'"').count() % 2 == 1
    }
}
