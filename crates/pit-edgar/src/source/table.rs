//! A user's table: stamps for filings that other sources list, or whole rows.

use std::collections::BTreeSet;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use pit_arms::Party;
use pit_base::spool::Spool;
use pit_base::{Error, Result};
use pit_calendar::from_new_york;
use pit_input::table::{Column, Moment, Table, same_name};
use pit_release::Row;
use serde_json::Value;

use super::{items, pieces};
use crate::claim::{Claim, Details, Rank, TextSource};
use crate::fields;

/// The fields that go by several names. EDGAR's `acceptanceDateTime` is left out on purpose: it
/// ends in `Z` even when it is New York time, and in a table that would be believed.
const ACCESSION: &[&str] = &["accession", "accession_number", "accession_no"];
const COMPANY: &[&str] = &["company", "company_name"];
const FORM: &[&str] = &["form", "form_type"];
const FILED_DATE: &[&str] = &["filed_date", "filing_date", "date_filed"];

/// A table's claims, and the names of the columns that are no field of a row.
#[derive(Default)]
pub(crate) struct UserTable {
    pub(crate) claims: Vec<Claim>,
    pub(crate) unread_columns: BTreeSet<String>,
}

/// Reads a table. `zone` is that of instants that name none.
pub(crate) fn parse(
    path: &Arc<Path>,
    table: impl BufRead,
    zone: Option<&TimeZone>,
    spool: &Spool,
) -> Result<UserTable> {
    const PIECE_BYTES: u64 = 32 << 20;
    let mut whole = UserTable::default();
    pieces::for_each(table, PIECE_BYTES, ACCESSION, |piece| {
        add(&mut whole, path, piece, zone, spool)
    })?;
    Ok(whole)
}

fn add(
    whole: &mut UserTable,
    path: &Arc<Path>,
    piece: Vec<u8>,
    zone: Option<&TimeZone>,
    spool: &Spool,
) -> Result<()> {
    let known = [ACCESSION, COMPANY, FORM, FILED_DATE, &Row::keys()].concat();
    let table = Table::from_bytes(path, piece, &known)?;
    let accession = table.require(ACCESSION).map_err(|error| {
        Error::new(format!("this is no file of EDGAR's, and as a table it has {}", error.cause()))
            .hint("give indexes, submissions JSON, filings, or tables with an `accession` column")
    })?;
    let (read, unread): (Vec<Column>, Vec<Column>) =
        table.columns().partition(|column| known.iter().any(|name| same_name(column.name(), name)));
    if read.len() < 2 {
        return Err(Error::new("no column besides `accession` is a field of a row")
            .hint("head the stamps `acceptance_at` or `available_at`"));
    }

    let column = |name| table.column(&[name]);
    let (cik, company, form) = (column("cik")?, table.column(COMPANY)?, table.column(FORM)?);
    let (co_filers, items) = (column("co_filers")?, column("items")?);
    let (row_key, text) = (column("row_key")?, column("text")?);
    let filed_dates = dates(table.column(FILED_DATE)?)?;
    let index_dates = dates(column("index_date")?)?;
    let acceptances = stamps(column("acceptance_at")?, zone)?;
    let availabilities = stamps(column("available_at")?, zone)?;
    let events = moments(column("event_at")?, |moment| {
        let day_alone = moment.time.is_none().then(|| from_new_york(moment.date.into()));
        day_alone.map_or_else(|| instant(moment, zone), Ok)
    })?;

    for row in 0..table.len() {
        let name = company.map_or("", |column| column.text(row));
        let filer = Party::new(cell(cik, row, "is not a CIK", read_cik)?, name);
        let others = cell(co_filers, row, "is not a list of `cik` and `company`", read_co_filers)?;
        let text = text.map(|column| column.verbatim(row)).filter(|text| !text.is_empty());
        let details = Details {
            parties: [filer].into_iter().chain(others.into_iter().flatten()).collect(),
            items: cell(items, row, "is not a list of items", read_items)?.unwrap_or_default(),
            event_at: at(&events, row),
            acceptance_at: at(&acceptances, row),
            available_at: at(&availabilities, row),
            index_date: at(&index_dates, row),
            row_key: cell(row_key, row, "is not `row_` and 16 hex digits", |key| key.parse().ok())?,
            text: text.map(|text| spool.put(text)).transpose()?.map(TextSource::Spooled),
            place: Some((Arc::clone(path), table.line(row))),
            ..Details::default()
        };
        whole.claims.push(Claim {
            accession: accession.text(row).parse().map_err(|_| {
                let hint = "write it with its dashes, which keep a spreadsheet from rounding it";
                accession.error(row, "is not like 0001193125-23-067777").hint(hint)
            })?,
            rank: Rank::Table,
            form: cell(form, row, "is not a form", |form| Some(fields::form(form).into()))?,
            filed_date: at(&filed_dates, row),
            listed_under: None,
            listed_on: None,
            details: Some(Box::new(details)),
        });
    }
    let names = unread.iter().map(Column::name).filter(|name| !name.is_empty());
    whole.unread_columns.extend(names.map(str::to_owned));
    Ok(())
}

/// One cell of a column that may be absent; `None` if it is, or if the cell is empty.
fn cell<T>(
    column: Option<Column>,
    row: usize,
    problem: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let column = column.filter(|column| !column.text(row).is_empty());
    column
        .map(|column| read(column.text(row)).ok_or_else(|| column.error(row, problem)))
        .transpose()
}

/// One value of a column that was read whole, and is empty if the table lacks it.
fn at<T: Copy>(values: &[Option<T>], row: usize) -> Option<T> {
    values.get(row).copied().flatten()
}

fn dates(column: Option<Column>) -> Result<Vec<Option<Date>>> {
    moments(column, |moment| Ok(moment.date))
}

/// Why a date or an instant cannot be used, and what to do.
type ProblemAndHint = (&'static str, &'static str);

fn moments<T>(
    column: Option<Column>,
    read: impl Fn(Moment) -> Result<T, ProblemAndHint>,
) -> Result<Vec<Option<T>>> {
    let Some(column) = column else { return Ok(Vec::new()) };
    let read = |moment: Moment| match fields::is_plausible(moment.date) {
        true => read(moment),
        false => Err(("is not in EDGAR's time", "check its year")),
    };
    let convert = |(row, moment): (usize, Option<Moment>)| {
        let value = moment.map(read).transpose();
        value.map_err(|(problem, hint)| column.error(row, problem).hint(hint))
    };
    column.moments()?.into_iter().enumerate().map(convert).collect()
}

fn stamps(column: Option<Column>, zone: Option<&TimeZone>) -> Result<Vec<Option<Timestamp>>> {
    let stamps = moments(column, |moment| instant(moment, zone))?;
    // A column of dates that passed through a data frame comes out as instants, all at midnight.
    let is_midnight = |at: &Timestamp| {
        let zones = [Some(&TimeZone::UTC), Some(pit_calendar::new_york()), zone];
        zones.into_iter().flatten().any(|zone| zone.to_datetime(*at).time() == Time::MIN)
    };
    let given = stamps.iter().flatten();
    if let (Some(column), Some(first)) = (column, stamps.iter().position(Option::is_some))
        && given.clone().count() > 2
        && given.clone().all(is_midnight)
    {
        let problem = "is midnight like every other stamp, so these are dates and not instants";
        return Err(column.error(first, problem).hint(DATES_ARE_NOT_STAMPS));
    }
    Ok(stamps)
}

const DATES_ARE_NOT_STAMPS: &str = "give the time of day, or put the date in `index_date`";

fn instant(moment: Moment, zone: Option<&TimeZone>) -> Result<Timestamp, ProblemAndHint> {
    let wall_time = moment.wall_time().ok_or(("has no time of day", DATES_ARE_NOT_STAMPS))?;
    let in_zone = || zone?.to_ambiguous_timestamp(wall_time).later().ok();
    let instant = moment.instant().or_else(in_zone).ok_or((
        "has no time zone",
        "end it with Z or an offset, or name its zone, as in --timezone America/New_York",
    ))?;
    // Clocks are compared with whole seconds, so dropping a fraction changes no answer.
    Ok(Timestamp::from_second(instant.as_second()).unwrap_or(instant))
}

/// A data frame writes whole numbers as `320193.0` once its column has a gap.
fn read_cik(text: &str) -> Option<u64> {
    fields::cik(text.strip_suffix(".0").unwrap_or(text)).ok()
}

/// Reads `2.02,9.01`, or a list as JSON or Python prints it.
fn read_items(text: &str) -> Option<Vec<String>> {
    let items = text.split(|c: char| c.is_whitespace() || ",;|[]\"'".contains(c));
    let number = |item: &str| items::is_number(item).then(|| item.to_owned());
    items.filter(|item| !item.is_empty()).map(number).collect()
}

fn read_co_filers(text: &str) -> Option<Vec<Party>> {
    let party = |entry: &Value| {
        let cik = read_cik(entry["cik"].to_string().trim_matches('"'))?;
        Some(Party::new(Some(cik), entry["company"].as_str()?.trim()))
    };
    serde_json::from_str::<Vec<Value>>(text).ok()?.iter().map(party).collect()
}
