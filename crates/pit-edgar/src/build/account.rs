//! What became of every line that a build read.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;
use pit_base::Digest;
use pit_release::Window;

/// Why a filing is not in the release.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    OtherForm,
    OutsideWindow,
    HeldBack,
    Incomplete,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherForm => "of other forms",
            Self::OutsideWindow => "outside the window",
            Self::HeldBack => "held back, with no evidence of when they went out",
            Self::Incomplete => "in a table alone, without their form, company or filed_date",
        })
    }
}

/// The counts of a merge. Entries are those kept, those merged and those left out.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) entries: usize,
    pub(super) kept: usize,
    pub(super) merged: usize,
    pub(super) left_out: BTreeMap<Omission, usize>,
    pub(super) with_acceptance: usize,
    pub(super) with_availability: usize,
    pub(super) disputed: usize,
}

/// The account of a finished build, which prints as a short report.
#[derive(Debug)]
pub struct Account {
    pub(super) files_by_kind: BTreeMap<&'static str, usize>,
    pub(super) tally: Tally,
    pub(super) with_text: usize,
    pub(super) window: Window,
    pub(super) business_days_without_index: Vec<Date>,
    pub(super) xbrl_only: bool,
    pub(super) arms: Vec<String>,
    pub(super) content_digest: Digest,
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tally = &self.tally;
        let mut line = |count: usize, what: &dyn fmt::Display| writeln!(f, "{count:>9} {what}");
        line(self.files_by_kind.values().sum(), &"files read")?;
        for (kind, count) in &self.files_by_kind {
            line(*count, &format_args!("  {kind}"))?;
        }
        line(tally.entries, &"entries in them")?;
        line(tally.merged, &"merged into another entry for the same accession")?;
        line(tally.left_out.values().sum(), &"left out")?;
        for (reason, count) in &tally.left_out {
            line(*count, &format_args!("  {reason}"))?;
        }
        line(tally.kept, &"rows kept")?;
        line(tally.with_acceptance, &"  with acceptance_at")?;
        line(tally.with_availability, &"  with available_at")?;
        line(self.with_text, &"  with text")?;
        if tally.disputed > 0 {
            line(tally.disputed, &"  whose sources disagree on acceptance_at")?;
        }
        if let Some(first) = self.business_days_without_index.first() {
            let what = format_args!("business days without an index, the first on {first}");
            line(self.business_days_without_index.len(), &what)?;
        }
        let scope = if self.xbrl_only { ", from an index of XBRL filings only" } else { "" };
        writeln!(f, "window: {}{scope}", self.window)?;
        writeln!(f, "arms: {}", self.arms.join(", "))?;
        write!(f, "content_digest: {}", self.content_digest)
    }
}
