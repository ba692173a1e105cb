//! What the check of a run's folder comes to.

use std::fmt;

use pit_base::terminal::one_line;
use pit_base::{Error, Result};

use crate::Check;

/// It displays as the lines that `verify DIR` prints.
#[derive(Default)]
pub struct Verdict {
    /// In the order made. They stop at the first step that has a mismatch.
    pub checks: Vec<Check>,
    pub not_checked: Vec<String>,
    /// Why the run is invalid, of which its folder may still be a true record.
    pub(super) invalidated_by: Vec<String>,
}

/// What one check adds to a verdict.
pub(super) enum Finding {
    /// The detail of a check that held.
    Held(String),
    /// A sentence on what could not be checked.
    Left(String),
}

/// Why the checks end early.
pub(super) enum Stop {
    /// It is the verdict's last check.
    Mismatch,
    BadInput(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::BadInput(error)
    }
}

impl Verdict {
    /// Gives the value, or stops with a failed check of this name.
    pub(super) fn require<T>(&mut self, name: &'static str, outcome: Result<T>) -> Result<T, Stop> {
        outcome.or_else(|error| {
            self.checks.push(Check::new(name, Err(error))?);
            Err(Stop::Mismatch)
        })
    }

    pub(super) fn note(
        &mut self,
        name: &'static str,
        outcome: Result<Vec<Finding>>,
    ) -> Result<(), Stop> {
        for finding in self.require(name, outcome)? {
            match finding {
                Finding::Held(detail) => self.checks.push(Check { name, ok: true, detail }),
                Finding::Left(part) => self.leave(part),
            }
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, part: impl Into<String>) {
        self.not_checked.push(part.into());
    }

    pub fn is_ok(&self) -> bool {
        self.checks.iter().all(|check| check.ok)
    }

    pub fn sentence(&self) -> String {
        if let Some(Check { name, .. }) = self.checks.iter().find(|check| !check.ok) {
            return format!(
                "FAILED: the check of `{name}` did not hold. Do not rely on this folder's figures."
            );
        }
        if !self.invalidated_by.is_empty() {
            let why = self.invalidated_by.join("; ");
            return format!(
                "VERIFIED, BUT INVALID: this is the true record of a failed run: {why}."
            );
        }
        let decided = match self.checks.iter().any(|check| check.name == DECISIONS) {
            true => "the agent makes these decisions, and they give",
            false => "the recorded decisions give",
        };
        format!("VERIFIED: on this data {decided} the run's figures.")
    }
}

/// The name of the check that has the agent decide again.
pub(super) const DECISIONS: &str = "decisions";

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A name from the folder must not start a line, where it could pass for the verdict.
        self.checks.iter().try_for_each(|check| writeln!(f, "{}", one_line(&check.to_string())))?;
        write!(f, "\n{}\nNot checked:", one_line(&self.sentence()))?;
        self.not_checked.iter().try_for_each(|part| write!(f, "\n  - {}", one_line(part)))
    }
}
