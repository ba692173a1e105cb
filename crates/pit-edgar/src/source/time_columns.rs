//! The dates and instants in a user's table.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use pit_base::Result;
use pit_calendar::from_new_york;
use pit_input::table::{Column, Moment};

use crate::fields;

const DATES_ARE_NOT_STAMPS: &str = "give the time of day, or put the date in `index_date`";

/// Why a date or an instant cannot be used, and what to do.
type ProblemAndHint = (&'static str, &'static str);

/// Each row's value, or what is wrong with it. It is empty if the table lacks the column.
pub(super) struct TimeColumn<T>(Vec<Result<Option<T>>>);

impl<T: Copy> TimeColumn<T> {
    pub(super) fn at(&self, row: usize) -> Result<Option<T>> {
        self.0.get(row).cloned().unwrap_or(Ok(None))
    }

    fn read(
        column: Option<Column>,
        read: impl Fn(Moment) -> Result<T, ProblemAndHint>,
    ) -> Result<Self> {
        let Some(column) = column else { return Ok(Self(Vec::new())) };
        let read = |moment: Moment| match fields::is_plausible(moment.date) {
            true => read(moment),
            false => Err(("is not in EDGAR's time", "check its year")),
        };
        let mut unreadable = BTreeMap::new();
        let moments = column.readable_moments(|row, error| {
            unreadable.insert(row, error);
            Ok(())
        })?;
        let convert = |(row, moment): (usize, Option<Moment>)| {
            unreadable.remove(&row).map_or(Ok(()), Err)?;
            let value = moment.map(read).transpose();
            value.map_err(|(problem, hint)| column.error(row, problem).hint(hint))
        };
        Ok(Self(moments.into_iter().enumerate().map(convert).collect()))
    }
}

impl TimeColumn<Date> {
    pub(super) fn dates(column: Option<Column>) -> Result<Self> {
        Self::read(column, |moment| Ok(moment.date))
    }
}

impl TimeColumn<Timestamp> {
    /// Instants, or days that stand for their start in New York.
    pub(super) fn events(column: Option<Column>, zone: Option<&TimeZone>) -> Result<Self> {
        Self::read(column, |moment| {
            let day_alone = moment.time.is_none().then(|| from_new_york(moment.date.into()));
            day_alone.map_or_else(|| instant(moment, zone), Ok)
        })
    }

    pub(super) fn stamps(column: Option<Column>, zone: Option<&TimeZone>) -> Result<Self> {
        let stamps = Self::read(column, |moment| instant(moment, zone))?;
        // A column of dates that passed through a data frame comes out as instants, all at midnight.
        let is_midnight = |at: &Timestamp| {
            let zones = [Some(&TimeZone::UTC), Some(pit_calendar::new_york()), zone];
            zones.into_iter().flatten().any(|zone| zone.to_datetime(*at).time() == Time::MIN)
        };
        let given = stamps.0.iter().flatten().flatten();
        let first = stamps.0.iter().position(|stamp| matches!(stamp, Ok(Some(_))));
        if let (Some(column), Some(first)) = (column, first)
            && given.clone().count() > 2
            && given.clone().all(is_midnight)
        {
            let problem = "is midnight like every other stamp, so these are dates and not instants";
            return Err(column.error(first, problem).hint(DATES_ARE_NOT_STAMPS));
        }
        Ok(stamps)
    }
}

fn instant(moment: Moment, zone: Option<&TimeZone>) -> Result<Timestamp, ProblemAndHint> {
    moment.time.ok_or(("has no time of day", DATES_ARE_NOT_STAMPS))?;
    moment.instant_in(zone).ok_or(Moment::NO_ZONE)
}
