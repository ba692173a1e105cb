//! What one input file says, by itself.

use std::path::Path;

use pit_arms::Party;
use pit_base::{Error, Result};

use crate::claim::{Claim, FileNumber, TextSource};
use crate::source::index::{self, Index};
use crate::source::submissions::{self, Company, Page};
use crate::source::{self, Input, Kind, downloader, envelope, tickers};

/// What a file holds that may be no source of filings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    CompanyFacts,
    /// Nothing that is EDGAR's alone.
    Table,
}

pub(super) enum Parsed {
    Index(Index),
    Company(Company, Page),
    /// It is read once every company is known, since it does not name its own.
    Page,
    Tickers(Vec<Party>),
    Header(Claim),
    Unused,
    CopyOfMainDocument,
    Unread(Holds),
}

pub(super) fn parse(file: FileNumber, path: &Path) -> Result<Parsed> {
    if downloader::is_copy_of_main_document(path) {
        return Ok(Parsed::CopyOfMainDocument);
    }
    let input = Input::open(path)?;
    match input.kind {
        Kind::Index => input.with_text(index::parse).map(Parsed::Index),
        Kind::Company => {
            let (company, recent) = input.with_text(submissions::parse_company)?;
            Ok(Parsed::Company(company, recent))
        }
        Kind::CompanyPage => Ok(Parsed::Page),
        Kind::TickerMap => input.with_text(tickers::parse_map).map(Parsed::Tickers),
        Kind::TickerTable => input.with_text(tickers::parse_table).map(Parsed::Tickers),
        Kind::HeaderPage => input.with_text(envelope::parse_header_page).map(Parsed::Header),
        Kind::Submission => input.with_text(|text| claim_of(file, text)).map(Parsed::Header),
        // Read to its end, since a file that is cut off shows a failed download.
        Kind::Unused => input.with_text(|_| Ok(Parsed::Unused)),
        Kind::CompanyFacts => Ok(Parsed::Unread(Holds::CompanyFacts)),
        Kind::Other => Ok(Parsed::Unread(Holds::Table)),
        Kind::ErrorReply => input.with_text(|text| Err(source::error_reply(text))),
        Kind::Manifest => Err(Error::new("this is a release's manifest")
            .hint("to build from a release, name its `main` folder")),
    }
}

fn claim_of(file: FileNumber, submission: &str) -> Result<Claim> {
    let envelope::Envelope { mut claim, documents, .. } = envelope::parse(submission)?;
    if let Some(details) = claim.details.as_mut().filter(|_| !documents.is_empty()) {
        details.text = Some(TextSource::FullSubmission(file));
    }
    Ok(claim)
}
