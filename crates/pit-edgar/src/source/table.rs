//! A user's table: stamps for filings that other sources list, or whole rows.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use jiff::tz::TimeZone;
use pit_arms::Party;
use pit_base::spool::Spool;
use pit_base::{Error, Result};
use pit_calendar::in_new_york;
use pit_input::table::{Column, Table, filled, read_cell, same_name};
use pit_release::{Accession, Row};
use serde_json::Value;

use super::items;
use super::time_columns::TimeColumn;
use crate::claim::{Acceptance, BadRow, Claim, Details, FileNumber, Rank, Rows, TextSource};
use crate::fields;

/// The fields that go by several names. EDGAR's `acceptanceDateTime` is left out on purpose: it
/// ends in `Z` even when it is New York time, and in a table that would be believed.
const ACCESSION: &[&str] = Accession::COLUMN_NAMES;
const COMPANY: &[&str] = &["company", "company_name"];
const FORM: &[&str] = &["form", "form_type"];
const FILED_DATE: &[&str] = &["filed_date", "filing_date", "date_filed"];

/// Gives `take` a table's rows, a piece at a time, and returns the names of the columns that fill
/// no field. `zone` is that of instants that name none.
pub(crate) fn read(
    (file, path): (FileNumber, &Path),
    zone: Option<&TimeZone>,
    spool: &Spool,
    mut take: impl FnMut(Rows) -> Result<()>,
) -> Result<BTreeSet<String>> {
    let (mut unread, known) = (BTreeSet::new(), column_names());
    Table::for_each_piece(path, &known, |table| {
        let rows = rows_of(&table, file, zone, spool)?;
        let names = table.columns().filter(|it| !is_field(&table, it)).map(|it| it.name());
        unread.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
        take(rows).map(ControlFlow::Continue)
    })?;
    Ok(unread)
}

/// Every name that a column of such a table may have.
pub fn column_names() -> Vec<&'static str> {
    [ACCESSION, COMPANY, FORM, FILED_DATE, &Row::keys()].concat()
}

/// Whether a column fills a field of a row. Of two names for one field, only one does.
fn is_field(table: &Table, column: &Column) -> bool {
    let mut fields = [ACCESSION, COMPANY, FORM, FILED_DATE].into_iter();
    let is_named = |name: &&str| same_name(column.name(), name);
    match fields.find(|names| names.iter().any(is_named)) {
        Some(names) => table.column(names).is_ok_and(|chosen| chosen == Some(*column)),
        None => Row::keys().iter().any(is_named),
    }
}

fn rows_of(
    table: &Table,
    file: FileNumber,
    zone: Option<&TimeZone>,
    spool: &Spool,
) -> Result<Rows> {
    let accession = table.require(ACCESSION).map_err(|error| {
        Error::new(format!("this is no file of EDGAR's, and as a table it has {}", error.cause()))
            .hint("give indexes, submissions JSON, filings, or tables with an `accession` column; say what any other table holds with --kind news or --kind facts")
    })?;
    let (cik, company, form) =
        (table.column(&["cik"])?, table.column(COMPANY)?, table.column(FORM)?);
    let filed_dates = TimeColumn::dates(table.column(FILED_DATE)?)?;
    if table.columns().filter(|it| is_field(table, it)).count() < 2 {
        return Err(Error::new("no column besides `accession` is a field of a row")
            .hint("head the stamps `acceptance_at` or `available_at`"));
    }

    let column = |name| table.column(&[name]);
    let (co_filers, items) = (column("co_filers")?, column("items")?);
    let (row_key, title, text) = (column("row_key")?, column("title")?, column("text")?);
    let index_dates = TimeColumn::dates(column("index_date")?)?;
    let acceptances = TimeColumn::stamps(column("acceptance_at")?, zone)?;
    let availabilities = TimeColumn::stamps(column("available_at")?, zone)?;
    let events = TimeColumn::events(column("event_at")?, zone)?;

    let form_of = |row| filled(form, row).map(|form| fields::form(form).into());
    let claim = |row: usize, text: Option<TextSource>| {
        let name = filled(company, row).unwrap_or("");
        let filer = Party::new(read_cell(cik, row, "is not a CIK", fields::cik_in_table)?, name);
        let others =
            read_cell(co_filers, row, "is not a list of `cik` and `company`", read_co_filers)?;
        let details = Details {
            parties: [filer].into_iter().chain(others.into_iter().flatten()).collect(),
            items: read_cell(items, row, "is not a list of items", read_items)?.unwrap_or_default(),
            event_at: events.at(row)?,
            acceptance: acceptances.at(row)?.map(Acceptance::settled),
            available_at: availabilities.at(row)?,
            index_date: index_dates.at(row)?,
            row_key: read_cell(row_key, row, "is not `row_` and 16 hex digits", |key| {
                key.parse().ok()
            })?,
            title: filled(title, row).map(Into::into),
            text,
            place: Some((file, table.line(row))),
            ..Details::default()
        };
        Ok(Claim {
            accession: accession.text(row).parse().map_err(|_| {
                let hint = "write it with its dashes, which keep a spreadsheet from rounding it";
                accession.error(row, "is not like 0001193125-23-067777").hint(hint)
            })?,
            rank: Rank::Table,
            form: form_of(row),
            filed_date: filed_dates.at(row)?,
            listed_under: None,
            listed_on: None,
            details: Some(Box::new(details)),
        })
    };
    let bad_row = |row: usize, error: Error| {
        let stamps = [&acceptances, &availabilities].map(|stamps| stamps.at(row).ok().flatten());
        let dates = [&filed_dates, &index_dates].map(|dates| dates.at(row).ok().flatten());
        let days = stamps.into_iter().flatten().map(|at| in_new_york(at).date());
        let day = days.chain(dates.into_iter().flatten()).max();
        BadRow { error, accession: accession.text(row).parse().ok(), form: form_of(row), day }
    };
    let mut rows = Rows::default();
    for row in 0..table.len() {
        let text = text.map(|column| column.verbatim(row)).filter(|text| !text.is_empty());
        let text = text.map(|text| spool.put(text)).transpose()?.map(TextSource::Spooled);
        rows.extend([claim(row, text).map_err(|error| bad_row(row, error))]);
    }
    Ok(rows)
}

/// Reads `2.02,9.01`, or a list as JSON or Python prints it.
fn read_items(text: &str) -> Option<Vec<String>> {
    let items = text.split(|c: char| c.is_whitespace() || ",;|[]\"'".contains(c));
    let number = |item: &str| items::is_number(item).then(|| item.to_owned());
    items.filter(|item| !item.is_empty()).map(number).collect()
}

fn read_co_filers(text: &str) -> Option<Vec<Party>> {
    let party = |entry: &Value| {
        let cik = fields::cik_in_table(entry["cik"].to_string().trim_matches('"'))?;
        Some(Party::new(Some(cik), entry["company"].as_str()?.trim()))
    };
    serde_json::from_str::<Vec<Value>>(text).ok()?.iter().map(party).collect()
}
