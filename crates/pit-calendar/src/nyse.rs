//! The New York Stock Exchange's sessions and bells.

use jiff::Timestamp;
use jiff::civil::{Date, Time, Weekday, date, time};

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

/// Days on which it closed early outside its rules.
const EARLY_CLOSES: [(Date, Time); 3] = [
    (date(1997, 12, 26), time(13, 0, 0, 0)),
    (date(1999, 12, 31), time(13, 0, 0, 0)),
    (date(2003, 12, 26), time(13, 0, 0, 0)),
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
    // Each arm says whether the exchange stays open on that holiday.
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
pub fn opening_bell(day: Date) -> Timestamp {
    from_new_york(day.at(9, 30, 0, 0))
}

/// The closing bell of `day`: 16:00 in New York, or earlier around some holidays.
///
/// ```
/// let bell = pit_calendar::nyse::closing_bell(jiff::civil::date(2024, 11, 29));
/// assert_eq!(bell.to_string(), "2024-11-29T18:00:00Z");
/// ```
pub fn closing_bell(day: Date) -> Timestamp {
    let is_half_day = match (day.month(), day.day()) {
        // Before 2013, a Thursday's Independence Day shortened the Friday and not the Wednesday.
        (7, 3) if day.weekday() == Weekday::Wednesday => day.year() >= 2013,
        (7, 3) => day.year() >= 1995,
        (7, 5) => day.weekday() == Weekday::Friday && (1995..2013).contains(&day.year()),
        // The day after Thanksgiving.
        (11, 23..=29) => day.weekday() == Weekday::Friday,
        (12, 24) => true,
        _ => false,
    };
    let by_rule = time(if is_half_day { 13 } else { 16 }, 0, 0, 0);
    let closing = EARLY_CLOSES.iter().find(|it| it.0 == day).map_or(by_rule, |it| it.1);
    from_new_york(day.to_datetime(closing))
}

/// The last opening bell strictly before `instant`.
pub fn last_opening_before(instant: Timestamp) -> Option<Timestamp> {
    std::iter::successors(Some(in_new_york(instant).date()), |day| day.yesterday().ok())
        .take_while(|day| *day >= FIRST_DAY)
        .filter(|day| is_session(*day))
        .map(opening_bell)
        .find(|bell| *bell < instant)
}
