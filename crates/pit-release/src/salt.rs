//! Row keys, pseudonyms and the date shift. They derive from a release's salt, so that adding or removing one
//! row changes no other.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use pit_base::Digest;
use pit_calendar::{from_new_york, in_new_york};
use pit_input::symbol::caseless;
use serde::{Deserialize, Serialize};

use crate::{Arm, RowKey, Times};

/// The secret from which keys, pseudonyms and the date shift derive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Salt(pub String);

impl Default for Salt {
    fn default() -> Self {
        Self("pit-harness".to_owned())
    }
}

impl Salt {
    /// A number that only the salt, the purpose and the subject decide.
    pub fn derive(&self, purpose: &str, subject: &str) -> u64 {
        Digest::of_parts(&[&self.0, purpose, subject]).prefix()
    }

    /// The key of a document in the arm of this name. A filing's `identity` is its true accession.
    pub fn row_key(&self, arm: &str, identity: &str) -> RowKey {
        RowKey(self.derive(&format!("row_key/{arm}"), identity))
    }

    /// How far an arm moves its dates.
    pub fn shift_in(&self, arm: &Arm) -> DateShift {
        if arm.shifts_dates { self.date_shift() } else { DateShift::NONE }
    }

    /// A party's name in the arms that hide identity. It follows from the CIK alone, or from the
    /// name where there is no CIK.
    pub fn pseudonym(&self, cik: Option<u64>, name: &str) -> String {
        // Consonants alone, so that no pseudonym spells a word or a name.
        const LETTERS: &[u8; 20] = b"BCDFGHJKLMNPQRSTVWXZ";
        let mut number = match cik {
            Some(cik) => self.derive("pseudonym", &cik.to_string()),
            None => self.derive("pseudonym/name", &name.to_uppercase()),
        };
        let mut pseudonym = String::from("Entity ");
        for _ in 0..10 {
            pseudonym.push(char::from(LETTERS[(number % 20) as usize]));
            number /= 20;
        }
        pseudonym
    }

    /// The same for a company that is known by a symbol, however that is spelled.
    pub fn pseudonym_of_symbol(&self, cik: Option<u64>, symbol: &str) -> String {
        self.pseudonym(cik, &caseless(symbol))
    }

    /// The shift of the arms that hide dates: three to eight years forward, so that a model cannot
    /// take the period for one that it remembers.
    pub fn date_shift(&self) -> DateShift {
        const THREE_YEARS: i32 = 157;
        const FIVE_YEARS: u64 = 261;
        let weeks = THREE_YEARS + (self.derive("date_shift", "") % FIVE_YEARS) as i32;
        // These two can be whole years, which would leave "March 10" as it was.
        DateShift { weeks: weeks + i32::from(matches!(weeks, 261 | 313)) }
    }
}

/// A move by whole weeks, which keeps the weekday and New York's wall time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DateShift {
    weeks: i32,
}

impl DateShift {
    /// The shift of an arm that shows true dates.
    pub const NONE: Self = Self { weeks: 0 };

    /// The shift to the nearest year, by which bare years move.
    pub fn years(self) -> i16 {
        (f64::from(self.weeks) * 7.0 / 365.25).round() as i16
    }

    pub fn date(self, date: Date) -> Date {
        if self == Self::NONE {
            return date;
        }
        date.saturating_add(self.weeks.weeks())
    }

    /// The true date that shows as `shown`.
    pub fn undo(self, shown: Date) -> Date {
        shown.saturating_sub(self.weeks.weeks())
    }

    pub fn instant(self, instant: Timestamp) -> Timestamp {
        if self == Self::NONE {
            return instant;
        }
        let wall_time = in_new_york(instant);
        from_new_york(self.date(wall_time.date()).to_datetime(wall_time.time()))
    }

    pub fn times(self, times: Times) -> Times {
        Times {
            event_at: times.event_at.map(|at| self.instant(at)),
            filed_date: self.date(times.filed_date),
            index_date: self.date(times.index_date),
            acceptance_at: times.acceptance_at.map(|at| self.instant(at)),
            available_at: times.available_at.map(|at| self.instant(at)),
        }
    }
}
