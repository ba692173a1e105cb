//! The New York Stock Exchange's sessions and bells.

use jiff::Timestamp;
use jiff::civil::{Date, date};

use crate::holidays::{Holiday, holiday_on, is_weekend};
use crate::{FIRST_DAY, days, from_new_york, in_new_york};

/// Days on which the exchange closed outside its rules.
const CLOSURES: [Date; 11] = [
    date(1994, 4, 27), // President Nixon's funeral
    date(2001, 9, 11), // The attacks of 11 September
    date(2001, 9, 12),
    date(2001, 9, 13),
    date(2001, 9, 14),
    date(2004, 6, 11),  // President Reagan's funeral
    date(2007, 1, 2),   // President Ford's
    date(2012, 10, 29), // Hurricane Sandy
    date(2012, 10, 30),
    date(2018, 12, 5), // President George H. W. Bush's funeral
    date(2025, 1, 9),  // President Carter's
];

/// Whether the exchange trades on `day`. No day before 1993 is a session.
///
/// ```
/// use jiff::civil::date;
/// assert!(pit_calendar::nyse::is_session(date(2025, 1, 8)));
/// assert!(!pit_calendar::nyse::is_session(date(2025, 1, 9)));
/// ```
pub fn is_session(day: Date) -> bool {
    if day < FIRST_DAY || is_weekend(day) || CLOSURES.contains(&day) {
        return false;
    }
    holiday_on(day).is_none_or(|holiday| match holiday {
        Holiday::Columbus | Holiday::Veterans => true,
        Holiday::MartinLutherKing => day.year() < 1998,
        Holiday::Juneteenth => day.year() < 2022,
        // The year's last day stays open even when New Year's Day is a Saturday.
        Holiday::NewYear => day == day.last_of_year(),
        _ => false,
    })
}

/// The sessions from `start` to `end`, both included.
pub fn sessions(start: Date, end: Date) -> impl Iterator<Item = Date> {
    days(start.max(FIRST_DAY), end).filter(|day| is_session(*day))
}

/// The opening bell of `day`: 09:30 in New York.
pub fn bell(day: Date) -> Timestamp {
    from_new_york(day.at(9, 30, 0, 0))
}

/// The last opening bell strictly before `instant`.
pub fn last_bell_before(instant: Timestamp) -> Option<Timestamp> {
    std::iter::successors(Some(in_new_york(instant).date()), |day| day.yesterday().ok())
        .take_while(|day| *day >= FIRST_DAY)
        .filter(|day| is_session(*day))
        .map(bell)
        .find(|bell| *bell < instant)
}
