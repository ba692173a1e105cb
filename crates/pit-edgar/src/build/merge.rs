//! One row from all the claims about one accession.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_arms::Party;
use pit_base::{Error, Result};
use pit_calendar::{from_new_york, in_new_york};
use pit_release::{Arm, Filer, Row, Salt, Times};

use super::account::Omission;
use crate::claim::{Claim, Details, Rank};

/// Forms that EDGAR holds back: it publishes them weeks after the date that they bear.
const HELD_BACK_FORMS: [&str; 6] = ["CORRESP", "UPLOAD", "DRS", "DRSLTR", "DOS", "DOSLTR"];

/// The claims about one accession, of which there is at least one.
#[derive(Clone, Copy)]
pub(super) struct Claims<'a>(pub(super) &'a [Claim]);

impl<'a> Claims<'a> {
    /// The most trusted source's answer; among equals, the first in alphabetical order.
    fn best<T: Ord>(self, answer: impl Fn(&'a Claim) -> Option<T>) -> Option<(Rank, T)> {
        self.0.iter().filter_map(|claim| Some((claim.rank, answer(claim)?))).min()
    }

    fn best_detail<T: Ord>(self, answer: impl Fn(&'a Details) -> Option<T>) -> Option<T> {
        self.best(|claim| answer(claim.details.as_ref()?)).map(|(_, value)| value)
    }

    pub(super) fn details(self) -> impl Iterator<Item = &'a Details> {
        self.0.iter().filter_map(|claim| claim.details.as_deref())
    }

    pub(super) fn form(self) -> Option<&'a str> {
        self.best(|claim| claim.form.as_deref()).map(|(_, form)| form)
    }

    pub(super) fn disagree_on_acceptance(self, row: &Row) -> bool {
        let mut stamps = self.details().filter_map(|details| details.acceptance_at);
        stamps.any(|stamp| Some(stamp) != row.times.acceptance_at)
    }

    /// The row, or why there is none. An error means that a user's table cannot be true.
    pub(super) fn merge(self, salt: &Salt) -> Result<Result<Row, Omission>> {
        let filed_date = self.best(|claim| claim.filed_date);
        let (Some(form), Some((_, filed_date)), Some((filer, co_filers))) =
            (self.form(), filed_date, self.filers())
        else {
            return Ok(Err(Omission::Incomplete));
        };
        let Some(times) = self.times(filed_date) else { return Ok(Err(Omission::HeldBack)) };
        let accession = self.0[0].accession.to_string();
        times.check(&accession).map_err(|error| self.blame(times.available_at, error))?;
        let given_key = self.best_detail(|details| details.row_key);
        let items = self.best_detail(|details| Some(&details.items).filter(|all| !all.is_empty()));
        Ok(Ok(Row {
            row_key: given_key.unwrap_or_else(|| salt.row_key(Arm::MAIN, &accession)),
            accession: Some(accession),
            cik: filer.cik,
            company: filer.company,
            co_filers,
            form: form.to_owned(),
            items: items.cloned().unwrap_or_default(),
            times,
        }))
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

    /// The five times; `None` for a held-back filing whose day of release no source shows.
    fn times(self, filed_date: Date) -> Option<Times> {
        let seen_at = self.best_detail(|details| details.available_at);
        let acceptance_at = match self.best(|claim| claim.details.as_ref()?.acceptance_at) {
            // The zone of a small JSON file is a guess, which a user's own log can disprove.
            Some((Rank::Json, accepted)) if seen_at.is_some_and(|seen| seen < accepted) => None,
            best => best.map(|(_, accepted)| accepted),
        };

        let received = acceptance_at.map_or(filed_date, |at| day_of(at).max(filed_date));
        let held_back = self.is_held_back();
        let listed_on = self.0.iter().filter_map(|claim| claim.listed_on).min();
        // A copy that EDGAR wrote on the day of receipt does not show when it was published.
        let written_on = (self.details().filter_map(|details| details.written_on))
            .filter(|day| held_back && *day > received);
        let published = listed_on.into_iter().chain(written_on).min();
        // Another builder may have filed a held-back row under its printed date.
        let stated = self
            .best_detail(|details| details.index_date)
            .filter(|day| !held_back || *day > received);
        let proven = match held_back {
            true => published.or(stated),
            false => published.filter(|day| *day > received),
        };
        let available_at = seen_at.or(proven.map(|day| end_of(day.max(received))));
        let shown = match (stated, seen_at) {
            (Some(stated), None) => Some(stated).max(proven),
            (Some(stated), Some(_)) => Some(stated),
            (None, _) => published.into_iter().chain(seen_at.map(day_of)).min(),
        };
        (available_at.is_some() || !held_back).then(|| Times {
            event_at: self.best_detail(|details| details.event_at),
            filed_date,
            index_date: shown.map_or(received, |shown| shown.max(received)),
            acceptance_at,
            available_at,
        })
    }

    fn is_held_back(self) -> bool {
        let mut forms = self.0.iter().filter_map(|claim| claim.form.as_deref());
        forms.any(|form| HELD_BACK_FORMS.contains(&form.trim_end_matches("/A")))
            || self.details().any(|details| details.private_to_public)
    }

    /// Points an error at the line of the table that gave `available_at`.
    fn blame(self, available_at: Option<Timestamp>, error: Error) -> Error {
        let said = self.details().find(|details| details.available_at == available_at);
        match said.and_then(|details| details.place.as_ref()) {
            Some((path, line)) => error.in_file(path).line(*line),
            None => error,
        }
    }
}

fn day_of(instant: Timestamp) -> Date {
    in_new_york(instant).date()
}

fn end_of(day: Date) -> Timestamp {
    from_new_york(day.at(23, 59, 59, 0))
}
