//! What became of everything that a build read.

use std::collections::BTreeMap;
use std::fmt;

use pit_base::{Error, Result};
use pit_edgar::{Intake, Lines};
use pit_release::Release;

/// The account of a finished build, which prints as a short report.
#[derive(Debug)]
pub struct Account {
    pub(crate) files_by_kind: BTreeMap<&'static str, usize>,
    pub(crate) lines: Lines,
    pub release: Release,
}

/// The lines about stories or facts.
pub(crate) fn lines(intake: &Intake, what: &str, stamped: usize) -> Lines {
    let merged = "merged into another that says the same";
    let mut lines = intake.lines(&format!("entries of {what}"), merged, &format!("{what} kept"));
    lines.push((stamped, "  with a time of day".to_owned()));
    lines
}

/// Refuses stories or facts of which none was kept.
pub(crate) fn check_any_kept(intake: &Intake, what: &str) -> Result<()> {
    match (intake.kept, intake.reasons()) {
        (1.., _) => Ok(()),
        (0, None) => Err(Error::new(format!("the files of {what} have no rows"))),
        (0, Some(reasons)) => Err(Error::new(format!("all {what} were left out: {reasons}"))),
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
