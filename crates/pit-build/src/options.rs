//! What the user says of the tables, where they do not say it themselves.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use jiff::tz::{TimeZone, TimeZoneDatabase};
use pit_base::{Error, Result};
use pit_input::symbol;
use pit_input::table::{Column, Roles, Table, quote};

/// `--column`, `--symbol` and `--timezone`, and which of them some table has had a use for.
pub(crate) struct TableOptions<'a> {
    roles: &'a Roles,
    symbol: Option<String>,
    pub(crate) zone: Option<TimeZone>,
    /// Every name that a column may have, which tells a header from a title above it.
    known: Vec<&'a str>,
    used_roles: RefCell<BTreeSet<&'a str>>,
    pub(crate) is_symbol_used: Cell<bool>,
}

/// What a column is for, and the names under which it is commonly found.
#[derive(Clone, Copy)]
pub(crate) struct Role(pub(crate) &'static str, pub(crate) &'static [&'static str]);

impl<'a> TableOptions<'a> {
    pub(crate) fn new(
        roles: &'a Roles,
        symbol: Option<&str>,
        timezone: Option<&str>,
        mut known: Vec<&'a str>,
    ) -> Result<Self> {
        if symbol.is_some_and(|it| it.trim().is_empty() || it.contains(',')) {
            return Err(
                Error::new("--symbol takes one symbol").hint("give several in a `symbols` column")
            );
        }
        known.extend(roles.iter().map(|(_, name)| name));
        let (symbol, zone) = (symbol.map(symbol::tidy), timezone.map(time_zone).transpose()?);
        Ok(Self {
            roles,
            symbol,
            zone,
            known,
            used_roles: RefCell::default(),
            is_symbol_used: false.into(),
        })
    }

    pub(crate) fn for_each_piece(
        &self,
        path: &Path,
        mut take: impl FnMut(&Table) -> Result<()>,
    ) -> Result<()> {
        Table::for_each_piece(path, &self.known, |table| take(&table).map(ControlFlow::Continue))
    }

    /// What `look` makes of a table's first piece.
    pub(crate) fn peek<T>(&self, path: &Path, look: impl Fn(&Table) -> Result<T>) -> Result<T> {
        let mut seen = None;
        Table::for_each_piece(path, &self.known, |table| {
            seen = Some(look(&table)?);
            Ok(ControlFlow::Break(()))
        })?;
        Ok(seen.expect("a table has a first piece"))
    }

    /// The column that the user named for a role.
    pub(crate) fn named<'t>(
        &self,
        table: &'t Table,
        Role(role, _): Role,
    ) -> Result<Option<Column<'t>>> {
        let column = self.roles.column(table, role)?;
        if column.is_some() {
            let given = self.roles.iter().filter(|it| pit_input::table::same_name(it.0, role));
            self.used_roles.borrow_mut().extend(given.map(|it| it.0));
        }
        Ok(column)
    }

    /// That, or else the one with the first of the role's common names.
    pub(crate) fn column<'t>(&self, table: &'t Table, role: Role) -> Result<Option<Column<'t>>> {
        self.named(table, role)?.map_or_else(|| table.column(role.1), |it| Ok(Some(it)))
    }

    /// The named one, or else all that have one of the role's common names, in the order of those.
    pub(crate) fn columns<'t>(&self, table: &'t Table, role: Role) -> Result<Vec<Column<'t>>> {
        match self.named(table, role)? {
            Some(named) => Ok(vec![named]),
            None => role.1.iter().filter_map(|name| table.column(&[name]).transpose()).collect(),
        }
    }

    pub(crate) fn require<'t>(&self, table: &'t Table, role: Role) -> Result<Column<'t>> {
        self.column(table, role)?.ok_or_else(|| self.missing(table, role))
    }

    pub(crate) fn missing(&self, table: &Table, Role(role, _): Role) -> Error {
        let found: Vec<String> = table.columns().take(12).map(|it| quote(it.name())).collect();
        let given = self.roles.iter().find(|it| pit_input::table::same_name(it.0, role));
        let (wanted, hint) = match given {
            Some((_, name)) => (quote(name), format!("check --column {role}")),
            None => (format!("`{role}`"), format!("name it with --column {role}=NAME")),
        };
        Error::new(format!("no {wanted} column among {}", found.join(", ")))
            .in_file(table.path())
            .hint(hint)
    }

    /// `--symbol`, for a row that has none.
    pub(crate) fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref().inspect(|_| self.is_symbol_used.set(true))
    }

    pub(crate) fn has_symbol(&self) -> bool {
        self.symbol.is_some()
    }

    /// Refuses a `--column` that had no effect, since some other column was then read in its place.
    pub(crate) fn check_roles_were_used(&self) -> Result<()> {
        match self.roles.iter().find(|(role, _)| !self.used_roles.borrow().contains(role)) {
            None => Ok(()),
            Some((role, name)) => Err(Error::new(format!(
                "no table that has the role {} has the column {}",
                quote(role),
                quote(name)
            ))
            .hint("check --column; the time of news is `time`, and that of facts is `stamp` or `filed_date`")),
        }
    }
}

fn time_zone(name: &str) -> Result<TimeZone> {
    TimeZoneDatabase::bundled().get(name).map_err(|_| {
        Error::new(format!("there is no time zone {}", quote(name)))
            .hint("give an IANA name, such as America/New_York or UTC")
    })
}
