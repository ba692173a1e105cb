//! The claims about one accession, and whose answer counts.

use pit_base::Result;
use pit_base::sort::Sorted;
use pit_release::Accession;

use crate::claim::{Claim, Details, Rank};
use crate::intake::{MOST_ENTRIES, too_many_entries};

/// Every claim of a build, on disk.
pub(super) struct AllClaims(pub(super) Sorted<Accession, Claim>);

impl AllClaims {
    /// Those about one accession, the most trusted first.
    pub(super) fn about(&self, accession: Accession) -> Result<Vec<Claim>> {
        self.0.get(&accession).map(by_rank)
    }

    /// The same for each accession, in order.
    pub(super) fn by_accession(&self) -> impl Iterator<Item = Result<Vec<Claim>>> {
        let groups = self.0.groups_of_at_most(MOST_ENTRIES, |it| too_many_entries(it));
        groups.map(|group| group.map(|(_, claims)| by_rank(claims)))
    }
}

fn by_rank(mut claims: Vec<Claim>) -> Vec<Claim> {
    claims.sort_by_key(|claim| claim.rank);
    claims
}

/// Claims about one accession, the most trusted first.
#[derive(Clone, Copy)]
pub(super) struct Claims<'a>(pub(super) &'a [Claim]);

impl<'a> Claims<'a> {
    pub(super) fn accession(self) -> Accession {
        self.0[0].accession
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
