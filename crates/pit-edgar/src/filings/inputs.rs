//! Reads every input into claims.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use pit_base::sort::Sorter;
use pit_base::spool::Spool;
use pit_base::{Error, Result, interrupt};
use pit_input::table::quote;
use pit_release::{Accession, IndexDay};
use rayon::prelude::*;

use super::content::Content;
use super::directory::Directory;
use super::parsed::{Holds, Parsed, parse};
use crate::claim::{BadRow, Claim, FileNumber, Rows};
use crate::source::index::Index;
use crate::source::submissions::{self, Company, Page};
use crate::source::{self, table};
use crate::{Progress, fields};

/// All that the inputs say.
pub(super) struct Sources<'a> {
    pub(super) entries: Entries,
    pub(super) index_days: BTreeMap<Date, IndexDay>,
    /// The days for which more than the XBRL index was read.
    pub(super) fully_indexed: BTreeSet<Date>,
    pub(super) content: Content<'a>,
    pub(super) files_by_kind: BTreeMap<&'static str, usize>,
    pub(super) warnings: Vec<String>,
}

/// The lines and rows of all files, which wait on disk.
pub(super) struct Entries {
    pub(super) claims: Sorter<Accession, Claim>,
    pub(super) bad_rows: Sorter<(), BadRow>,
}

impl<'a> Sources<'a> {
    pub(super) fn read(
        files: &'a [Arc<Path>],
        out: &Path,
        zone: Option<&TimeZone>,
        progress: &dyn Progress,
        mut is_of_filings: impl FnMut(&Arc<Path>, Holds) -> Result<bool>,
    ) -> Result<Self> {
        let (mut sources, mut pages) = (Self::new(files, out)?, Vec::new());
        progress.begin("reading files", files.len());
        for batch in batches(files) {
            interrupt::check()?;
            let parse = |file| (file, parse(file, &files[file]));
            for (file, parsed) in batch.into_par_iter().map(parse).collect::<Vec<_>>() {
                let path = &files[file];
                let kind = match parsed.map_err(|error| error.in_file(path))? {
                    Parsed::Unread(holds) if !is_of_filings(path, holds)? => None,
                    parsed => {
                        pages.extend(matches!(parsed, Parsed::Page).then_some(path));
                        Some(sources.add(file, parsed, zone)?)
                    }
                };
                kind.into_iter().for_each(|it| *sources.files_by_kind.entry(it).or_default() += 1);
                progress.advance();
            }
        }
        pages.into_iter().try_for_each(|path| sources.add_page(path))?;
        Ok(sources)
    }

    fn new(files: &'a [Arc<Path>], out: &Path) -> Result<Self> {
        let entries = Entries { claims: Sorter::beside(out)?, bad_rows: Sorter::beside(out)? };
        let content =
            Content { files, spool: Spool::beside(out)?, directory: Directory::default() };
        let (index_days, fully_indexed, files_by_kind, warnings) = Default::default();
        Ok(Self { entries, index_days, fully_indexed, content, files_by_kind, warnings })
    }

    /// Gives the name under which the file is counted.
    fn add(
        &mut self,
        file: FileNumber,
        parsed: Parsed,
        zone: Option<&TimeZone>,
    ) -> Result<&'static str> {
        let path = &self.content.files[file];
        match parsed {
            Parsed::Index(index) => self.add_index(path, index).map(|()| "indexes"),
            Parsed::Unread(_) => self.add_table(file, zone).map(|()| "tables"),
            Parsed::Header(claim) => self
                .entries
                .claims
                .push(claim.accession, &claim)
                .map(|()| "submissions and headers"),
            Parsed::Company(company, recent) => {
                self.entries.add(path, recent.of(|day| (company.cik, company.name_on(day))))?;
                self.content.directory.add_company(company);
                Ok("submissions JSON")
            }
            Parsed::Page => Ok("submissions JSON"),
            Parsed::Tickers(parties) => {
                parties.into_iter().for_each(|party| self.content.directory.add_listing(party));
                Ok("maps of tickers")
            }
            Parsed::Unused => Ok("listings and corrections, unused"),
            Parsed::CopyOfMainDocument => Ok("copies of a submission's main document, unused"),
        }
    }

    fn add_index(&mut self, path: &Path, index: Index) -> Result<()> {
        for (day, listed) in index.days {
            let known = self.index_days.entry(day).or_insert(listed);
            *known = listed.max(*known);
            self.fully_indexed.extend((!index.xbrl_only).then_some(day));
        }
        if index.ends_in_mid_line {
            self.warn(path, "it lacks a final line break, so it may be only part of an index");
        }
        self.entries.add(path, index.rows)
    }

    fn add_table(&mut self, file: FileNumber, zone: Option<&TimeZone>) -> Result<()> {
        let path = &self.content.files[file];
        let take = |rows| self.entries.add(path, rows);
        let unread = table::read((file, path), zone, &self.content.spool, take)?;
        let unread: Vec<_> = unread.iter().take(12).map(|name| quote(name)).collect();
        if !unread.is_empty() {
            self.warn(path, &format!("a row has no field for {}", unread.join(", ")));
        }
        Ok(())
    }

    fn add_page(&mut self, path: &Path) -> Result<()> {
        let page = source::with_text(path, submissions::parse_page)?;
        let (cik, parents) = parents_of(path, &page, &self.content.directory.companies)?;
        let name_on = |day| parents.iter().map(|parent| parent.name_on(day)).min().unwrap_or("");
        self.entries.add(path, page.of(|day| (cik, name_on(day))))
    }

    fn warn(&mut self, path: &Path, warning: &str) {
        self.warnings.push(format!("{}: {warning}", path.display()));
    }
}

impl Entries {
    fn add(&mut self, path: &Path, Rows { claims, bad }: Rows) -> Result<()> {
        claims.iter().try_for_each(|claim| self.claims.push(claim.accession, claim))?;
        let mut placed =
            bad.into_iter().map(|row| BadRow { error: row.error.in_file(path), ..row });
        placed.try_for_each(|row| self.bad_rows.push((), &row))
    }
}

/// The files that are parsed at once: few enough that a bad one stops the build early, and that
/// their claims fit in memory.
fn batches(files: &[Arc<Path>]) -> impl Iterator<Item = Vec<FileNumber>> {
    const MOST_FILES: usize = 256;
    const MOST_BYTES: u64 = 32 << 20;
    let mut unread = 0..files.len();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < MOST_FILES
            && bytes < MOST_BYTES
            && let Some(file) = unread.next()
        {
            bytes += files[file].metadata().map_or(0, |it| it.len());
            batch.push(file);
        }
        Some(batch).filter(|batch| !batch.is_empty())
    })
}

/// The company whose page this is. A page does not say, so this goes by the CIK in its file name,
/// or else by the one company that lists such a page.
fn parents_of<'a>(
    path: &Path,
    page: &Page,
    companies: &'a BTreeMap<u64, Vec<Company>>,
) -> Result<(u64, &'a [Company])> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let named = name.split_once("CIK").and_then(|(_, rest)| fields::cik(rest.get(..10)?).ok());
    let listing = || {
        let mut all =
            companies.iter().filter(|(_, files)| files.iter().any(|file| file.lists(page)));
        all.next().filter(|_| all.next().is_none()).map(|(cik, _)| *cik)
    };
    let parents = named.or_else(listing).and_then(|cik| Some((cik, &**companies.get(&cik)?)));
    parents.ok_or_else(|| {
        let parent = named.map_or("CIK##########".to_owned(), |cik| format!("CIK{cik:010}"));
        Error::new("this page of submissions does not name its company, and no other input does")
            .in_file(path)
            .hint(format!("add {parent}.json to the inputs, and keep the page's own file name"))
    })
}
