//! Dates and times as people and vendors write them.

use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp};
use pit_base::{Error, Result};

use super::number::is_digits;
use super::text::quote;

pub(super) const AMBIGUOUS: &str = "could be day-first or month-first";
pub(super) const HINT: &str = "write dates as YYYY-MM-DD";

const YEARS: std::ops::RangeInclusive<i16> = 1800..=2199;
const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// A date as it was written, with its time and zone where it had them. What a missing time or
/// zone means is for the caller to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    /// The calendar day, in the writer's zone.
    pub date: Date,
    pub time: Option<Time>,
    pub offset: Option<Offset>,
}

impl Moment {
    /// The date and time on the writer's clock, if a time was written.
    pub fn wall_time(self) -> Option<DateTime> {
        Some(self.date.to_datetime(self.time?))
    }

    /// The same day at a time such as `9:30 AM EST`.
    pub fn at(self, time_of_day: &str) -> Option<Self> {
        match split_time(&format!("day {time_of_day}"))? {
            ("day", time, offset) => Some(Self { time, offset, ..self }),
            _ => None,
        }
    }

    /// What to tell a user for whose time [`instant_in`](Self::instant_in) has no zone.
    pub const NO_ZONE: (&str, &str) = (
        "has no time zone",
        "end it with Z or an offset, or name its zone, as in --timezone America/New_York",
    );

    /// The instant of a time in its own zone or else in `zone`, where the later of two counts.
    pub fn instant_in(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        let in_zone = || zone?.to_ambiguous_timestamp(self.wall_time()?).later().ok();
        let instant = self.instant().or_else(in_zone)?;
        // Clocks are compared with whole seconds, so dropping a fraction changes no answer.
        Some(Timestamp::from_second(instant.as_second()).unwrap_or(instant))
    }

    /// The instant, if both a time and a zone were written.
    pub fn instant(self) -> Option<Timestamp> {
        self.offset?.to_timestamp(self.wall_time()?).ok()
    }
}

/// A cell's value, and what it proves about its column's order of day and month.
#[derive(Debug, PartialEq)]
pub(super) enum DateReading {
    Plain(Moment),
    Ordered { day_first: bool, moment: Moment },
    Either { day_first: Moment, month_first: Moment, dotted: bool },
}

/// Reads one date of a settings file or a flag.
///
/// ```
/// use pit_input::table::parse_date;
/// assert_eq!(parse_date("Dec 31, 2024"), parse_date("31/12/2024"));
/// assert!(parse_date("01/02/2024").is_err());
/// ```
pub fn parse_date(text: &str) -> Result<Date> {
    let problem = match read(text.trim()) {
        Some(
            DateReading::Plain(moment)
            | DateReading::Ordered { moment, .. }
            | DateReading::Either { day_first: moment, dotted: true, .. },
        ) => return Ok(moment.date),
        Some(DateReading::Either { .. }) => AMBIGUOUS,
        None => "is not a date",
    };
    Err(Error::new(format!("{} {problem}", quote(text))).hint(HINT))
}

pub(super) fn read(text: &str) -> Option<DateReading> {
    read_iso(text).map(DateReading::Plain).or_else(|| read_any(text))
}

/// Reads `2024-03-05`, or that with a time in whole seconds and any offset, as most cells are.
#[inline]
pub(super) fn read_iso(text: &str) -> Option<Moment> {
    let pair = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() && ones.is_ascii_digit())
            .then(|| (10 * (tens - b'0') + (ones - b'0')) as i8)
    };
    let (&[c1, c2, y1, y2, b'-', m1, m2, b'-', d1, d2], rest) =
        text.as_bytes().split_first_chunk()?
    else {
        return None;
    };
    let year = 100 * i16::from(pair(c1, c2)?) + i16::from(pair(y1, y2)?);
    let date =
        Date::new(year, pair(m1, m2)?, pair(d1, d2)?).ok().filter(|_| YEARS.contains(&year))?;
    let &[b' ' | b'T', h1, h2, b':', m1, m2, b':', s1, s2, ref zone @ ..] = rest else {
        return rest.is_empty().then_some(Moment { date, time: None, offset: None });
    };
    let time = Some(Time::new(pair(h1, h2)?, pair(m1, m2)?, pair(s1, s2)?, 0).ok()?);
    let offset = match zone {
        [] => None,
        [b'Z'] | [b'+' | b'-', _, _, b':', _, _] => Some(offset(&text[text.len() - zone.len()..])?),
        _ => return None,
    };
    Some(Moment { date, time, offset })
}

fn read_any(text: &str) -> Option<DateReading> {
    if text.len() > 80 {
        return None;
    }
    // A data frame makes floats of a column of whole numbers that has a gap.
    if let Some(digits) = Some(text.strip_suffix(".0").unwrap_or(text)).filter(|it| is_digits(it)) {
        return from_digits(digits).map(DateReading::Plain);
    }
    if let Some(moment) = from_basic_iso(text) {
        return Some(DateReading::Plain(moment));
    }
    let (day_text, time, offset) = split_time(text)?;
    let on = |year: i16, month: i8, day: i8| {
        let date = Date::new(year, month, day).ok().filter(|_| YEARS.contains(&year))?;
        Some(Moment { date, time, offset })
    };
    let mut words = day_text
        .split([' ', '-', '/', '.', ','])
        .filter(|word| !word.is_empty() && position_in(WEEKDAYS, word).is_none());
    let (a, b, c) = match (words.next()?, words.next(), words.next(), words.next()) {
        (a, Some(b), Some(c), None) => (a, b, c),
        (a, None, ..) if a.len() == 8 && is_digits(a) => (&a[..4], &a[4..6], &a[6..]),
        _ => return None,
    };
    let month = |word| position_in(MONTHS, word);
    let plain = if a.len() == 4 && is_digits(a) {
        on(year(a)?, month(b).or_else(|| two_digits(b))?, day(c)?)
    } else if let Some(month) = month(a) {
        on(year(c)?, month, day(b)?)
    } else if let Some(month) = month(b) {
        on(year(c)?, month, day(a)?)
    } else {
        let (year, a, b) = (year(c)?, two_digits(a)?, two_digits(b)?);
        return match (on(year, b, a), on(year, a, b)) {
            (Some(moment), Some(_)) if a == b => Some(DateReading::Plain(moment)),
            (Some(day_first), Some(month_first)) => {
                Some(DateReading::Either { day_first, month_first, dotted: day_text.contains('.') })
            }
            (Some(moment), None) => Some(DateReading::Ordered { day_first: true, moment }),
            (None, Some(moment)) => Some(DateReading::Ordered { day_first: false, moment }),
            (None, None) => None,
        };
    };
    plain.map(DateReading::Plain)
}

/// A spreadsheet's day number, `YYYYMMDD[HHMMSS]`, or a Unix time in any usual unit.
fn from_digits(digits: &str) -> Option<Moment> {
    let number: i64 = digits.parse().ok()?;
    let day = |date| Moment { date, time: None, offset: None };
    let at = |wall: DateTime, offset| Moment { date: wall.date(), time: Some(wall.time()), offset };
    let unix = |instant| at(Offset::UTC.to_datetime(instant), Some(Offset::UTC));
    let moment = match digits.len() {
        5 => day(date(1899, 12, 30).checked_add(Span::new().days(number)).ok()?),
        8 => day(Date::strptime("%Y%m%d", digits).ok()?),
        9 | 10 => unix(Timestamp::from_second(number).ok()?),
        12 | 13 => unix(Timestamp::from_millisecond(number).ok()?),
        14 => at(DateTime::strptime("%Y%m%d%H%M%S", digits).ok()?, None),
        15 | 16 => unix(Timestamp::from_microsecond(number).ok()?),
        18 | 19 => unix(Timestamp::from_nanosecond(number.into()).ok()?),
        _ => return None,
    };
    // `YYYYMMDDHHMM` would pass for milliseconds in 1976.
    let is_doubtful = digits.len() == 12 && (digits.starts_with("19") || digits.starts_with("20"));
    (YEARS.contains(&moment.date.year()) && !is_doubtful).then_some(moment)
}

/// `20231101T175919`, with or without a zone.
fn from_basic_iso(text: &str) -> Option<Moment> {
    let (wall, zone) = text.split_at_checked(15).filter(|_| text.as_bytes()[8] == b'T')?;
    let wall = DateTime::strptime("%Y%m%dT%H%M%S", wall).ok()?;
    let offset = if zone.is_empty() { None } else { Some(offset(zone)?) };
    let moment = Moment { date: wall.date(), time: Some(wall.time()), offset };
    YEARS.contains(&wall.year()).then_some(moment)
}

fn split_time(text: &str) -> Option<(&str, Option<Time>, Option<Offset>)> {
    let Some(colon) = text.find(':') else { return Some((text, None, None)) };
    let (day_text, _) = text[..colon].rsplit_once([' ', 'T', 't'])?;
    let rest = text[day_text.len() + 1..].to_ascii_uppercase();
    let is_clock = |c: char| c.is_ascii_digit() || c == ':' || c == '.';
    let (clock, rest) = rest.split_at(rest.find(|c| !is_clock(c)).unwrap_or(rest.len()));
    let (hour, minutes) = clock.split_once(':')?;
    let (hour, rest) = match (two_digits(hour)?, rest.trim_start().split_at_checked(2)) {
        (hour @ 1..=12, Some(("AM", zone))) => (hour % 12, zone),
        (hour @ 1..=12, Some(("PM", zone))) => (hour % 12 + 12, zone),
        (hour, _) => (hour, rest),
    };
    let time = format!("{hour:02}:{minutes}").parse().ok()?;
    let offset = match rest.trim() {
        "" => None,
        zone => Some(offset(zone)?),
    };
    Some((day_text, Some(time), offset))
}

pub(super) fn offset(zone: &str) -> Option<Offset> {
    let zone = zone.split_once('[').map_or(zone, |(offset, _name)| offset);
    let minutes = match zone.trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" => 0,
        "EST" => -300,
        "EDT" => -240,
        signed => {
            let (sign, digits) = signed.split_at_checked(1)?;
            let sign = [("+", 1), ("-", -1)].iter().find(|known| known.0 == sign)?.1;
            let (hours, minutes) = match digits.split_once(':') {
                Some(parts) => parts,
                None if digits.len() == 4 => digits.split_at_checked(2)?,
                None => (digits, "0"),
            };
            let minutes = two_digits(minutes).filter(|minutes| *minutes < 60)?;
            sign * (i32::from(two_digits(hours)?) * 60 + i32::from(minutes))
        }
    };
    Offset::from_seconds(minutes * 60).ok()
}

/// The place, from 1, of the name that begins with the three or more letters of `word`.
fn position_in(names: &str, word: &str) -> Option<i8> {
    if word.len() < 3 || is_digits(word) {
        return None;
    }
    let begins = |name: &str| name.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    names.split(' ').position(begins).map(|index| index as i8 + 1)
}

fn two_digits(word: &str) -> Option<i8> {
    word.parse().ok().filter(|_| word.len() <= 2 && is_digits(word))
}

fn day(word: &str) -> Option<i8> {
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    two_digits(ordinal.unwrap_or(word))
}

fn year(word: &str) -> Option<i16> {
    match (word.len(), word.parse().ok().filter(|_| is_digits(word))?) {
        (4, year) => Some(year),
        // The window that POSIX gives two-digit years.
        (2, year @ 69..) => Some(1900 + year),
        (2, year) => Some(2000 + year),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reading_of_a_date_is_the_full_one() {
        let (mut random, mut read) = (pit_base::Random::new(0, "dates"), 0);
        for _ in 0..20_000 {
            let whole = [
                "2024-02-29",
                "1999-12-31 23:59:59",
                "2024-03-05T00:00:00Z",
                "2100-01-30 09:30:00-05:00",
            ];
            let mut bytes = random.choose(&whole).as_bytes().to_vec();
            let place = random.below(bytes.len());
            bytes[place] = *random.choose(b"0123456789 +-:TZ");
            let text = String::from_utf8(bytes).unwrap();
            if let Some(quick) = read_iso(&text) {
                assert_eq!(Some(DateReading::Plain(quick)), read_any(&text), "{text}");
                read += 1;
            }
        }
        assert!(read > 5_000);
    }
}
