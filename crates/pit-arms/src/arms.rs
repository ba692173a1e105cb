//! The choice of arms to build.

use pit_base::{Error, Result, did_you_mean};
use pit_release::{Accession, Arm};

use crate::RewrittenArm;

/// The arms to build. `main` is always among them; the default adds `redacted` and `shifted`.
#[derive(Debug)]
pub struct Arms {
    pub(crate) built_in: Vec<Arm>,
    pub(crate) rewritten: Vec<RewrittenArm>,
}

impl Default for Arms {
    fn default() -> Self {
        Self::named(&[Arm::REDACTED, Arm::SHIFTED]).expect("these are built in")
    }
}

impl Arms {
    /// `main` and the built-in arms of these names, in one order however they are listed.
    pub fn named(names: &[impl AsRef<str>]) -> Result<Self> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).chain([Arm::MAIN]).collect();
        if names.contains(&Arm::DECOY) {
            return Err(Error::new("the arm `decoy` has no documents, so it is not built")
                .hint("name it in a run's `arms`"));
        }
        if let Some(unknown) = names.iter().find(|name| !Arm::BUILT_IN.contains(name)) {
            let hint = did_you_mean(unknown, Arm::BUILT_IN);
            return Err(Error::new(format!("there is no arm `{unknown}`")).hint(hint));
        }
        let chosen = Arm::BUILT_IN.into_iter().filter(|name| names.contains(name));
        Ok(Self { built_in: chosen.filter_map(Arm::built_in).collect(), rewritten: Vec::new() })
    }

    /// Adds a user's own arm.
    #[must_use]
    pub fn with(mut self, arm: RewrittenArm) -> Self {
        self.rewritten.push(arm);
        self.rewritten.sort_by(|a, b| a.arm.name.cmp(&b.arm.name));
        self
    }

    pub fn hide_identity(&self) -> bool {
        self.all().iter().any(|arm| arm.hides_identity)
    }

    /// Those of the built-in arms that show true names.
    #[must_use]
    pub fn without_masks(mut self) -> Self {
        self.built_in.retain(|arm| !arm.hides_identity);
        self
    }

    /// Refuses a user's arm that was written for other filings than these.
    pub fn check_fit<I: Iterator<Item = Result<Accession>>>(
        &self,
        filings: impl Fn() -> I,
    ) -> Result<()> {
        self.rewritten.iter().try_for_each(|own| own.check_fits(filings()))
    }

    pub(crate) fn all(&self) -> Vec<Arm> {
        self.built_in.iter().chain(self.rewritten.iter().map(|own| &own.arm)).cloned().collect()
    }
}
