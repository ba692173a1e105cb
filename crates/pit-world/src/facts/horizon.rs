//! Which statements are knowable at one instant. Every fact that a tool reads passes this test.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use pit_release::{Fact, Stamp};

use crate::Policy;
use crate::clock::day_ends;

#[derive(Clone, Copy)]
pub(crate) struct Horizon {
    policy: Policy,
    /// The first instant that is not knowable, in whole seconds.
    first_unknown: Option<Stamp>,
    /// The day that has not yet ended.
    pub(super) today: Date,
}

impl Horizon {
    pub(crate) fn new(policy: Policy, cutoff: Timestamp) -> Self {
        let second = cutoff.as_second() + i64::from(cutoff.subsec_nanosecond() > 0);
        let cutoff = Timestamp::from_second(second).unwrap_or(cutoff);
        let first_unknown =
            Timestamp::from_second(second.min(u32::MAX.into())).ok().and_then(Stamp::new);
        Self { policy, first_unknown, today: Offset::UTC.to_datetime(cutoff).date() }
    }

    /// Under `leaky` every statement of a period is, once that period is over.
    #[inline]
    pub(super) fn is_knowable(self, fact: &Fact) -> bool {
        match (self.policy, fact.available_at) {
            (Policy::Leaky, _) if fact.end < self.today => true,
            (Policy::Leaky | Policy::Pit, Some(stamp)) => Some(stamp) < self.first_unknown,
            _ => fact.filed_date < self.today,
        }
    }

    pub(crate) fn known_at(self, fact: &Fact) -> Timestamp {
        match self.policy {
            Policy::Leaky => day_ends(fact.end).min(stated_at(fact)),
            Policy::Dump => day_ends(fact.filed_date),
            Policy::Pit => stated_at(fact),
        }
    }

    /// `leaky` is a vendor's table that keeps only the last value.
    pub(crate) fn shows_revisions(self) -> bool {
        self.policy != Policy::Leaky
    }
}

pub(super) fn stated_at(fact: &Fact) -> Timestamp {
    fact.available_at.map_or_else(|| day_ends(fact.filed_date), Stamp::instant)
}
