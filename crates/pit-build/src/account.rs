//! What became of everything that a build read.

use std::collections::BTreeMap;
use std::fmt;

use pit_base::Error;
use pit_release::Release;

/// Counts, each with what it counts.
pub(crate) type Lines = Vec<(usize, String)>;

/// The account of a finished build, which prints as a short report.
#[derive(Debug)]
pub struct Account {
    pub(crate) files_by_kind: BTreeMap<&'static str, usize>,
    pub(crate) lines: Lines,
    pub release: Release,
}

/// How many entries of one kind were read, and how many were left out for each reason.
#[derive(Default)]
pub(crate) struct Intake {
    pub(crate) read: usize,
    left_out: BTreeMap<&'static str, usize>,
}

impl Intake {
    pub(crate) fn leave_out(&mut self, reason: &'static str) {
        *self.left_out.entry(reason).or_default() += 1;
    }

    pub(crate) fn left_out(&self, reason: &str) -> usize {
        self.left_out.get(reason).copied().unwrap_or(0)
    }

    /// Whatever was neither left out nor `kept` was a repeat.
    pub(crate) fn lines(&self, what: &str, kept: usize) -> Lines {
        let left_out: usize = self.left_out.values().sum();
        let mut lines = vec![
            (self.read, format!("entries of {what}")),
            (self.read - left_out - kept, "merged into another that says the same".to_owned()),
            (left_out, "left out".to_owned()),
        ];
        lines.extend(self.left_out.iter().map(|(reason, count)| (*count, format!("  {reason}"))));
        lines.push((kept, format!("{what} kept")));
        lines
    }

    pub(crate) fn nothing_left(&self, what: &str) -> Error {
        let reasons: Vec<_> =
            self.left_out.iter().map(|(why, count)| format!("{count} {why}")).collect();
        match reasons.is_empty() {
            true => Error::new(format!("the files of {what} have no rows")),
            false => Error::new(format!("all {what} were left out: {}", reasons.join("; "))),
        }
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { files_by_kind, lines, release } = self;
        writeln!(f, "{:>9} files read", files_by_kind.values().sum::<usize>())?;
        files_by_kind.iter().try_for_each(|(kind, count)| writeln!(f, "{count:>9}   {kind}"))?;
        lines.iter().try_for_each(|(count, what)| writeln!(f, "{count:>9} {what}"))?;
        let arms: Vec<&str> = release.arms().iter().map(|arm| &*arm.name).collect();
        let xbrl_only = release.scope().xbrl_only;
        let scope = if xbrl_only { ", from an index of XBRL filings only" } else { "" };
        writeln!(f, "window: {}{scope}", release.window())?;
        writeln!(f, "arms: {}", arms.join(", "))?;
        write!(f, "content_digest: {}", release.content_digest())
    }
}
