//! A user's table of facts about companies.

use jiff::civil::Date;
use pit_base::Result;
use pit_calendar::in_new_york;
use pit_edgar::cik_in_table;
use pit_input::symbol;
use pit_input::table::{Column, Table, filled, read_cell, same_name};
use pit_release::{Accession, Fact, Series, Stamp};

use super::gathered::{Gathered, Origin, Spelled};
use crate::options::{Role, TableOptions};
use crate::stamps::{Stamps, When};

pub(super) const SYMBOL: Role = Role("symbol", &["symbol", "ticker", "tic"]);
pub(super) const CIK: Role = Role("cik", &["cik"]);
pub(super) const CONCEPT: Role =
    Role("concept", &["concept", "tag", "item", "metric", "field", "series", "series_id"]);
/// The headers of a column of concepts that belong to no company.
const SERIES: [&str; 2] = ["series", "series_id"];
/// A table with one of these is about companies, though it may have no symbol.
pub(super) const OTHER_IDENTIFIERS: &[&str] =
    &["company", "gvkey", "permno", "cusip", "isin", "sedol", "figi"];
const PERIOD_START: Role =
    Role("period_start", &["period_start", "start", "start_date", "period_start_date"]);
pub(super) const PERIOD_END: Role = Role(
    "period_end",
    &[
        "period_end",
        "end",
        "end_date",
        "period_end_date",
        "report_period",
        "fiscal_date_ending",
        "datadate",
    ],
);
pub(super) const UNIT: Role = Role("unit", &["unit", "units", "uom"]);
pub(super) const VALUE: Role = Role("value", &["value", "val", "amount"]);
/// EDGAR's `acceptanceDateTime` is left out on purpose: it ends in `Z` even when it is New York time.
const STAMP: Role = Role(
    "stamp",
    &[
        "stamp",
        "available_at",
        "known_at",
        "acceptance_at",
        "accepted_at",
        "accepted",
        "accepted_date",
    ],
);
#[rustfmt::skip]
pub(super) const FILED_DATE: Role = Role("filed_date", &[
    "filed_date", "filing_date", "date_filed", "filed", "vintage", "vintage_date", "release_date", "realtime_start",
    "realtime_start_date",
]);
const FILING: Role = Role("accession", Accession::COLUMN_NAMES);

pub(super) const ROLES: [Role; 10] =
    [SYMBOL, CIK, CONCEPT, PERIOD_START, PERIOD_END, UNIT, VALUE, STAMP, FILED_DATE, FILING];
pub(super) const NO_DATE: &str = "with no stamp and no date of filing";
pub(super) const NO_VALUE: &str = "with no value";

/// When a filing of some date was public, if any input says.
pub(super) type StampOf<'a> = dyn FnMut(Option<Accession>, Date) -> Result<Option<Stamp>> + 'a;

/// Gives the number of rows that were stated before their period had ended.
pub(super) fn read(
    table: &Table,
    file: usize,
    options: &TableOptions,
    stamp_of: &mut StampOf,
    facts: &mut Gathered,
) -> Result<usize> {
    let (column, require) =
        (|role| options.column(table, role), |role| options.require(table, role));
    let concepts = require(CONCEPT).map_err(|error| {
        error.hint("name it with --column concept=NAME; a table with a column for each concept must be melted first")
    })?;
    let (end_column, values) = (require(PERIOD_END)?, require(VALUE)?.numbers()?);
    let (symbols, ciks, units, accessions) =
        (column(SYMBOL)?, column(CIK)?, column(UNIT)?, column(FILING)?);
    let (stamps, filed_column) = (Stamps::read(table, STAMP, options)?, column(FILED_DATE)?);
    let dated_by = [stamps.as_ref().map(|it| it.column), filed_column];
    if dated_by == [None, None] || dated_by.contains(&Some(end_column)) {
        return Err(options
            .missing(table, FILED_DATE)
            .about("nothing says when these values were stated"));
    }
    let dates =
        |column: Option<Column>| column.map_or(Ok(vec![None; table.len()]), |it| it.dates());
    let (starts, ends, filed_dates) =
        (dates(column(PERIOD_START)?)?, end_column.dates()?, dates(filed_column)?);
    let given_symbol = if symbols.or(ciks).is_none() { options.symbol() } else { None };
    let is_of_economy = SERIES.iter().any(|name| same_name(concepts.name(), name))
        && table.column(OTHER_IDENTIFIERS)?.is_none();
    if symbols.or(ciks).is_none() && given_symbol.is_none() && !is_of_economy {
        return Err(options.missing(table, SYMBOL).hint(
            "name it with --column symbol=NAME, or give --symbol; for series of the economy, head the concepts `series`",
        ));
    }

    let mut early = 0;
    for row in 0..table.len() {
        let end = ends[row].ok_or_else(|| end_column.error(row, "is not a date"))?;
        if let Some(start) = starts[row].filter(|start| end < *start) {
            let error =
                table.error(row, format!("the period ends on {end}, before it starts on {start}"));
            return Err(error.hint("check `period_start` and `period_end`"));
        }
        let when = stamps.as_ref().map_or(Ok(None), |stamps| stamps.at(row))?;
        let (stamped_on, stamp) = match when {
            Some(When::At(at)) => (Some(in_new_york(at).date()), Stamp::new(at)),
            Some(When::Day(day) | When::Midnight(day, _)) => (Some(day), None),
            None => (None, None),
        };
        let Some((value, filed_date)) = values[row].zip(filed_dates[row].max(stamped_on)) else {
            facts.leave_out(if values[row].is_none() { NO_VALUE } else { NO_DATE });
            continue;
        };
        if let Some(column) =
            filed_column.filter(|_| filed_date.year() <= 1970 && end.year() > 1971)
        {
            return Err(column.error(row, "is long before its period, as a lost date is"));
        }
        early += usize::from(stamped_on.unwrap_or(filed_date) <= end);

        let cik = read_cell(present(ciks, row), row, "is not a CIK", cik_in_table)?;
        let symbol = filled(symbols, row).or(given_symbol).map(symbol::tidy);
        if let (Some(column), None, None) = (symbols.or(ciks), cik, &symbol) {
            return Err(column.error(row, "names no company"));
        }
        let concept =
            filled(Some(concepts), row).ok_or_else(|| concepts.error(row, "names no concept"))?;
        let accession =
            read_cell(present(accessions, row), row, "is not an accession number", |it| {
                it.parse().ok()
            })?;
        let available_at = if when.is_some() { stamp } else { stamp_of(accession, filed_date)? };
        let unit = filled(units, row).unwrap_or_default().replace(" / ", "/");
        let spelled = Spelled {
            cik,
            symbol: symbol.as_deref(),
            concept: Series::tag_of(concept),
            unit: &unit,
        };
        let origin = Origin::table(file, table.line(row));
        facts.add(
            spelled,
            Fact { start: starts[row], end, value, filed_date, available_at, accession },
            origin,
        )?;
    }
    Ok(early)
}

/// The column, unless a data frame wrote `NaN` or the like in this row.
fn present(column: Option<Column>, row: usize) -> Option<Column> {
    column.filter(|column| !column.is_missing(row))
}
