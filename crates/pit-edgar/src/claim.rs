//! What one source says about one filing. Merging the claims about an accession gives its row.

use jiff::Timestamp;
use jiff::civil::Date;
use pit_arms::Party;
use pit_base::Error;
use pit_base::spool::Spooled;
use pit_release::{Accession, RowKey};
use serde::{Deserialize, Serialize};

/// A file, by its place among a build's inputs.
pub(crate) type FileNumber = usize;

/// The kinds of source, the most trusted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Rank {
    Table,
    Header,
    Json,
    Index,
}

/// One line of an index, one entry of a JSON file, one header or one row of a table.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) accession: Accession,
    pub(crate) rank: Rank,
    pub(crate) form: Option<Box<str>>,
    pub(crate) filed_date: Option<Date>,
    /// The company that an index or JSON file lists the filing under.
    pub(crate) listed_under: Option<(u64, Box<str>)>,
    /// The day of the daily index that lists it.
    pub(crate) listed_on: Option<Date>,
    /// Boxed, since most claims are index lines, which have none.
    pub(crate) details: Option<Box<Details>>,
}

/// What sources other than indexes know.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// Whom the filing is about, then the other parties.
    pub(crate) parties: Vec<Party>,
    /// Names that a header gives without a CIK: group members, funds' series.
    pub(crate) other_names: Vec<String>,
    pub(crate) items: Vec<String>,
    pub(crate) event_at: Option<Timestamp>,
    pub(crate) acceptance: Option<Acceptance>,
    pub(crate) available_at: Option<Timestamp>,
    pub(crate) index_date: Option<Date>,
    /// The date on the `<SEC-DOCUMENT>` line: when EDGAR last wrote the public copy.
    pub(crate) written_on: Option<Date>,
    pub(crate) private_to_public: bool,
    pub(crate) row_key: Option<RowKey>,
    pub(crate) title: Option<Box<str>>,
    pub(crate) text: Option<TextSource>,
    /// The file and line of a table's row, for errors that only the merge can find.
    pub(crate) place: Option<(FileNumber, u64)>,
}

/// One source's stamp of when EDGAR accepted a filing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Acceptance {
    pub(crate) at: Timestamp,
    /// The earlier instant that a JSON stamp may mean, where its file does not settle its zone.
    pub(crate) if_utc: Option<Timestamp>,
}

impl Acceptance {
    pub(crate) fn settled(at: Timestamp) -> Self {
        Self { at, if_utc: None }
    }

    pub(crate) fn earliest(self) -> Timestamp {
        self.if_utc.unwrap_or(self.at)
    }
}

/// A row that gives no claim, with as much of it as can be read. It stops only a build that uses it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct BadRow {
    pub(crate) error: Error,
    pub(crate) accession: Option<Accession>,
    pub(crate) form: Option<Box<str>>,
    /// The latest day that it gives, under which a release would file it.
    pub(crate) day: Option<Date>,
}

/// The rows of an index, a JSON file or a piece of a table.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub(crate) claims: Vec<Claim>,
    pub(crate) bad: Vec<BadRow>,
}

impl Extend<Result<Claim, BadRow>> for Rows {
    fn extend<I: IntoIterator<Item = Result<Claim, BadRow>>>(&mut self, rows: I) {
        let rows = rows.into_iter();
        self.claims.reserve(rows.size_hint().0);
        for row in rows {
            match row {
                Ok(claim) => self.claims.push(claim),
                Err(bad) => self.bad.push(bad),
            }
        }
    }
}

/// Where to get a filing's text once its day is being written.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum TextSource {
    FullSubmission(FileNumber),
    Spooled(Spooled),
}
