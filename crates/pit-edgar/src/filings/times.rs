//! A row's five times, from all the claims about it.

use std::cmp::Reverse;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::Result;
use pit_calendar::{from_new_york, in_new_york};
use pit_release::Times;

use super::claims::Claims;
use crate::claim::{Acceptance, FileNumber};

/// Forms that EDGAR holds back: it publishes them weeks after the date that they bear.
const HELD_BACK_FORMS: [&str; 6] = ["CORRESP", "UPLOAD", "DRS", "DRSLTR", "DOS", "DOSLTR"];

impl Claims<'_> {
    /// The most trusted source's stamp; among equals a settled one, and then the latest.
    pub(super) fn acceptance(self) -> Option<Acceptance> {
        let rank = |stamp: Acceptance| (stamp.if_utc.is_some(), Reverse(stamp));
        self.best_detail(|details| details.acceptance.map(rank)).map(|(_, stamp)| stamp.0)
    }

    /// `None` for a held-back filing whose day of release no source shows.
    pub(super) fn times(self, filed_date: Date) -> Option<Times> {
        let seen_at = self.best_detail(|details| details.available_at);
        // A user's own log can disprove the later reading of a stamp, but not the earlier one too.
        let is_disproved =
            |it: &Acceptance| seen_at.is_some_and(|seen| (it.earliest()..it.at).contains(&seen));
        let acceptance_at = self.acceptance().filter(|it| !is_disproved(it)).map(|it| it.at);

        let received = acceptance_at.map_or(filed_date, |at| day_of(at).max(filed_date));
        let held_back = self.is_held_back();
        let listed_on = self.listed_on();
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

    /// Refuses an `available_at` that cannot be true. A table's own `acceptance_at` outranks
    /// EDGAR's in the row, but it cannot vouch for the same table's `available_at`.
    pub(super) fn check(self, times: Times) -> Result<()> {
        if times.available_at.is_none() {
            return Ok(());
        }
        let accession = self.accession();
        let by_edgar = self.of_edgar().acceptance().map(Acceptance::earliest);
        by_edgar
            .map_or(Ok(()), |at| Times { acceptance_at: Some(at), ..times }.check(accession))
            .and_then(|()| times.check(accession))
    }

    /// The day of the first daily index to list the filing.
    pub(super) fn listed_on(self) -> Option<Date> {
        self.0.iter().filter_map(|claim| claim.listed_on).min()
    }

    pub(super) fn is_held_back(self) -> bool {
        let mut forms = self.0.iter().filter_map(|claim| claim.form.as_deref());
        forms.any(|form| HELD_BACK_FORMS.contains(&form.trim_end_matches("/A")))
            || self.details().any(|details| details.private_to_public)
    }

    /// The file and line of the table that gave this `available_at`.
    pub(super) fn place_of(self, available_at: Option<Timestamp>) -> Option<(FileNumber, u64)> {
        self.details().find(|details| details.available_at == available_at)?.place
    }
}

pub(super) fn day_of(instant: Timestamp) -> Date {
    in_new_york(instant).date()
}

fn end_of(day: Date) -> Timestamp {
    from_new_york(day.at(23, 59, 59, 0))
}
