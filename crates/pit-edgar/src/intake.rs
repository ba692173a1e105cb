//! What became of the entries that a build read: each was kept, merged into another, or left out.

use std::collections::BTreeMap;
use std::fmt::Display;

use pit_base::Error;

/// The most entries that may be merged into one row. They are held in memory together.
pub const MOST_ENTRIES: usize = 100_000;

pub fn too_many_entries(row: impl Display) -> Error {
    Error::new(format!("the inputs have more than 100,000 entries for {row}"))
        .hint("remove the rows that repeat it")
}

/// Counts for a build's report, each with what it counts.
pub type Lines = Vec<(usize, String)>;

/// The counts for one kind of record.
#[derive(Debug)]
pub struct Intake<Reason = &'static str> {
    pub read: usize,
    pub kept: usize,
    left_out: BTreeMap<Reason, usize>,
}

impl<Reason> Default for Intake<Reason> {
    fn default() -> Self {
        Self { read: 0, kept: 0, left_out: BTreeMap::new() }
    }
}

impl<Reason: Ord + Display> Intake<Reason> {
    pub fn leave_out(&mut self, reason: Reason) {
        *self.left_out.entry(reason).or_default() += 1;
    }

    pub fn left_out(&self, reason: Reason) -> usize {
        self.left_out.get(&reason).copied().unwrap_or(0)
    }

    /// Whatever was neither left out nor kept was merged. Each argument labels that count.
    pub fn lines(&self, read: &str, merged: &str, kept: &str) -> Lines {
        let left_out: usize = self.left_out.values().sum();
        let mut lines = vec![
            (self.read, read.to_owned()),
            (self.read - left_out - self.kept, merged.to_owned()),
            (left_out, "left out".to_owned()),
        ];
        lines.extend(self.left_out.iter().map(|(reason, count)| (*count, format!("  {reason}"))));
        lines.push((self.kept, kept.to_owned()));
        lines
    }

    /// How many were left out for each reason, in a phrase; `None` if none was.
    pub fn reasons(&self) -> Option<String> {
        let reasons = self.left_out.iter().map(|(reason, count)| format!("{count} {reason}"));
        reasons.reduce(|earlier, next| format!("{earlier}; {next}"))
    }
}
