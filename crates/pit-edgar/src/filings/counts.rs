//! What became of every entry that a build read of filings.

use pit_release::Times;

use crate::intake::{Intake, Lines};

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

#[derive(Debug, Default)]
pub(super) struct Counts {
    pub(super) intake: Intake<Omission>,
    with_acceptance: usize,
    with_availability: usize,
    disputed: usize,
}

impl Counts {
    pub(super) fn keep(&mut self, times: Times, is_disputed: bool) {
        self.intake.kept += 1;
        self.with_acceptance += usize::from(times.acceptance_at.is_some());
        self.with_availability += usize::from(times.available_at.is_some());
        self.disputed += usize::from(is_disputed);
    }

    pub(super) fn lines(&self, with_text: usize) -> Lines {
        let merged = "merged into another entry for the same accession";
        let mut lines = self.intake.lines("entries in them", merged, "rows kept");
        lines.extend([
            (self.with_acceptance, "  with acceptance_at".to_owned()),
            (self.with_availability, "  with available_at".to_owned()),
            (with_text, "  with text".to_owned()),
        ]);
        if self.disputed > 0 {
            lines.push((self.disputed, "  whose sources disagree on acceptance_at".to_owned()));
        }
        lines
    }
}
