//! When the agent decides.

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::nyse;
use pit_release::Window;

use crate::{Config, Days, Warning};

/// The sessions at which an agent decides, in order. There is at least one.
pub struct Sessions {
    pub days: Vec<Date>,
    /// The instant of each one's decision.
    pub instants: Vec<Timestamp>,
    /// Every session of the window, with a decision or without.
    all: Vec<Date>,
}

impl Sessions {
    /// Those of `days`, which ascend, that lie in `window`.
    pub(crate) fn new(
        days: impl Iterator<Item = Date>,
        window: Window,
        config: &Config,
    ) -> Result<Self> {
        let mut days: Vec<Date> = days.filter(|day| window.contains(*day)).collect();
        days.dedup();
        if days.is_empty() {
            return Err(Error::new(format!("there is no session in {window}"))
                .hint("widen `start` and `end`, or choose another `session_source`"));
        }
        let all = days.clone();
        days.dedup_by_key(|day| config.decide_every.period(*day));
        Ok(Self {
            instants: days.iter().map(|day| config.decide_at.instant(*day)).collect(),
            days,
            all,
        })
    }

    /// The days on which these sessions and the exchange's disagree.
    pub(crate) fn warnings(&self, window: Window) -> impl Iterator<Item = Warning> {
        let closed = self.all.iter().copied().filter(|day| !nyse::is_session(*day));
        let skipped = nyse::sessions(window.start, window.end)
            .filter(|day| self.all.binary_search(day).is_err());
        let closed = Days::of(closed).map(Warning::SessionsOnClosedDays);
        closed.into_iter().chain(Days::of(skipped).map(Warning::OpenDaysWithoutSession))
    }
}
