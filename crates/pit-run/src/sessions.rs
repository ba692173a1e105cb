//! The days on which the agent decides.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::nyse;
use pit_episode::Scorer;
use pit_release::{Row, Window};
use pit_world::Clock;

use crate::config::SessionSource;

pub(crate) struct Sessions {
    pub(crate) days: Vec<Date>,
    pub(crate) bells: Vec<Timestamp>,
}

impl Sessions {
    pub(crate) fn new(
        source: SessionSource,
        window: Window,
        rows: &[Row],
        scorer: Option<&Scorer>,
    ) -> Result<Self> {
        let days: Vec<Date> = match (source, scorer) {
            (SessionSource::Bars, Some(scorer)) => scorer.sessions(window.start, window.end),
            (SessionSource::Partitions, _) => {
                let days: BTreeSet<Date> = rows.iter().map(|row| row.times.index_date).collect();
                days.range(window.start..=window.end).copied().collect()
            }
            _ => nyse::sessions(window.start, window.end).collect(),
        };
        if days.is_empty() {
            return Err(Error::new(format!("there is no session in {window}"))
                .hint("widen `start` and `end`, or choose another `session_source`"));
        }
        Ok(Self { bells: days.iter().map(|day| nyse::bell(*day)).collect(), days })
    }

    /// For each row, the first session at whose bell it is knowable.
    pub(crate) fn entries(&self, rows: &[Row], clock: Clock) -> Vec<Option<u32>> {
        let entry = |row: &Row| {
            let known_after = clock.of(&row.times);
            let session = self.bells.partition_point(|bell| *bell <= known_after);
            (session < self.bells.len()).then_some(session as u32)
        };
        rows.iter().map(entry).collect()
    }

    /// Warnings of days on which these sessions and the exchange's disagree.
    pub(crate) fn disagreements(&self, window: Window) -> Vec<String> {
        let closed = self.days.iter().copied().filter(|day| !nyse::is_session(*day));
        let skipped = nyse::sessions(window.start, window.end)
            .filter(|day| self.days.binary_search(day).is_err());
        [
            name_days("the run has a session on days when the NYSE was closed", closed),
            name_days("the run has no session on days when the NYSE was open", skipped),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// A message that ends with the first few of `days`, if there are any.
pub(crate) fn name_days(message: &str, days: impl Iterator<Item = Date>) -> Option<String> {
    const SHOWN: usize = 5;
    let days: Vec<String> = days.map(|day| day.to_string()).collect();
    match days.len() {
        0 => None,
        1..=SHOWN => Some(format!("{message}: {}", days.join(", "))),
        all => Some(format!("{message}: {} and {} more", days[..SHOWN].join(", "), all - SHOWN)),
    }
}
