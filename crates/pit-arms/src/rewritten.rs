//! An arm whose text a user wrote.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use pit_base::sort::{Sorted, Sorter};
use pit_base::spool::{Spool, Spooled};
use pit_base::{Error, Result};
use pit_input::table::{Table, filled};
use pit_release::{Accession, Arm, Filing, Row};
use serde::{Deserialize, Serialize};

/// A user's own text for each filing, by accession. Its rows hide identity as `redacted` does, and
/// keep their true dates.
#[derive(Debug)]
pub struct RewrittenArm {
    pub(crate) arm: Arm,
    path: PathBuf,
    rewrites: Sorted<Accession, Rewrite>,
    spool: Spool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Rewrite {
    line: u64,
    company: Option<String>,
    text: Spooled,
}

impl RewrittenArm {
    /// Reads the arm `name` from a table with the columns `accession`, `text` and, where a row is
    /// not to show its usual pseudonym, `company`. The texts wait on the disk of the release `out`.
    pub fn read(name: &str, path: &Path, out: &Path) -> Result<Self> {
        Arm::check_name(name)?;
        if Arm::BUILT_IN.contains(&name) || name == Arm::DECOY {
            let error = Error::new(format!("`{name}` is a built-in arm"));
            return Err(error.hint("give your arm another name"));
        }
        let (mut rewrites, spool) = (Sorter::beside(out)?, Spool::beside(out)?);
        let mut has_text = false;
        let known = [Accession::COLUMN_NAMES, &["text", "company"]].concat();
        Table::for_each_piece(path, &known, |table| {
            has_text |= add_rewrites(&table, &mut rewrites, &spool)?;
            Ok(ControlFlow::Continue(()))
        })?;
        let rewrites = rewrites.finish()?;
        check_no_repeats(&rewrites).map_err(|error| error.in_file(path))?;
        if !has_text {
            let error = Error::new("the column `text` is empty in every row").in_file(path);
            return Err(error.hint("put each filing's rewritten text in it"));
        }
        let arm = Arm { name: name.to_owned(), hides_identity: true, shifts_dates: false };
        Ok(Self { arm, path: path.to_owned(), rewrites, spool })
    }

    /// Refuses a table that was written for other filings.
    pub(crate) fn check_fits(
        &self,
        filings: impl Iterator<Item = Result<Accession>>,
    ) -> Result<()> {
        for accession in filings {
            if self.rewrite_of(accession?)?.is_some() {
                return Ok(());
            }
        }
        let error = Error::new("none of these accessions is in the release").in_file(&self.path);
        Err(error.hint("check the table against `--start`, `--end` and `--forms`"))
    }

    /// Puts the user's words on a masked row. A filing with text must have a rewrite. Its original
    /// would identify it, and with no text the agent would do worse for lack of information, which
    /// would be mistaken for the effect of masking.
    pub(crate) fn apply(&self, mut row: Row, accession: &str, has_text: bool) -> Result<Filing> {
        let Some(rewrite) = self.rewrite_of(accession.parse()?)? else {
            if !has_text {
                return Ok(Filing { row, text: String::new() });
            }
            let cause = format!(
                "the arm `{}` has no rewrite of {accession}, which has text",
                self.arm.name
            );
            return Err(Error::new(cause)
                .in_file(&self.path)
                .hint("add a row for it; with an empty `text` it shows its title alone"));
        };
        row.company = rewrite.company.unwrap_or(row.company);
        Ok(Filing { row, text: self.spool.get(rewrite.text)? })
    }

    fn rewrite_of(&self, accession: Accession) -> Result<Option<Rewrite>> {
        Ok(self.rewrites.get(&accession)?.pop())
    }
}

/// Says whether any row has text.
fn add_rewrites(
    table: &Table,
    rewrites: &mut Sorter<Accession, Rewrite>,
    spool: &Spool,
) -> Result<bool> {
    let accessions = table.require(Accession::COLUMN_NAMES)?;
    let (texts, companies) = (table.require(&["text"])?, table.column(&["company"])?);
    for row in 0..table.len() {
        let Ok(accession) = accessions.text(row).parse() else {
            let error = accessions.error(row, "is not an accession number");
            return Err(error.hint("write it as text, such as 0001193125-23-067777"));
        };
        let (company, text) =
            (filled(companies, row).map(str::to_owned), spool.put(texts.verbatim(row))?);
        rewrites.push(accession, &Rewrite { line: table.line(row), company, text })?;
    }
    Ok((0..table.len()).any(|row| !texts.verbatim(row).is_empty()))
}

fn check_no_repeats(rewrites: &Sorted<Accession, Rewrite>) -> Result<()> {
    let mut last = None;
    for record in rewrites.iter() {
        let (accession, Rewrite { line, .. }) = record?;
        if last.replace(accession) == Some(accession) {
            let error = Error::new(format!("{accession} is rewritten twice")).line(line);
            return Err(error.hint("keep one row for each accession"));
        }
    }
    Ok(())
}
