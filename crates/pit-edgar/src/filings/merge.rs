//! One row from all the claims about one accession.

use std::collections::BTreeMap;

use pit_arms::Party;
use pit_release::{Arm, Filer, Row, Salt};

use super::claims::Claims;
use super::counts::Omission;
use crate::claim::Rank;

impl Claims<'_> {
    pub(super) fn disagree_on_acceptance(self, row: &Row) -> bool {
        let mut stamps = self.details().filter_map(|details| details.acceptance);
        stamps.any(|stamp| Some(stamp.at) != row.times.acceptance_at)
    }

    /// The row, or why there is none.
    pub(super) fn merge(self, salt: &Salt) -> Result<Row, Omission> {
        let filed_date = self.best(|claim| claim.filed_date);
        let (Some(form), Some((_, filed_date)), Some((filer, co_filers))) =
            (self.form(), filed_date, self.filers())
        else {
            return Err(Omission::Incomplete);
        };
        let times = self.times(filed_date).ok_or(Omission::HeldBack)?;
        let accession = self.accession().to_string();
        let given_key = self.best_detail(|details| details.row_key);
        let items = self.best_detail(|details| Some(&details.items).filter(|all| !all.is_empty()));
        Ok(Row {
            row_key: given_key.unwrap_or_else(|| salt.row_key(Arm::MAIN, &accession)),
            accession: Some(accession),
            cik: filer.cik,
            company: filer.company,
            co_filers,
            form: form.to_owned(),
            items: items.cloned().unwrap_or_default(),
            times,
            story: None,
        })
    }

    /// Whom the filing is about, and the other parties by CIK.
    fn filers(self) -> Option<(Filer, Vec<Filer>)> {
        let mut names = BTreeMap::<u64, (bool, Rank, &str)>::new();
        for claim in self.0 {
            let parties = claim.details.iter().flat_map(|details| &details.parties);
            let parties = parties.filter_map(|party| Some((party.cik?, party.name.as_str())));
            let listed = claim.listed_under.iter().map(|(cik, name)| (*cik, &**name));
            for (cik, name) in parties.chain(listed) {
                let offer = (name.is_empty(), claim.rank, name);
                names.entry(cik).and_modify(|best| *best = offer.min(*best)).or_insert(offer);
            }
        }
        let filer = |(cik, (_, _, name)): (u64, (bool, Rank, &str))| Filer {
            cik: Some(cik),
            company: if name.is_empty() { format!("CIK {cik}") } else { name.to_owned() },
        };
        let subject = self.best_detail(|details| details.parties.first()?.cik);
        let listed = self.0.iter().filter_map(|claim| claim.listed_under.as_ref());
        let subject = subject.or(listed.map(|(cik, _)| *cik).min());
        let mut first = subject.and_then(|cik| names.remove_entry(&cik)).map(filer);
        // A table may name the company and leave its CIK to the other sources, or to none.
        let named_alone = self.best_detail(|details| {
            let Party { cik, name, .. } = details.parties.first()?;
            (cik.is_none() && !name.is_empty()).then_some(name)
        });
        if let Some(name) = named_alone {
            first = Some(Filer { cik: first.and_then(|first| first.cik), company: name.clone() });
        }
        Some((first?, names.into_iter().map(filer).collect()))
    }
}
