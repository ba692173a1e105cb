//! Facts, from SEC's files and from users' tables.

mod gathered;
mod table;
mod vintages;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use pit_base::Result;
use pit_edgar::statement_sets::{Part, Skipped, Submissions};
use pit_edgar::{Filings, Progress, Stated, company_facts};
use pit_input::table::Table;
use pit_release::{Stamp, TickerMap};

pub(crate) use self::gathered::Gathered;
use self::gathered::{Origin, Spelled};
use self::table::{
    CIK, CONCEPT, FILED_DATE, NO_DATE, NO_VALUE, OTHER_IDENTIFIERS, PERIOD_END, SYMBOL, VALUE,
};
use self::vintages::{OBSERVATION, Observations, vintage_of};
use crate::account::Lines;
use crate::options::{Role, TableOptions};

const MISTYPED: &str = "whose period a filer mistyped";

pub(crate) fn roles() -> impl Iterator<Item = Role> {
    table::ROLES.into_iter().chain([OBSERVATION])
}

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

/// Reads `files`, which are in order of layout.
pub(crate) fn read(
    files: &[(Layout, Arc<Path>)],
    filings: &Filings,
    options: &TableOptions,
    progress: &dyn Progress,
) -> Result<Gathered> {
    let (mut facts, mut submissions) = (Gathered::default(), Submissions::default());
    progress.begin("reading facts", files.len());
    for (layout, path) in files {
        if *layout == Layout::StatementSet(Part::Submissions) {
            options.for_each_piece(path, |table| submissions.add(table))?;
        }
        let stamp_of = |accession, filed_date| {
            filings
                .public_at(accession, filed_date)
                .and_then(Stamp::new)
                .or(submissions.accepted(accession))
        };
        match layout {
            Layout::StatementSet(Part::Submissions | Part::Unused) => {}
            Layout::StatementSet(Part::Numbers) => options.for_each_piece(path, |table| {
                submissions.read_numbers(table, &mut |stated| match stated {
                    Ok(stated) => add(&mut facts, stated, Origin::StatementSet),
                    Err(Skipped::Part) => facts.leave_out("of a segment or a co-registrant"),
                    Err(Skipped::NoValue) => facts.leave_out(NO_VALUE),
                    Err(Skipped::MistypedPeriod) => facts.leave_out(MISTYPED),
                })
            })?,
            Layout::CompanyFacts => company_facts::read(path, &mut |stated| match stated {
                Some(mut stated) => {
                    let fact = &mut stated.fact;
                    fact.available_at = fact.accession.and_then(|it| stamp_of(it, fact.filed_date));
                    add(&mut facts, stated, Origin::CompanyFacts);
                }
                None => facts.leave_out(MISTYPED),
            })?,
            Layout::Table => {
                facts.begin_table(path);
                let mut early = 0;
                options.for_each_piece(path, |piece| {
                    early += table::read(piece, options, &stamp_of, &mut facts)?;
                    facts.check_size()
                })?;
                if early > 0 {
                    progress.warn(&format!(
                        "{}: {early} values are dated before their period was over; unless they are \
                         forecasts, that is not when they were stated, and they will leak",
                        path.display()
                    ));
                }
            }
            Layout::Vintages => {
                facts.begin_table(path);
                let mut observations = Observations::default();
                options
                    .for_each_piece(path, |piece| observations.read(piece, options, &mut facts))?;
                observations.add_to(&mut facts);
            }
        }
        facts.check_size()?;
        progress.advance();
    }
    name_the_only_company(&mut facts, options);
    facts.sort()?;
    if let count @ 1.. = facts.intake.left_out(NO_DATE) {
        progress
            .warn(&format!("{count} facts have no stamp and no date of filing, and are left out"));
    }
    if facts.iter().len() == 0 {
        return Err(facts.intake.nothing_left("facts"));
    }
    Ok(facts)
}

fn add(facts: &mut Gathered, Stated { cik, concept, unit, fact }: Stated, origin: Origin) {
    facts.add(Spelled { cik: Some(cik), symbol: None, concept, unit }, fact, origin);
}

/// `--symbol` can mean a CIK only if there is one, and no table needed the symbol for itself.
fn name_the_only_company(facts: &mut Gathered, options: &TableOptions) {
    let ciks: BTreeSet<u64> = facts.subjects().filter_map(|subject| subject.cik).collect();
    if ciks.len() == 1 && !options.is_symbol_used.get() {
        let unnamed = facts.subjects_mut().filter(|it| it.cik.is_some() && it.symbol.is_none());
        unnamed.for_each(|subject| subject.symbol = options.symbol().map(Into::into));
    }
}

pub(crate) fn account(facts: &Gathered, tickers: &TickerMap) -> Lines {
    let mut lines = facts.intake.lines("facts", facts.iter().len());
    let stamped = facts.iter().filter(|(_, fact)| fact.available_at.is_some());
    lines.push((stamped.count(), "  with a time of day".to_owned()));
    let mapped: BTreeSet<u64> = tickers.issuers().iter().filter_map(|it| it.cik).collect();
    let unnamed = facts.subjects().filter(|it| it.symbol.is_none()).filter_map(|it| it.cik);
    let subjects: BTreeSet<u64> = unnamed.filter(|cik| !mapped.contains(cik)).collect();
    if !subjects.is_empty() {
        let what =
            "companies with a CIK alone; --tickers, or a run's `tickers_path`, gives their symbols";
        lines.push((subjects.len(), what.to_owned()));
    }
    lines
}
