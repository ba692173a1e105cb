//! Reads every input into claims.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use pit_arms::Party;
use pit_base::spool::Spool;
use pit_base::{Error, Result};
use pit_input::table::quote;
use pit_release::IndexDay;
use rayon::prelude::*;

use super::directory::Directory;
use crate::claim::{BadRow, Claim, Rows, TextSource};
use crate::source::index::{self, Index};
use crate::source::submissions::{self, Company, Page};
use crate::source::table::{self, UserTable};
use crate::source::{self, Input, Kind, downloader, envelope, tickers};
use crate::{Progress, fields};

/// All that the inputs say.
#[derive(Default)]
pub(super) struct Sources {
    /// Sorted by accession, and then by rank.
    pub(super) claims: Vec<Claim>,
    pub(super) bad_rows: Vec<BadRow>,
    pub(super) index_days: BTreeMap<Date, IndexDay>,
    /// The days for which more than the XBRL index was read.
    pub(super) fully_indexed: BTreeSet<Date>,
    pub(super) directory: Directory,
    pub(super) files_by_kind: BTreeMap<&'static str, usize>,
    pub(super) warnings: Vec<String>,
}

enum Parsed {
    Index(Index),
    Company(Company, Page),
    Page(Page),
    Tickers(Vec<Party>),
    Header(Claim),
    Table(UserTable),
    Unused,
    CopyOfMainDocument,
}

pub(super) fn read(
    files: &[Arc<Path>],
    zone: Option<&TimeZone>,
    spool: &Spool,
    progress: &dyn Progress,
) -> Result<Sources> {
    // Few enough that a bad file stops the build early, and that claims are not held twice.
    const FILES_AT_ONCE: usize = 256;
    let mut sources = Sources::default();
    let mut pages = Vec::new();
    progress.begin("reading files", files.len());
    for files in files.chunks(FILES_AT_ONCE) {
        let parse = |path| parse(path, zone, spool).inspect(|_| progress.advance());
        for (path, parsed) in files.iter().zip(files.par_iter().map(parse).collect::<Vec<_>>()) {
            let kind = match parsed.map_err(|error| error.in_file(path))? {
                Parsed::Index(index) => sources.add_index(path, index),
                Parsed::Table(table) => sources.add_table(path, table),
                Parsed::Header(claim) => {
                    sources.claims.push(claim);
                    "submissions and headers"
                }
                Parsed::Company(company, recent) => {
                    sources.add_rows(path, recent.of(|day| (company.cik, company.name_on(day))));
                    sources.directory.add_company(company);
                    "submissions JSON"
                }
                Parsed::Page(page) => {
                    pages.push((path, page));
                    "submissions JSON"
                }
                Parsed::Tickers(parties) => {
                    parties.into_iter().for_each(|party| sources.directory.add_listing(party));
                    "maps of tickers"
                }
                Parsed::Unused => "listings and corrections, unused",
                Parsed::CopyOfMainDocument => "copies of a submission's main document, unused",
            };
            *sources.files_by_kind.entry(kind).or_default() += 1;
        }
    }
    for (path, page) in pages {
        let (cik, parents) = parents_of(path, &page, &sources.directory.companies)?;
        let name_on = |day| parents.iter().map(|parent| parent.name_on(day)).min().unwrap_or("");
        let rows = page.of(|day| (cik, name_on(day)));
        sources.add_rows(path, rows);
    }
    sources.claims.par_sort_by_key(|claim| (claim.accession, claim.rank));
    Ok(sources)
}

fn parse(path: &Arc<Path>, zone: Option<&TimeZone>, spool: &Spool) -> Result<Parsed> {
    if downloader::is_copy_of_main_document(path) {
        return Ok(Parsed::CopyOfMainDocument);
    }
    let input = Input::open(path)?;
    let kind = input.kind;
    if matches!(kind, Kind::CompanyFacts | Kind::Other) {
        return table::parse(path, zone, spool).map(Parsed::Table);
    }
    input.with_text(|text| parse_text(path, kind, text))
}

fn parse_text(path: &Arc<Path>, kind: Kind, text: &str) -> Result<Parsed> {
    Ok(match kind {
        Kind::Index => Parsed::Index(index::parse(text)?),
        Kind::Company => {
            let (company, recent) = submissions::parse_company(text)?;
            Parsed::Company(company, recent)
        }
        Kind::CompanyPage => Parsed::Page(submissions::parse_page(text)?),
        Kind::TickerMap => Parsed::Tickers(tickers::parse_map(text)?),
        Kind::TickerTable => Parsed::Tickers(tickers::parse_table(text)?),
        Kind::HeaderPage => Parsed::Header(envelope::parse_header_page(text)?),
        Kind::Submission => {
            let envelope::Envelope { mut claim, documents, .. } = envelope::parse(text)?;
            if let Some(details) = claim.details.as_mut().filter(|_| !documents.is_empty()) {
                details.text = Some(TextSource::FullSubmission(Arc::clone(path)));
            }
            Parsed::Header(claim)
        }
        Kind::Unused => Parsed::Unused,
        Kind::CompanyFacts | Kind::Other => unreachable!("it has a reader of its own"),
        Kind::ErrorReply => return Err(source::error_reply(text)),
        Kind::Manifest => {
            return Err(Error::new("this is a release's manifest")
                .hint("to build from a release, name its `main` folder"));
        }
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

impl Sources {
    fn add_index(&mut self, path: &Path, index: Index) -> &'static str {
        for (day, listed) in index.days {
            let known = self.index_days.entry(day).or_insert(listed);
            *known = listed.max(*known);
            self.fully_indexed.extend((!index.xbrl_only).then_some(day));
        }
        if index.ends_in_mid_line {
            self.warn(path, "it lacks a final line break, so it may be only part of an index");
        }
        self.add_rows(path, index.rows);
        "indexes"
    }

    fn add_table(&mut self, path: &Path, table: UserTable) -> &'static str {
        let unread: Vec<_> = table.unread_columns.iter().take(12).map(|name| quote(name)).collect();
        if !unread.is_empty() {
            self.warn(path, &format!("a row has no field for {}", unread.join(", ")));
        }
        self.add_rows(path, table.rows);
        "tables"
    }

    fn add_rows(&mut self, path: &Path, rows: Rows) {
        self.claims.extend(rows.claims);
        let placed = |row: BadRow| BadRow { error: row.error.in_file(path), ..row };
        self.bad_rows.extend(rows.bad.into_iter().map(placed));
    }

    fn warn(&mut self, path: &Path, warning: &str) {
        self.warnings.push(format!("{}: {warning}", path.display()));
    }
}
