//! What became of every line that a build read.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;
use pit_release::Release;

/// Why a filing is not in the release.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum Omission {
    #[strum(to_string = "of other forms")]
    OtherForm,
    #[strum(to_string = "outside the window")]
    OutsideWindow,
    #[strum(to_string = "held back, with no evidence of when they went out")]
    HeldBack,
    #[strum(to_string = "in a table alone, without their form, company or filed_date")]
    Incomplete,
    #[strum(to_string = "bad, and outside the window or of other forms")]
    Bad,
}

/// What became of the inputs' entries: each was kept, merged into another, or left out.
#[derive(Debug, Default)]
pub(super) struct MergeCounts {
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
    pub(super) counts: MergeCounts,
    pub(super) with_text: usize,
    pub(super) business_days_without_index: Vec<Date>,
    pub(super) release: Release,
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { counts, release, .. } = self;
        let mut line = |count: usize, what: &dyn fmt::Display| writeln!(f, "{count:>9} {what}");
        line(self.files_by_kind.values().sum(), &"files read")?;
        for (kind, count) in &self.files_by_kind {
            line(*count, &format_args!("  {kind}"))?;
        }
        line(counts.entries, &"entries in them")?;
        line(counts.merged, &"merged into another entry for the same accession")?;
        line(counts.left_out.values().sum(), &"left out")?;
        for (reason, count) in &counts.left_out {
            line(*count, &format_args!("  {reason}"))?;
        }
        line(counts.kept, &"rows kept")?;
        line(counts.with_acceptance, &"  with acceptance_at")?;
        line(counts.with_availability, &"  with available_at")?;
        line(self.with_text, &"  with text")?;
        if counts.disputed > 0 {
            line(counts.disputed, &"  whose sources disagree on acceptance_at")?;
        }
        if let Some(first) = self.business_days_without_index.first() {
            let what = format_args!("business days without an index, the first on {first}");
            line(self.business_days_without_index.len(), &what)?;
        }
        let arms: Vec<&str> = release.arms().iter().map(|arm| &*arm.name).collect();
        let xbrl_only = release.scope().xbrl_only;
        let scope = if xbrl_only { ", from an index of XBRL filings only" } else { "" };
        writeln!(f, "window: {}{scope}", release.window())?;
        writeln!(f, "arms: {}", arms.join(", "))?;
        write!(f, "content_digest: {}", release.content_digest())
    }
}
