//! When EDGAR takes filings.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::holidays::{Holiday, holiday_on, is_weekend};
use crate::{FIRST_DAY, from_new_york};

/// Whether `day` is a weekday and no federal holiday.
///
/// EDGAR also closes by executive order, as on some Christmas Eves. Those days count as business
/// days here, on which an index lists nothing.
///
/// ```
/// use jiff::civil::date;
/// let (good_friday, veterans_day) = (date(2022, 4, 15), date(2022, 11, 11));
/// assert!(pit_calendar::edgar::is_business_day(good_friday));
/// assert!(!pit_calendar::edgar::is_business_day(veterans_day));
/// ```
pub fn is_business_day(day: Date) -> bool {
    let is_federal = |holiday| match holiday {
        Holiday::GoodFriday => false,
        Holiday::Juneteenth => day.year() >= 2021,
        _ => true,
    };
    day >= FIRST_DAY && !is_weekend(day) && !holiday_on(day).is_some_and(is_federal)
}

/// The instant at which EDGAR opens on `day`: 06:00 in New York.
pub fn opening(day: Date) -> Timestamp {
    from_new_york(day.at(6, 0, 0, 0))
}
