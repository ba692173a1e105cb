//! The filings that a build keeps, which wait on disk to be written.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;
use jiff::civil::Date;
use pit_arms::Source;
use pit_base::sort::Sorted;
use pit_base::{Error, Result};
use pit_calendar::edgar::is_business_day;
use pit_release::{Accession, IndexDay, Row, RowKey, Salt, Scope, Window};
use serde::{Deserialize, Serialize};

use super::claims::{AllClaims, Claims};
use super::content::Content;
use super::counts::Counts;
use crate::claim::Claim;
use crate::intake::Lines;

/// All that some files say of filings, and which of those a build keeps.
pub struct Filings<'a> {
    /// The days that have rows.
    pub days: BTreeSet<Date>,
    /// The selected days for which an index was read.
    pub index_days: BTreeMap<Date, IndexDay>,
    pub scope: Scope,
    pub files_by_kind: BTreeMap<&'static str, usize>,
    pub(super) rows: Sorted<(Date, RowKey), Unwritten>,
    pub(super) claims: AllClaims,
    pub(super) content: Content<'a>,
    pub(super) counts: Counts,
    pub(super) with_text: AtomicUsize,
    pub(super) salt: &'a Salt,
}

/// A filing, as the claims about it, from which [`Filings::load`] makes its row and its text.
#[derive(Serialize, Deserialize)]
pub struct Unwritten(pub(super) Vec<Claim>);

impl Filings<'_> {
    pub fn count(&self) -> usize {
        self.counts.intake.kept
    }

    /// Each filing with its index day and its key, in order of those.
    pub fn iter(&self) -> impl Iterator<Item = Result<((Date, RowKey), Unwritten)>> {
        self.rows.iter()
    }

    pub fn accessions(&self) -> impl Iterator<Item = Result<Accession>> {
        self.iter().map(|filing| Ok(Claims(&filing?.1.0).accession()))
    }

    /// A filing's row, its text, and whom to mask in it.
    pub fn load(&self, filing: &Unwritten) -> Result<(Row, Source)> {
        let claims = Claims(&filing.0);
        let row = claims.merge(self.salt).expect("it was kept for its row");
        let source = self.content.load(&row, claims)?;
        self.with_text.fetch_add(usize::from(!source.text.is_empty()), Ordering::Relaxed);
        Ok((row, source))
    }

    /// When the public had a filing of that date, if any input stamps it, be it a row or not.
    pub fn public_at(&self, accession: Accession, filed_date: Date) -> Result<Option<Timestamp>> {
        let claims = self.claims.about(accession)?;
        let claims = Claims(&claims);
        let filed_date = claims.best(|claim| claim.filed_date).map_or(filed_date, |it| it.1);
        let times = claims.times(filed_date).filter(|times| claims.check(*times).is_ok());
        Ok(times.and_then(|times| times.public_at()))
    }

    /// What became of their entries, once every filing has been loaded.
    pub fn account(&self, Window { start, end }: Window) -> Lines {
        let mut lines = self.counts.lines(self.with_text.load(Ordering::Relaxed));
        let mut unread = pit_calendar::days(start, end)
            .filter(|day| is_business_day(*day) && !self.index_days.contains_key(day));
        if let Some(first) = unread.next().filter(|_| self.count() > 0) {
            let what = format!("business days without an index, the first on {first}");
            lines.push((1 + unread.count(), what));
        }
        lines
    }

    /// Why there is no row.
    pub fn nothing_left(&self) -> Error {
        let Some(reasons) = self.counts.intake.reasons() else {
            return Error::new("the inputs list no filing")
                .hint("add an index, JSON file or filing");
        };
        Error::new(format!("every filing was left out: {reasons}")).hint(
            "widen --start, --end or --forms, or add the daily indexes that list these filings",
        )
    }
}
