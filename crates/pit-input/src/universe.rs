//! A dated universe, such as the members of an index.

use std::path::Path;

use jiff::civil::Date;
use pit_base::{Digest, Error, Result, canonical};

use crate::prices::SYMBOL;
use crate::spans::{DATE_COLUMNS, Spans};
use crate::symbol;
use crate::table::{Table, quote};

/// The spells of every member, in order of symbol.
#[derive(Clone)]
pub struct Universe(pub Vec<Membership>);

/// A time during which a symbol was a member.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Membership {
    pub symbol: String,
    pub start: Option<Date>,
    /// The first day out.
    pub end: Option<Date>,
}

impl Membership {
    pub fn covers(&self, day: Date) -> bool {
        self.start <= Some(day) && self.end.is_none_or(|end| day < end)
    }
}

impl Universe {
    /// Reads a table of `symbol,start,end`.
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path, &[SYMBOL, DATE_COLUMNS.start, DATE_COLUMNS.end].concat())?;
        let (symbols, spans) = (table.require(SYMBOL)?, Spans::read(&table, &DATE_COLUMNS)?);
        let has = |names| table.column(names).map(|column| column.is_some());
        // With its dates unread, every symbol that was ever a member would always be one.
        if let Some(column) = DATE_COLUMNS.unread_in(&table).next()
            && !(has(DATE_COLUMNS.start)? && has(DATE_COLUMNS.end)?)
        {
            let cause =
                format!("{} holds dates, and is neither `start` nor `end`", quote(column.name()));
            return Err(Error::new(cause).in_file(path).hint(LAYOUT));
        }
        let membership = |row| {
            let (start, end) = spans.of(row)?;
            match symbols.text(row) {
                "" => Err(symbols.error(row, "is not a symbol")),
                name => Ok(Membership { symbol: symbol::tidy(name), start, end }),
            }
        };
        let mut spells = (0..table.len()).map(membership).collect::<Result<Vec<_>>>()?;
        if spells.is_empty() {
            return Err(Error::new("this universe has no member").in_file(path).hint(LAYOUT));
        }
        spells.sort();
        spells.dedup();
        Ok(Self(spells))
    }

    /// The digest of what it says, however its file spells it.
    pub fn digest(&self) -> Digest {
        canonical::digest(&Vec::from_iter(self.0.iter().map(|it| (&it.symbol, it.start, it.end))))
    }

    /// Forgets who comes or goes after `day`, and counts those changes.
    pub fn cut_after(&mut self, day: Date) -> usize {
        let changes = self.0.iter().flat_map(|it| [it.start, it.end]);
        let later = changes.filter(|date| *date > Some(day)).count();
        self.0.retain(|it| it.start <= Some(day));
        self.0.iter_mut().for_each(|it| it.end = it.end.filter(|end| *end <= day));
        self.0.sort();
        self.0.dedup();
        later
    }

    /// The last day on which a member comes or goes.
    pub fn last_change(&self) -> Option<Date> {
        self.0.iter().filter_map(|it| it.end.or(it.start)).max()
    }
}

const LAYOUT: &str = "a universe has the columns symbol,start,end, with a row for each spell";
