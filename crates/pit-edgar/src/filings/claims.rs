//! The claims about one accession, and whose answer counts.

use pit_release::Accession;

use crate::claim::{Claim, Details, Rank};

/// Claims about one accession, the most trusted first.
#[derive(Clone, Copy)]
pub(super) struct Claims<'a>(pub(super) &'a [Claim]);

impl<'a> Claims<'a> {
    /// Finds them among claims that are sorted by accession.
    pub(super) fn about(accession: Accession, all: &'a [Claim]) -> Self {
        let from = &all[all.partition_point(|claim| claim.accession < accession)..];
        Self(&from[..from.iter().take_while(|claim| claim.accession == accession).count()])
    }

    pub(super) fn of_tables(self) -> Self {
        Self(&self.0[..self.0.partition_point(|claim| claim.rank == Rank::Table)])
    }

    pub(super) fn of_edgar(self) -> Self {
        Self(&self.0[self.of_tables().0.len()..])
    }

    /// The most trusted source's answer; among equals, the first in alphabetical order.
    pub(super) fn best<T: Ord>(self, answer: impl Fn(&'a Claim) -> Option<T>) -> Option<(Rank, T)> {
        self.0.iter().filter_map(|claim| Some((claim.rank, answer(claim)?))).min()
    }

    pub(super) fn best_detail<T: Ord>(
        self,
        answer: impl Fn(&'a Details) -> Option<T>,
    ) -> Option<T> {
        self.best(|claim| answer(claim.details.as_ref()?)).map(|(_, value)| value)
    }

    pub(super) fn details(self) -> impl Iterator<Item = &'a Details> {
        self.0.iter().filter_map(|claim| claim.details.as_deref())
    }

    pub(super) fn form(self) -> Option<&'a str> {
        self.best(|claim| claim.form.as_deref()).map(|(_, form)| form)
    }
}
