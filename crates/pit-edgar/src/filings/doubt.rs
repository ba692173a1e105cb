//! What a user should know about rows that were kept.

use std::collections::BTreeMap;

use pit_calendar::edgar::is_business_day;
use pit_release::{Accession, Row};

use super::claims::Claims;
use super::times::day_of;
use crate::claim::Claim;

/// Something that may make a row wrong, though it is no cause to refuse the row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
enum Doubt {
    #[strum(to_string = "submissions JSON does not show whether a stamp is in UTC or New York \
        time, so it is read as the later, which may be five hours late; a header would settle it")]
    ZoneUnsettled,
    #[strum(to_string = "a table's `available_at` can be true only if the stamp in submissions \
        JSON is in UTC, so that stamp is dropped; check the table's time zone")]
    StampDropped,
    #[strum(to_string = "a table's `acceptance_at` is earlier than EDGAR's, and is believed; \
        check the table's time zone")]
    AcceptedBeforeEdgarSays,
    #[strum(to_string = "a table's `filed_date` is earlier than EDGAR's, and is believed")]
    FiledBeforeEdgarSays,
    #[strum(to_string = "a table's `available_at` is more than a business day before the \
        filing's date, and is believed; that can be true only if EDGAR was closed in between")]
    AvailableDaysBeforeFiled,
    #[strum(to_string = "a table's `available_at` for a filing that EDGAR held back is before \
        the day of the first daily index to list it, and is believed")]
    AvailableBeforeListed,
    #[strum(to_string = "rows of tables give one filing different forms, CIKs, dates or stamps, \
        and only one of each is kept")]
    TablesDisagree,
    #[strum(to_string = "a table's `title` is not kept, since a row's title is its company and \
        form; put those words in `text` for an agent to read them")]
    TitleDropped,
}

/// For each doubt, how many rows raise it, and the first of them.
#[derive(Debug, Default)]
pub(super) struct Doubts(BTreeMap<Doubt, (usize, Accession)>);

impl Doubts {
    pub(super) fn examine(&mut self, row: &Row, claims: Claims) {
        let mut note = |doubt, is_raised: bool| {
            if is_raised {
                self.0.entry(doubt).or_insert((0, claims.accession())).0 += 1;
            }
        };
        let times = row.times;
        if claims.acceptance().is_some_and(|stamp| stamp.if_utc.is_some()) {
            note(Doubt::ZoneUnsettled, times.acceptance_at.is_some());
            note(Doubt::StampDropped, times.acceptance_at.is_none());
        }
        let (tables, edgar) = (claims.of_tables(), claims.of_edgar());
        if tables.0.is_empty() {
            return;
        }
        let stamps = tables.acceptance().zip(edgar.acceptance());
        let is_earlier = stamps.is_some_and(|(own, edgars)| own.at < edgars.earliest());
        note(Doubt::AcceptedBeforeEdgarSays, is_earlier);
        let filed = edgar.best(|claim| claim.filed_date);
        note(Doubt::FiledBeforeEdgarSays, filed.is_some_and(|(_, day)| times.filed_date < day));
        if let Some(seen) = tables.best_detail(|details| details.available_at).map(day_of) {
            let open_days = pit_calendar::days(seen, times.filed_date)
                .filter(|day| seen < *day && is_business_day(*day));
            let is_unexplained = times.acceptance_at.is_none() && open_days.count() > 1;
            note(Doubt::AvailableDaysBeforeFiled, is_unexplained);
            let is_listed_later = claims.listed_on().is_some_and(|listed| seen < listed);
            note(Doubt::AvailableBeforeListed, is_listed_later && claims.is_held_back());
        }
        note(Doubt::TablesDisagree, disagree(tables));
        let mut titles = tables.details().filter_map(|details| details.title.as_deref());
        note(Doubt::TitleDropped, titles.any(|title| title != row.title()));
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(doubt, (rows, first))| match rows - 1 {
            0 => format!("{first}: {doubt}"),
            others => format!("{first} and {others} more: {doubt}"),
        })
    }
}

fn disagree(claims: Claims) -> bool {
    fn differ<'a, T: PartialEq>(claims: Claims<'a>, field: fn(&'a Claim) -> Option<T>) -> bool {
        let mut values = claims.0.iter().filter_map(field);
        values.next().is_some_and(|first| values.any(|other| other != first))
    }
    differ(claims, |claim| claim.form.as_deref())
        || differ(claims, |claim| claim.filed_date)
        || differ(claims, |claim| claim.details.as_ref()?.parties.first()?.cik)
        || differ(claims, |claim| claim.details.as_ref()?.acceptance)
        || differ(claims, |claim| claim.details.as_ref()?.available_at)
}
