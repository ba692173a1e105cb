//! One period of a concept, with its knowable statements.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use pit_release::Fact;

use super::horizon::{Horizon, stated_at};
use super::index::Tagged;

/// From 12 weeks to 17, as retailers count them.
pub(super) const QUARTER_DAYS: RangeInclusive<i64> = 80..=119;
pub(super) const YEAR_DAYS: RangeInclusive<i64> = 350..=380;
/// Filers give one period's first day differently by up to this much.
const SLACK_DAYS: i64 = 3;

/// The argument `period`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub(crate) enum Length {
    Quarter,
    Year,
    Any,
}

#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    pub(super) fact: &'a Fact,
    pub(super) tagged: &'a Tagged<'a>,
}

/// The statements of one period in one unit, from the first to the latest. There is at least one.
#[derive(Clone)]
pub(super) struct Period<'a>(pub(super) Vec<Statement<'a>>);

impl<'a> Period<'a> {
    /// The knowable periods that end within `ends`, each under the best group of tags that states it.
    pub(super) fn all_ending(
        ends: RangeInclusive<Date>,
        sources: &'a [Tagged<'a>],
        horizon: Horizon,
    ) -> Vec<Self> {
        let mut periods = Vec::<Self>::new();
        for tagged in sources {
            let from = &tagged.facts[tagged.facts.partition_point(|it| it.end < *ends.start())..];
            let facts = from.iter().take_while(|it| it.end <= *ends.end());
            for fact in facts.filter(|fact| tagged.shows(fact, horizon)) {
                let statement = Statement { fact, tagged };
                match periods.iter_mut().rev().find(|period| period.is_stated_by(statement)) {
                    // The sources come in order of their groups.
                    Some(period) if period.group() < tagged.precedence.0 => {}
                    Some(period) => period.0.push(statement),
                    None => periods.push(Self(vec![statement])),
                }
            }
        }
        periods.iter_mut().for_each(Self::put_in_order);
        periods.sort_by_key(|period| (Reverse(period.latest().fact.start), period.unit()));
        periods
    }

    /// Of two tags that one filing uses for it, the better stays.
    fn put_in_order(&mut self) {
        let order = |it: &Statement| (stated_at(it.fact), it.fact.accession);
        if self.0.len() > 1 {
            self.0.sort_by_key(|it| (order(it), it.tagged.precedence));
            self.0.dedup_by_key(|it| order(it));
        }
    }

    fn is_stated_by(&self, other: Statement) -> bool {
        let own = self.0[0];
        own.fact.end == other.fact.end
            && (std::ptr::eq(own.tagged, other.tagged)
                || own.tagged.series.unit == other.tagged.series.unit)
            && (own.fact.start == other.fact.start
                || own
                    .fact
                    .start
                    .zip(other.fact.start)
                    .is_some_and(|(a, b)| are_near(a, b) && self.days() > Some(28)))
    }

    pub(super) fn first(&self) -> Statement<'a> {
        self.0[0]
    }

    pub(super) fn latest(&self) -> Statement<'a> {
        self.0[self.0.len() - 1]
    }

    pub(super) fn group(&self) -> usize {
        self.0[0].tagged.precedence.0
    }

    pub(super) fn unit(&self) -> &'a str {
        &self.0[0].tagged.series.unit
    }

    /// `None` for an instant.
    pub(super) fn days(&self) -> Option<i64> {
        let Fact { start, end, .. } = self.0[0].fact;
        Some(days_between((*start)?, *end) + 1)
    }

    pub(super) fn lasts(&self, days: &RangeInclusive<i64>) -> bool {
        self.days().is_some_and(|own| days.contains(&own))
    }
}

pub(super) fn are_near(a: Date, b: Date) -> bool {
    days_between(a, b).abs() <= SLACK_DAYS
}

fn days_between(earlier: Date, later: Date) -> i64 {
    later.duration_since(earlier).as_hours() / 24
}

pub(super) fn days_before(date: Date, days: i64) -> Date {
    date.saturating_sub(jiff::SignedDuration::from_hours(24 * days))
}
