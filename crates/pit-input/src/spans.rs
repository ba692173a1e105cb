//! The two columns of a table that limit each of its rows in time.

use jiff::civil::Date;
use pit_base::Result;

use crate::table::{Column, Table, same_name};

/// CRSP's names are `namedt` and `nameendt`, or `secinfostartdt` and `secinfoenddt`.
#[rustfmt::skip]
pub(crate) const DATE_COLUMNS: DateColumns = DateColumns {
    start: &["start", "start_date", "from", "valid_from", "from_date", "namedt", "secinfostartdt"],
    end: &["end", "end_date", "to", "valid_to", "to_date", "thru_date", "nameendt", "nameenddt", "secinfoenddt"],
};

pub(crate) struct DateColumns {
    pub(crate) start: &'static [&'static str],
    pub(crate) end: &'static [&'static str],
}

impl DateColumns {
    /// The columns that hold dates under some other name.
    pub(crate) fn unread_in<'a>(&self, table: &'a Table) -> impl Iterator<Item = Column<'a>> {
        let is_read = |name| self.start.iter().chain(self.end).any(|known| same_name(name, known));
        let holds_dates =
            |column: &Column<'_>| column.dates().is_ok_and(|it| it.iter().any(Option::is_some));
        table.columns().filter(move |column| !is_read(column.name())).filter(holds_dates)
    }
}

pub(crate) struct Spans<'a> {
    table: &'a Table,
    starts: Vec<Option<Date>>,
    ends: Vec<Option<Date>>,
}

impl<'a> Spans<'a> {
    pub(crate) fn read(table: &'a Table, names: &DateColumns) -> Result<Self> {
        let dates =
            |names| table.column(names)?.map_or(Ok(vec![None; table.len()]), |it| it.dates());
        Ok(Self { table, starts: dates(names.start)?, ends: dates(names.end)? })
    }

    /// A row's start and end.
    pub(crate) fn of(&self, row: usize) -> Result<(Option<Date>, Option<Date>)> {
        match (self.starts[row], self.ends[row]) {
            (Some(start), Some(end)) if end < start => {
                Err(self.table.error(row, format!("it ends on {end}, before its start, {start}")))
            }
            span => Ok(span),
        }
    }
}
