//! What became of every entry that a build read of filings.

use std::collections::BTreeMap;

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

impl MergeCounts {
    /// Each count with what it counts, for a build's report.
    pub(super) fn lines(&self) -> Vec<(usize, String)> {
        let mut lines = vec![
            (self.entries, "entries in them".to_owned()),
            (self.merged, "merged into another entry for the same accession".to_owned()),
            (self.left_out.values().sum(), "left out".to_owned()),
        ];
        lines.extend(self.left_out.iter().map(|(reason, count)| (*count, format!("  {reason}"))));
        lines.extend([
            (self.kept, "rows kept".to_owned()),
            (self.with_acceptance, "  with acceptance_at".to_owned()),
            (self.with_availability, "  with available_at".to_owned()),
        ]);
        lines
    }
}
