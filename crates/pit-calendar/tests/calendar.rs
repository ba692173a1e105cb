//! Hand-worked days. `tests/test_calendar.py` holds every session against `exchange_calendars`.

use jiff::civil::date;
use pit_calendar::{edgar, nyse};

#[test]
fn the_bell_moves_in_utc_when_daylight_saving_starts() {
    assert_eq!(nyse::opening_bell(date(2023, 3, 10)).to_string(), "2023-03-10T14:30:00Z");
    assert_eq!(nyse::opening_bell(date(2023, 3, 13)).to_string(), "2023-03-13T13:30:00Z");
}

#[test]
fn the_last_bell_is_strictly_earlier_and_skips_closed_days() {
    let after_sandy = nyse::opening_bell(date(2012, 10, 31));
    assert_eq!(
        nyse::last_opening_before(after_sandy),
        Some(nyse::opening_bell(date(2012, 10, 26)))
    );
    assert_eq!(nyse::last_opening_before(nyse::opening_bell(date(1993, 1, 4))), None);
}

#[test]
fn edgar_and_the_exchange_keep_different_holidays() {
    let open = |day| (nyse::is_session(day), edgar::is_business_day(day));
    assert_eq!(open(date(2023, 4, 7)), (false, true), "Good Friday");
    assert_eq!(open(date(2023, 10, 9)), (true, false), "Columbus Day");
    assert_eq!(open(date(2021, 12, 31)), (true, false), "New Year's Day on a Saturday");
    assert_eq!(open(date(2021, 6, 18)), (true, false), "the first Juneteenth");
}

#[test]
fn edgar_opens_at_six_in_new_york() {
    assert_eq!(edgar::opening(date(2023, 1, 31)).to_string(), "2023-01-31T11:00:00Z");
    assert_eq!(edgar::opening(date(2023, 3, 13)).to_string(), "2023-03-13T10:00:00Z");
}
