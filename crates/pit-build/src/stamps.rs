//! When each row of a user's table came out. A wrong guess here is a leak, so nothing is guessed.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use pit_base::{Error, Result};
use pit_calendar::in_new_york;
use pit_input::table::{Column, Moment, Table, quote, same_name};

use crate::options::{Role, TableOptions};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum When {
    Day(Date),
    At(Timestamp),
    /// An instant, or the placeholder that a data frame or a vendor gives a day with no time.
    Midnight(Date, Timestamp),
}

/// The column that says when, with what it says of each row.
pub(crate) struct Stamps<'a> {
    pub(crate) column: Column<'a>,
    moments: Vec<Option<Moment>>,
    zone: Option<&'a TimeZone>,
}

impl<'a> Stamps<'a> {
    /// The column that the user named, or else the most exact of those with a common name, which
    /// must all agree.
    pub(crate) fn read(
        table: &'a Table,
        role: Role,
        options: &'a TableOptions,
    ) -> Result<Option<Self>> {
        let columns = match options.named(table, role)? {
            Some(named) => vec![named],
            None => table
                .columns()
                .filter(|it| role.1.iter().any(|name| same_name(it.name(), name)))
                .collect(),
        };
        // A spreadsheet may give the time of day a column of its own.
        let (clocks, columns): (Vec<_>, Vec<_>) =
            columns.into_iter().partition(|it| holds_times_of_day(*it, table));
        let mut candidates = Vec::new();
        for column in columns {
            let mut stamps =
                Self { column, moments: moments(column)?, zone: options.zone.as_ref() };
            clocks.first().map_or(Ok(()), |clock| stamps.add_times_of_day(*clock))?;
            candidates.push(stamps);
        }
        if let (Some(clock), true) = (clocks.first(), candidates.is_empty()) {
            return Err(clock
                .error(0, "is a time with no date")
                .hint("head the column of dates `date`"));
        }
        let exactness = |it: &Self| {
            let count =
                |has: fn(&Moment) -> bool| it.moments.iter().flatten().filter(|it| has(it)).count();
            (
                count(|it| it.time.is_some_and(|time| time != Time::MIN)),
                count(|it| it.offset.is_some()),
                count(|_| true),
            )
        };
        candidates.sort_by_cached_key(exactness);
        let Some(best) = candidates.pop() else { return Ok(None) };
        candidates.iter().try_for_each(|other| best.check_against(other, role))?;
        Ok(Some(best))
    }

    /// `None` if the row's cell is empty.
    pub(crate) fn at(&self, row: usize) -> Result<Option<When>> {
        let Some(moment) = self.moments[row] else { return Ok(None) };
        if (1969..=1970).contains(&moment.date.year()) {
            return Err(lost_time(self.column, row));
        }
        Ok(Some(match (moment.instant_in(self.zone), moment.time) {
            (None, None | Some(Time::MIN)) => When::Day(moment.date),
            (None, Some(_)) => {
                let (problem, hint) = Moment::NO_ZONE;
                return Err(self.column.error(row, problem).hint(hint));
            }
            (Some(at), Some(Time::MIN)) => When::Midnight(moment.date, at),
            // A midnight may since have been converted to another zone.
            (Some(at), _) => {
                let mut walls = [in_new_york(at), Offset::UTC.to_datetime(at)].into_iter();
                let midnight = walls.find(|wall| wall.time() == Time::MIN);
                midnight.map_or(When::At(at), |wall| When::Midnight(wall.date(), at))
            }
        }))
    }

    fn add_times_of_day(&mut self, clock: Column) -> Result<()> {
        for (row, moment) in self.moments.iter_mut().enumerate() {
            let needs_time = |it: &&mut Moment| {
                it.time.is_none_or(|it| it == Time::MIN) && !clock.text(row).is_empty()
            };
            if let Some(moment) = moment.as_mut().filter(needs_time) {
                *moment = moment
                    .at(clock.text(row))
                    .ok_or_else(|| clock.error(row, "is not a time of day"))?;
            }
        }
        Ok(())
    }

    fn check_against(&self, other: &Self, Role(role, _): Role) -> Result<()> {
        let mut pairs = self.moments.iter().zip(&other.moments);
        let differs = |(own, other): (&Option<Moment>, &Option<Moment>)| {
            own.zip(*other)
                .is_some_and(|(own, other)| !self.agree(own, other) && !self.agree(other, own))
        };
        let Some(row) = pairs.position(differs) else { return Ok(()) };
        let (name, value) = (quote(other.column.name()), quote(other.column.text(row)));
        let error = self
            .column
            .error(row, &format!("is not when {name} says, {value}; either could be the time"));
        Err(error.hint(format!("find out which is right, and name it with --column {role}=NAME")))
    }

    /// Whether `loose` may be `exact` with its zone, its seconds or its whole time left out.
    fn agree(&self, exact: Moment, loose: Moment) -> bool {
        let at = exact.instant_in(self.zone);
        let is_day = loose.time.is_none_or(|time| time == Time::MIN);
        if let Some((at, other)) = at.zip(loose.instant_in(self.zone).filter(|_| !is_day)) {
            return at.duration_since(other).as_secs().abs() < 60;
        }
        let elsewhere =
            at.into_iter().flat_map(|at| [Offset::UTC.to_datetime(at), in_new_york(at)]);
        let mut walls = elsewhere.chain([exact.date.to_datetime(exact.time.unwrap_or(Time::MIN))]);
        walls.any(|wall| match loose.wall_time().filter(|_| !is_day) {
            Some(other) => wall.duration_since(other).as_secs().abs() < 60,
            None => wall.date() == loose.date,
        })
    }
}

fn moments(column: Column) -> Result<Vec<Option<Moment>>> {
    column.readable_moments(|row, error| match column.text(row).parse::<f64>() {
        Ok(seconds) if seconds.abs() < 3e7 => Err(lost_time(column, row)),
        _ => Err(error),
    })
}

fn lost_time(column: Column, row: usize) -> Error {
    column
        .error(row, "is in 1970, as a time is that was lost or read in the wrong unit")
        .hint("correct the row or remove it; it would be knowable from the start of any run")
}

fn holds_times_of_day(column: Column, table: &Table) -> bool {
    let any_day = Moment { date: Date::default(), time: None, offset: None };
    let first = (0..table.len()).map(|row| column.text(row)).find(|text| !text.is_empty());
    first.is_some_and(|text| any_day.at(text).is_some())
}
