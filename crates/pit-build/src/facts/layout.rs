//! The ways in which a file can hold facts.

use pit_base::Result;
use pit_edgar::statement_sets::Part;
use pit_input::table::Table;

use super::table::{CIK, CONCEPT, FILED_DATE, OTHER_IDENTIFIERS, PERIOD_END, SYMBOL, VALUE};
use super::vintages::{OBSERVATION, vintage_of};
use crate::options::{Role, TableOptions};

/// How a file holds its facts. They are read in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layout {
    StatementSet(Part),
    CompanyFacts,
    Table,
    Vintages,
}

impl Layout {
    /// `None` for a table that does not look like one of facts, unless it `is_declared` to be one.
    pub(crate) fn of(
        table: &Table,
        options: &TableOptions,
        is_declared: bool,
    ) -> Result<Option<Self>> {
        if let Some(part) = Part::of(table) {
            return Ok(Some(Self::StatementSet(part)));
        }
        let has = |role: Role| options.column(table, role).map(|column| column.is_some());
        let has_vintages = has(FILED_DATE)? || table.columns().any(|it| vintage_of(it).is_some());
        let has_companies = has(SYMBOL)? || has(CIK)? || table.column(OTHER_IDENTIFIERS)?.is_some();
        let is_series = has(OBSERVATION)? && !(has_companies || has(PERIOD_END)?);
        let has_concepts_and_values = has(CONCEPT)? && has(VALUE)?;
        if is_series && (is_declared || has_vintages) {
            return Ok(Some(Self::Vintages));
        }
        Ok((has_concepts_and_values || is_declared).then_some(Self::Table))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::StatementSet(Part::Unused) => "parts of statement sets, unused",
            Self::StatementSet(_) => "tables of statement sets",
            Self::CompanyFacts => "companyfacts JSON",
            Self::Table => "tables of facts",
            Self::Vintages => "series with vintages",
        }
    }
}
