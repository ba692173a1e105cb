//! A submission's envelope: `.txt`, `.nc`, a header page or a bare header.

use memchr::memmem;
use pit_base::{Error, Result};

use super::damage::cut_off;
use super::header;
use crate::claim::Claim;

/// A header, and the documents that came with it.
pub(crate) struct Envelope<'a> {
    pub(crate) claim: Claim,
    pub(crate) documents: Vec<Document<'a>>,
    /// Until 2010 EDGAR signed submissions, which put `- ` before each line that began with a dash.
    pub(crate) signed: bool,
}

pub(crate) struct Document<'a> {
    /// Its `<TYPE>`, such as `8-K` or `EX-99.1`.
    pub(crate) kind: &'a str,
    pub(crate) file_name: &'a str,
    pub(crate) body: &'a str,
}

/// Reads a submission, or a header alone.
pub(crate) fn parse(text: &str) -> Result<Envelope<'_>> {
    let (head, rest) = text.split_at(find(text, "<DOCUMENT>").unwrap_or(text.len()));
    let (documents, tail) = documents(rest)?;
    let ending = if documents.is_empty() { head } else { tail };
    let lacks_end = |tag: &str, within: &str| {
        head.contains(&format!("<{tag}>")) && !within.contains(&format!("</{tag}>"))
    };
    if ["SEC-DOCUMENT", "IMS-DOCUMENT", "SUBMISSION"].iter().any(|tag| lacks_end(tag, ending))
        || (documents.is_empty() && lacks_end("SEC-HEADER", head))
    {
        return Err(cut_off("submission"));
    }
    let signed = head.contains("BEGIN PRIVACY-ENHANCED MESSAGE");
    Ok(Envelope { claim: header::parse(head)?, documents, signed })
}

/// Reads `ACCESSION-index-headers.html`, which holds the header once in a comment and once escaped.
pub(crate) fn parse_header_page(text: &str) -> Result<Claim> {
    const HEADER_END: &str = "</SEC-HEADER>";
    let (Some(start), Some(end), true) =
        (text.find("<SEC-HEADER>"), text.find(HEADER_END), text.contains("&lt;/SEC-DOCUMENT&gt;"))
    else {
        return Err(cut_off("header page"));
    };
    let first_line = text.split_once("&lt;SEC-DOCUMENT&gt;").and_then(|(_, on)| on.lines().next());
    let tagged = text.get(start..end).unwrap_or("");
    header::parse(&format!("<SEC-DOCUMENT>{}\n{tagged}", first_line.unwrap_or("")))
}

/// The documents, and what follows the last.
fn documents(mut rest: &str) -> Result<(Vec<Document<'_>>, &str)> {
    const END: &str = "</DOCUMENT>";
    let mut documents = Vec::new();
    while let Some(start) = find(rest, "<DOCUMENT>") {
        if rest[..start].contains("ACCESSION") {
            return Err(Error::new("this file holds more than one submission")
                .hint("split it into one file for each"));
        }
        let end = start + find(&rest[start..], END).ok_or_else(|| cut_off("submission"))?;
        documents.push(Document::parse(&rest[start..end]));
        rest = &rest[end + END.len()..];
    }
    Ok((documents, rest))
}

impl<'a> Document<'a> {
    fn parse(text: &'a str) -> Self {
        let (tags, body) = text.split_once("<TEXT>").unwrap_or((text, ""));
        let tag = |name| tags.split(['\r', '\n']).find_map(|line| line.strip_prefix(name));
        Self {
            kind: tag("<TYPE>").unwrap_or("").trim(),
            file_name: tag("<FILENAME>").unwrap_or("").trim(),
            body: body.rsplit_once("</TEXT>").map_or(body, |(body, _)| body),
        }
    }
}

/// `str::find`, but fast over the megabytes of pictures that a submission can hold.
fn find(text: &str, tag: &str) -> Option<usize> {
    memmem::find(text.as_bytes(), tag.as_bytes())
}
