//! Reads each file of facts with the reader of its layout.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::Result;
use pit_base::sort::Sorter;
use pit_edgar::statement_sets::{Part, Skipped, Submissions};
use pit_edgar::{Filings, Progress, Stated, company_facts};
use pit_release::{Accession, Stamp};
use rustc_hash::FxHashMap;

use super::gathered::{Batches, Gathered, Origin, Spelled};
use super::layout::Layout;
use super::settled::SettledFacts;
use super::table::{self, NO_DATE, NO_VALUE};
use super::vintages::Observations;
use crate::account;
use crate::options::TableOptions;

const MISTYPED: &str = "whose period a filer mistyped";

/// The facts wait on the disk of the release `out`.
pub(crate) fn read(
    files: &mut [(Layout, Arc<Path>)],
    filings: &Filings,
    options: &TableOptions,
    out: &Path,
    progress: &dyn Progress,
) -> Result<SettledFacts> {
    files.sort_by_key(|(layout, _)| *layout);
    let mut facts = Gathered::new(out)?;
    let mut stamps =
        FilingStamps { filings, submissions: Submissions::default(), recent: FxHashMap::default() };
    progress.begin("reading facts", files.len());
    for (file, (layout, path)) in files.iter().enumerate() {
        match layout {
            Layout::StatementSet(Part::Unused) => {}
            Layout::StatementSet(Part::Submissions) => {
                options.for_each_piece(path, |table| stamps.submissions.add(table))?;
            }
            Layout::StatementSet(Part::Numbers) => options.for_each_piece(path, |table| {
                stamps.submissions.read_numbers(table, &mut |stated| {
                    let stated = stated.map_err(|skipped| match skipped {
                        Skipped::Part => "of a segment or a co-registrant",
                        Skipped::NoValue => NO_VALUE,
                        Skipped::MistypedPeriod => MISTYPED,
                    });
                    add(&mut facts, stated, Origin::StatementSet)
                })
            })?,
            Layout::CompanyFacts => company_facts::read(path, &mut |mut stated| {
                if let Some(Stated { fact, .. }) = &mut stated {
                    fact.available_at = stamps.of(fact.accession, fact.filed_date)?;
                }
                add(&mut facts, stated.ok_or(MISTYPED), Origin::CompanyFacts)
            })?,
            Layout::Table => {
                let (mut early, mut stamp_of) = (0, |filing, day| stamps.of(filing, day));
                options.for_each_piece(path, |piece| {
                    table::read(piece, file, options, &mut stamp_of, &mut facts)
                        .map(|it| early += it)
                })?;
                if early > 0 {
                    progress.warn(&format!(
                        "{}: values that are dated before their period was over: {early}; unless they \
                         are forecasts, that is not when they were stated, and they will leak",
                        path.display()
                    ));
                }
            }
            Layout::Vintages => {
                let mut observations = Observations::default();
                options.for_each_piece(path, |piece| {
                    observations.read(piece, file, options, &mut facts)
                })?;
                observations.add_to(&mut facts)?;
            }
        }
        progress.advance();
    }

    // `--symbol` can mean a CIK only if there is one, and no table needed the symbol for itself.
    let may_name = facts.has_one_cik() && options.has_symbol() && !options.is_symbol_used.get();
    let (mut batches, intake) = facts.finish()?;
    if may_name {
        batches = name_the_only_company(&batches, options, out)?;
    }
    let facts = SettledFacts::new(batches, intake, &Vec::from_iter(files.iter().map(|it| &*it.1)))?;
    if let count @ 1.. = facts.intake().left_out(NO_DATE) {
        progress
            .warn(&format!("facts left out for having no stamp and no date of filing: {count}"));
    }
    account::check_any_kept(facts.intake(), "facts").map(|()| facts)
}

/// Adds a fact, or counts the reason why there is none.
fn add(facts: &mut Gathered, stated: Result<Stated, &'static str>, origin: Origin) -> Result<()> {
    match stated {
        Ok(Stated { cik, concept, unit, fact }) => {
            facts.add(Spelled { cik: Some(cik), symbol: None, concept, unit }, fact, origin)?;
        }
        Err(reason) => facts.leave_out(reason),
    }
    Ok(())
}

fn name_the_only_company(batches: &Batches, options: &TableOptions, out: &Path) -> Result<Batches> {
    let mut named = Sorter::beside(out)?;
    for batch in batches.iter() {
        let (mut series, entries) = batch?;
        if series.subject.cik.is_some() && series.subject.symbol.is_none() {
            series.subject.symbol = options.symbol().map(Into::into);
        }
        named.push(series, &entries)?;
    }
    named.finish()
}

/// When filings were public, as far as any input says.
struct FilingStamps<'a> {
    filings: &'a Filings<'a>,
    submissions: Submissions,
    /// A filing states many facts, and finding it takes a read of the disk.
    recent: FxHashMap<(Accession, Date), Option<Stamp>>,
}

impl FilingStamps<'_> {
    fn of(&mut self, filing: Option<Accession>, filed_date: Date) -> Result<Option<Stamp>> {
        const MOST_RECENT: usize = 1 << 18;
        let Some(filing) = filing else { return Ok(None) };
        if let Some(stamp) = self.recent.get(&(filing, filed_date)) {
            return Ok(*stamp);
        }
        let public_at = self.filings.public_at(filing, filed_date)?.and_then(Stamp::new);
        let stamp = public_at.or(self.submissions.accepted(filing));
        if self.recent.len() == MOST_RECENT {
            self.recent.clear();
        }
        self.recent.insert((filing, filed_date), stamp);
        Ok(stamp)
    }
}
