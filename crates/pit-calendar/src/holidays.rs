//! The rules by which American holidays fall.

use jiff::civil::{Date, Weekday, date};
use strum::VariantArray;

/// A holiday that the exchange, the federal government or both observe.
#[derive(Clone, Copy, VariantArray)]
pub(crate) enum Holiday {
    NewYear,
    MartinLutherKing,
    Washington,
    GoodFriday,
    Memorial,
    Juneteenth,
    Independence,
    Labor,
    Columbus,
    Veterans,
    Thanksgiving,
    Christmas,
}

impl Holiday {
    /// Whether the holiday is observed on the weekday `day`. One on a Saturday is observed the day
    /// before, and one on a Sunday the day after.
    fn is_kept_on(self, day: Date) -> bool {
        let fixed = |month, day_of_month| {
            let neighbour = match day.weekday() {
                Weekday::Friday => day.tomorrow().unwrap_or(day),
                Weekday::Monday => day.yesterday().unwrap_or(day),
                _ => day,
            };
            [day, neighbour].iter().any(|d| (d.month(), d.day()) == (month, day_of_month))
        };
        let nth = |n, weekday, month| {
            day.month() == month && day.nth_weekday_of_month(n, weekday).is_ok_and(|d| d == day)
        };
        match self {
            Self::NewYear => fixed(1, 1),
            Self::MartinLutherKing => nth(3, Weekday::Monday, 1),
            Self::Washington => nth(3, Weekday::Monday, 2),
            Self::GoodFriday => {
                easter(day.year()).nth_weekday(-1, Weekday::Friday).ok() == Some(day)
            }
            Self::Memorial => nth(-1, Weekday::Monday, 5),
            Self::Juneteenth => fixed(6, 19),
            Self::Independence => fixed(7, 4),
            Self::Labor => nth(1, Weekday::Monday, 9),
            Self::Columbus => nth(2, Weekday::Monday, 10),
            Self::Veterans => fixed(11, 11),
            Self::Thanksgiving => nth(4, Weekday::Thursday, 11),
            Self::Christmas => fixed(12, 25),
        }
    }
}

/// The holiday that is observed on the weekday `day`, by the exchange or by the government.
pub(crate) fn holiday_on(day: Date) -> Option<Holiday> {
    Holiday::VARIANTS.iter().copied().find(|holiday| holiday.is_kept_on(day))
}

pub(crate) fn is_weekend(day: Date) -> bool {
    matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday)
}

/// Easter Sunday, by the anonymous Gregorian computus.
fn easter(year: i16) -> Date {
    let (cycle, century, in_century) = (year % 19, year / 100, year % 100);
    let lunar_correction = (century - (century + 8) / 25 + 1) / 3;
    let to_full_moon = (19 * cycle + century - century / 4 - lunar_correction + 15) % 30;
    let to_sunday =
        (32 + 2 * (century % 4) + 2 * (in_century / 4) - to_full_moon - in_century % 4) % 7;
    let late_moon = (cycle + 11 * to_full_moon + 22 * to_sunday) / 451;
    let offset = to_full_moon + to_sunday - 7 * late_moon + 114;
    date(year, (offset / 31) as i8, (offset % 31 + 1) as i8)
}
