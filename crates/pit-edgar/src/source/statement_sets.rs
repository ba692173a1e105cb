//! SEC's Financial Statement Data Sets: `sub.txt` lists a quarter's filings, and `num.txt` their values.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use pit_base::Result;
use pit_input::table::{Column, Table};
use pit_release::{Accession, Fact, Stamp};

use crate::fields;
use crate::stated::Stated;

pub const COLUMN_NAMES: [&str; 8] =
    ["adsh", "accepted", "ddate", "qtrs", "uom", "stmt", "tag", "tlabel"];

/// Which of a set's tables this is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Submissions,
    Numbers,
    /// `pre.txt` and `tag.txt`, which hold no values.
    Unused,
}

impl Part {
    pub fn of(table: &Table) -> Option<Self> {
        let has =
            |names: [&str; 2]| names.iter().all(|it| matches!(table.column(&[it]), Ok(Some(_))));
        let marks = [
            (["adsh", "ddate"], Self::Numbers),
            (["adsh", "accepted"], Self::Submissions),
            (["adsh", "stmt"], Self::Unused),
            (["tag", "tlabel"], Self::Unused),
        ];
        marks.into_iter().find(|(names, _)| has(*names)).map(|(_, part)| part)
    }
}

/// Why a row of `num.txt` gives no fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skipped {
    /// It is of one segment, or of a co-registrant, and not of the whole company.
    Part,
    NoValue,
    MistypedPeriod,
}

/// The filings of every `sub.txt` that has been read: each one's CIK, date and stamp.
#[derive(Default)]
pub struct Submissions(BTreeMap<Accession, (u64, Date, Option<Stamp>)>);

impl Submissions {
    pub fn add(&mut self, table: &Table) -> Result<()> {
        let [accessions, ciks, filed, accepted] =
            ["adsh", "cik", "filed", "accepted"].map(|it| table.require(&[it]));
        let (accessions, ciks, filed) = (accessions?, ciks?, filed?);
        for (row, (day, accepted)) in
            filed.dates()?.into_iter().zip(accepted?.moments()?).enumerate()
        {
            let cik = fields::cik_in_table(ciks.text(row))
                .ok_or_else(|| ciks.error(row, "is not a CIK"))?;
            let day = day.ok_or_else(|| filed.error(row, "is not a date"))?;
            let stamp =
                accepted.and_then(|it| Stamp::new(fields::new_york_stamp(it.wall_time()?)?));
            self.0.insert(accession(accessions, row)?, (cik, day, stamp));
        }
        Ok(())
    }

    pub fn accepted(&self, accession: Accession) -> Option<Stamp> {
        self.0.get(&accession)?.2
    }

    /// Gives `take` each row of a `num.txt`.
    pub fn read_numbers(
        &self,
        table: &Table,
        take: &mut dyn FnMut(Result<Stated, Skipped>) -> Result<()>,
    ) -> Result<()> {
        let column = |name| table.require(&[name]);
        let (accessions, tags, units) = (column("adsh")?, column("tag")?, column("uom")?);
        let ends = column("ddate")?.readable_moments(|_, _| Ok(()))?;
        let (quarters, values) = (column("qtrs")?.numbers()?, column("value")?.numbers()?);
        let parts = [table.column(&["segments"])?, table.column(&["coreg"])?];
        for row in 0..table.len() {
            let accession = accession(accessions, row)?;
            let &(cik, filed_date, available_at) = self.0.get(&accession).ok_or_else(|| {
                accessions
                    .error(row, "no sub.txt lists")
                    .hint("add this quarter's sub.txt to the inputs")
            })?;
            let period = ends[row].zip(quarters[row]).and_then(|(end, it)| period(end.date, it));
            let (concept, currency) = (tags.text(row), units.text(row));
            let per_share = is_per_share(concept, currency).then(|| format!("{currency}/shares"));
            take(match (values[row], period) {
                _ if parts.iter().flatten().any(|it| !it.text(row).is_empty()) => {
                    Err(Skipped::Part)
                }
                (None, _) => Err(Skipped::NoValue),
                (_, None) => Err(Skipped::MistypedPeriod),
                (Some(value), Some((start, end))) => {
                    let accession = Some(accession);
                    let fact = Fact { start, end, value, filed_date, available_at, accession };
                    Ok(Stated {
                        cik,
                        concept,
                        unit: per_share.as_deref().unwrap_or(currency),
                        fact,
                    })
                }
            })?;
        }
        Ok(())
    }
}

fn accession(column: Column, row: usize) -> Result<Accession> {
    column.text(row).parse().map_err(|_| column.error(row, "is not an accession number"))
}

/// The sets round a period's end to that of a month, and its length to quarters, with 0 for an instant.
fn period(end: Date, quarters: f64) -> Option<(Option<Date>, Date)> {
    let is_sound = fields::is_plausible(end) && (0.0..=400.0).contains(&quarters);
    let start =
        end.tomorrow().ok()?.saturating_sub((3 * quarters.clamp(0.0, 400.0) as i32).months());
    is_sound.then_some(((quarters >= 1.0).then_some(start), end))
}

/// The sets give a value for each share the unit of its currency alone.
fn is_per_share(tag: &str, unit: &str) -> bool {
    let after_per = tag.rsplit_once("Per").map_or("", |(_, rest)| rest);
    let is_of_a_share =
        ["Share", "Basic", "Diluted", "CommonShare"].iter().any(|it| after_per.starts_with(it));
    unit.len() == 3 && (is_of_a_share || tag.contains("PerShare"))
}
