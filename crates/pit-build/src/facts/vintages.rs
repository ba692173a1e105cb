//! A series of the whole economy with its vintages: one column a vintage, or a long table.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::ToSpan;
use jiff::civil::Date;
use pit_base::Result;
use pit_input::table::{Column, Table, filled, same_name};
use pit_release::Fact;

use super::gathered::{Gathered, Origin, Spelled};
use super::table::{CONCEPT, FILED_DATE, NO_DATE, NO_VALUE, UNIT, VALUE};
use crate::options::{Role, TableOptions};

/// FRED dates an observation by the first day of its period.
pub(super) const OBSERVATION: Role = Role(
    "observation_date",
    &["observation_date", "period_start_date", "date", "timestamp", "period"],
);
/// What FRED writes for a value that it lacks.
const GAP: &str = ".";

/// One file's observations. They wait, since their spacing says how long a period is.
#[derive(Default)]
pub(super) struct Observations(BTreeMap<(String, String), Vec<(Fact, Origin)>>);

/// The series and the day in a header such as `GDPC1_20200130`.
pub(super) fn vintage_of<'a>(column: Column<'a>) -> Option<(&'a str, Date)> {
    let (series, day) = column.name().rsplit_once('_').filter(|it| it.1.len() == 8)?;
    Some((series, Date::strptime("%Y%m%d", day).ok()?))
}

impl Observations {
    pub(super) fn read(
        &mut self,
        table: &Table,
        file: usize,
        options: &TableOptions,
        facts: &mut Gathered,
    ) -> Result<()> {
        let day_column = options.require(table, OBSERVATION)?;
        let day = |(row, day): (usize, Option<Date>)| {
            day.ok_or_else(|| day_column.error(row, "is not a date"))
        };
        let days =
            day_column.dates()?.into_iter().enumerate().map(day).collect::<Result<Vec<_>>>()?;
        let units = options.column(table, UNIT)?;
        let mut add = |row: usize, series: &str, value, filed_date| {
            let (start, end, available_at, accession) = (None, days[row], None, None);
            let key = (series.to_owned(), filled(units, row).unwrap_or_default().to_owned());
            let fact = Fact { start, end, value, filed_date, available_at, accession };
            self.0.entry(key).or_default().push((fact, Origin::table(file, table.line(row))));
        };

        let wide: Vec<_> = table.columns().filter_map(|it| Some((vintage_of(it)?, it))).collect();
        for &((series, vintage), column) in &wide {
            for (row, value) in column.numbers_with_gaps(GAP)?.into_iter().enumerate() {
                value.into_iter().for_each(|value| add(row, series, value, vintage));
            }
        }
        if !wide.is_empty() {
            return Ok(());
        }

        let vintage_column = options.require(table, FILED_DATE)?;
        let (value_column, name) = match options.column(table, VALUE)? {
            Some(column) => (column, name_of_file(table.path())),
            // ALFRED heads the values with the series' name.
            None => {
                let is_other = |it: &Column| {
                    ![day_column, vintage_column].contains(it)
                        && !["realtime_end", "realtime_end_date"]
                            .iter()
                            .any(|end| same_name(it.name(), end))
                };
                match Vec::from_iter(table.columns().filter(is_other))[..] {
                    [only] => (only, only.name().to_owned()),
                    _ => return Err(options.missing(table, VALUE)),
                }
            }
        };
        let concepts = options.column(table, CONCEPT)?;
        let rows = value_column.numbers_with_gaps(GAP)?.into_iter().zip(vintage_column.dates()?);
        for (row, cells) in rows.enumerate() {
            match cells {
                (Some(value), Some(vintage)) => {
                    add(row, filled(concepts, row).unwrap_or(&name), value, vintage)
                }
                (value, _) => facts.leave_out(if value.is_none() { NO_VALUE } else { NO_DATE }),
            }
        }
        Ok(())
    }

    pub(super) fn add_to(self, facts: &mut Gathered) -> Result<()> {
        for ((concept, unit), observations) in self.0 {
            let months = months_apart(observations.iter().map(|(fact, _)| fact.end).collect());
            for (mut fact, origin) in observations {
                if let Some(months) = months {
                    let next = fact.end.saturating_add(months.months());
                    (fact.start, fact.end) = (Some(fact.end), next.saturating_sub(1.day()));
                }
                facts.add(
                    Spelled { cik: None, symbol: None, concept: &concept, unit: &unit },
                    fact,
                    origin,
                )?;
            }
        }
        Ok(())
    }
}

/// The length of a period, for a series that is observed on the first of a month, a quarter or a year.
fn months_apart(mut days: Vec<Date>) -> Option<i32> {
    days.sort_unstable();
    days.dedup();
    let month = |day: &Date| 12 * i32::from(day.year()) + i32::from(day.month());
    let shortest = days.array_windows().map(|[a, b]| month(b) - month(a)).min()?;
    Some(shortest)
        .filter(|months| [1, 3, 6, 12].contains(months) && days.iter().all(|it| it.day() == 1))
}

fn name_of_file(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').next().unwrap_or_default().to_owned()
}
