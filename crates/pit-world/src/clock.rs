//! The policies that turn a row's dates and stamps into the instant at which it becomes knowable.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use pit_base::{Error, did_you_mean};
use pit_calendar::from_new_york;
use pit_release::Times;
use serde::{Deserialize, Serialize};

/// When a row counts as known. It is knowable at an instant when its clock is strictly before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// Midnight UTC at the start of the filed date, which is what a join on dates does.
    Leaky,
    /// The last second, in UTC, of the day on which the filing went out. Safe at bells only.
    Dump,
    /// The best evidence of when the public had the filing.
    Pit,
}

impl Clock {
    /// All three, from the most to the least naive.
    pub const ALL: [Self; 3] = [Self::Leaky, Self::Dump, Self::Pit];

    /// A row's clock under this policy.
    ///
    /// ```
    /// use pit_world::Clock;
    /// let day = jiff::civil::date(2023, 3, 10);
    /// let times = pit_release::Times {
    ///     event_at: None,
    ///     filed_date: day,
    ///     index_date: day,
    ///     acceptance_at: Some("2023-03-10T22:23:03Z".parse()?),
    ///     available_at: None,
    /// };
    /// let clocks = Clock::ALL.map(|clock| clock.of(&times).to_string());
    /// assert_eq!(clocks, ["2023-03-10T00:00:00Z", "2023-03-10T23:59:59Z", "2023-03-10T22:23:03Z"]);
    /// # Ok::<(), jiff::Error>(())
    /// ```
    pub fn of(self, times: &Times) -> Timestamp {
        match (self, times.available_at, times.acceptance_at) {
            (Self::Leaky, ..) => in_utc(times.filed_date.at(0, 0, 0, 0)),
            (Self::Dump, ..) | (Self::Pit, None, None) => {
                in_utc(times.index_date.at(23, 59, 59, 0))
            }
            (Self::Pit, Some(available), _) => available,
            // What EDGAR accepts in the evening goes out when it opens on the next business day.
            (Self::Pit, None, Some(accepted)) => {
                accepted.max(from_new_york(times.index_date.at(6, 0, 0, 0)))
            }
        }
    }

    /// Whether anyone could have traded on what this clock shows at a bell.
    pub fn is_reachable(self) -> bool {
        self != Self::Leaky
    }

    /// The policy's name in configs and receipts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Leaky => "leaky",
            Self::Dump => "dump",
            Self::Pit => "pit",
        }
    }
}

fn in_utc(time: DateTime) -> Timestamp {
    Offset::UTC.to_timestamp(time).unwrap_or(Timestamp::MAX)
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Clock {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|clock| clock.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                Error::new(format!("there is no clock `{name}`"))
                    .hint(did_you_mean(name, Self::ALL.map(Self::name)))
            },
        )
    }
}
