//! What a file is, judged by how it begins. Its name plays no part.

use pit_base::Error;
use pit_input::table::quote;

/// How many bytes [`Kind::of`] needs.
pub(crate) const HEAD_BYTES: usize = 8192;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Index,
    Company,
    CompanyPage,
    CompanyFacts,
    TickerMap,
    TickerTable,
    Submission,
    HeaderPage,
    /// A folder's `index.json`, or a correction from the daily feed. Neither adds a row.
    Unused,
    /// A web page or an XML error, saved in place of the file that was asked for.
    ErrorReply,
    Manifest,
    /// Nothing of EDGAR's, so it is tried as a user's table.
    Other,
}

impl Kind {
    pub(crate) fn of(text: &str) -> Self {
        let head = text[..text.floor_char_boundary(HEAD_BYTES)].trim_start();
        let starts = |openings: &[&str]| openings.iter().any(|opening| head.starts_with(opening));
        if starts(&["Description:"]) {
            Self::Index
        } else if starts(&["<SUBMISSION>"]) && head.contains("<CORRECTION>") {
            Self::Unused
        } else if starts(&[
            "<SEC-DOCUMENT>",
            "<SEC-HEADER>",
            "<IMS-DOCUMENT>",
            "<IMS-HEADER>",
            "<SUBMISSION>",
            "<ACCEPTANCE-DATETIME>",
            "<ACCESSION-NUMBER>",
            "ACCESSION NUMBER:",
            "-----BEGIN PRIVACY-ENHANCED MESSAGE",
        ]) {
            Self::Submission
        } else if starts(&["<"]) {
            if head.contains("<SEC-HEADER>") { Self::HeaderPage } else { Self::ErrorReply }
        } else if starts(&["{"]) {
            Self::of_json(head)
        } else {
            Self::Other
        }
    }

    /// Goes by keys, in any order, so that a file that was indented or sorted is still known.
    fn of_json(head: &str) -> Self {
        let compact: String = head.split_whitespace().collect();
        let has = |keys: &[&str]| keys.iter().any(|key| compact.contains(key));
        if has(&["\"accession\":"]) {
            Self::Other
        } else if has(&["\"facts\":{"]) {
            Self::CompanyFacts
        } else if has(&["\"filings\":{", "\"entityType\":"]) {
            Self::Company
        } else if has(&["\"accessionNumber\":[", "\"acceptanceDateTime\":["]) {
            Self::CompanyPage
        } else if has(&["\"cik_str\":"]) {
            Self::TickerMap
        } else if has(&["{\"fields\":[", "{\"data\":[["]) {
            Self::TickerTable
        } else if has(&["{\"directory\":{"]) {
            Self::Unused
        } else if has(&["\"bundle_schema_version\":"]) {
            Self::Manifest
        } else {
            Self::Other
        }
    }
}

/// The error for a [`Kind::ErrorReply`], with what the page says of itself.
pub(crate) fn error_reply(text: &str) -> Error {
    let inside = |tag| Some(text.split_once(tag)?.1.split('<').next()?.trim());
    let says = ["<title>", "<TITLE>", "<Code>"].into_iter().find_map(inside);
    let says = says.map(|says| format!(" ({})", quote(says))).unwrap_or_default();
    Error::new(format!("this is an HTML or XML page{says}, not EDGAR's data")).hint(
        "a failed download leaves an error page under the file's name: delete it and download it \
         again; of a filing, give the full submission (.txt), not one document",
    )
}
