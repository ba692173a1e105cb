//! Moves the dates in a text, keeping the way that each is spelled.

mod around;
mod spelling;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use jiff::civil::Date;
use pit_release::DateShift;
use regex::Regex;

use self::around::Around;
use self::spelling::{Field, Piece, pieces};
use crate::edit::{Edit, apply, pattern};

const MONTH: &str = r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?
    |Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)";

/// Whatever might be a date, longest spellings first. The pieces of a match decide whether it is.
static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = format!("(?i-u:{MONTH})");
    let day = r"(?:[0-2]?\d|3[01])(?i-u:st|nd|rd|th)?";
    let year = r"(?:19|20)\d\d";
    let then_year = format!(r"(?: \s{{0,3}},\s{{0,40}} | \s{{1,3}}(?:of\s)? ) {year}");
    let until = r"(?: \s?[-–]\s? | \s(?:and|to|through|&)\s )";
    pattern(&format!(
        r"\b(?:
          \d{{10}}-\d\d-\d{{6}}\b | 0\d{{17}}\b
        | {month}\.?\s{{0,3}}{day} (?:{until}{day})? {then_year}\b
        | (?:{day}{until})? {day} \s{{1,3}}(?:(?i-u:day)\s)?(?:(?i-u:of)\s)?\s?{month}\.? {then_year}\b
        | {day}[-/.]?{month}[-/.]?(?:{year}|\d\d)\b
        | {month}[-/.]\d\d?[-/.](?:{year}|\d\d)\b
        | {year}[-/\x20]{month}[-/\x20]\d\d?\b
        | {month}(?: \.?{then_year} | [-/]?{year} | (?:-|\s?['’])\d\d )\b
        | {month}\.?\s{{1,3}}{day} (?:[-–]{day})? \b
        | {day}(?: \s(?:(?i-u:day)\s)?(?:(?i-u:of)\s)? | - ){month}\b
        | {month}\b
        | {year}[-/.‑–]\d\d?[-/.‑–]\d\d?(?:T|\b)
        | \d\d?[-/.‑–]\d\d?[-/.‑–](?:{year}|\d\d)\b
        | \d\d?/{year}\b
        | \d{{8}}(?:\d{{6}})?\b
        | (?:[1-4]Q|Q[1-4]|[12]H|H[12])?(?: (?:FYE?|CY)\s?['’]? | ['’] )(?:{year}|\d\d)\b
        | (?:[1-4]Q|Q[1-4]-?|[12]H)(?:{year}|\d\d)\b
        | {year}(?:[-–/]\d\d|Q[1-4]|[AE])?\b
        ) | [\x20(]['’]\d\d\b"
    ))
});

/// Moves dates by a release's shift.
#[derive(Clone, Copy)]
pub(crate) struct Shifter {
    pub(crate) shift: DateShift,
    /// The filing's true date, near which a date with no year or no century is taken to lie.
    pub(crate) today: Date,
}

impl Shifter {
    pub(crate) fn text(self, text: &str) -> String {
        let mut edits = Vec::new();
        let mut from = 0;
        while let Some(found) = CANDIDATE.find_at(text, from) {
            let around = Around { before: &text[..found.start()], after: &text[found.end()..] };
            let pieces = pieces(found.as_str());
            match self.fields(found.as_str(), &pieces, around) {
                Some(fields) => {
                    edits.extend(pieces.iter().zip(fields).map(|(piece, field)| Edit {
                        range: found.start() + piece.start..found.start() + piece.end(),
                        with: piece.respell(field, &pieces),
                    }));
                    from = found.end();
                }
                // What is no date as a whole may still end in one, as `may 2023` does.
                None => from = found.start() + pieces[0].end(),
            }
        }
        apply(text, edits)
    }

    /// Moves the years in a name such as `Auto Trust 2023-A`, and leaves `May Department Stores`.
    pub(crate) fn name(self, name: &str) -> String {
        if name.contains(|c: char| c.is_ascii_digit()) { self.text(name) } else { name.to_owned() }
    }

    /// The new value of each piece, or `None` if the match is not a date.
    fn fields(self, whole: &str, pieces: &[Piece<'_>], around: Around<'_>) -> Option<Vec<Field>> {
        match pieces.iter().position(|piece| piece.is_month_name()) {
            Some(month) => self.with_month_name(whole, pieces, month, around),
            None if around.is_within_a_number() => None,
            None => self.in_digits(whole, pieces, around),
        }
    }

    fn with_month_name(
        self,
        whole: &str,
        pieces: &[Piece<'_>],
        at: usize,
        around: Around<'_>,
    ) -> Option<Vec<Field>> {
        let month = pieces[at];
        let last = pieces.len() - 1;
        let is_short_year = |piece: &Piece<'_>| {
            let is_joined = whole[..piece.start].ends_with(['-', '/', '.', '\'', '’'])
                || piece.start == month.end();
            // `May 1-3` is two days, `1-May-23` and `May-23` end in a year.
            let follows_a_day =
                at + 2 == last && whole[month.end()..].contains(char::is_whitespace);
            piece.text.len() == 2 && is_joined && !follows_a_day
        };
        let year_at = pieces.iter().position(Piece::is_long_year);
        let year_at = year_at.or((at < last && is_short_year(&pieces[last])).then_some(last));
        let is_day = |index: &usize| *index != at && Some(*index) != year_at;
        let days: Vec<usize> = (0..pieces.len()).filter(is_day).collect();

        // `may` and `march` are words unless a whole date says otherwise.
        if month.is_lower_case() && (year_at.is_none() || days.is_empty() && month.is_a_word_too())
        {
            return None;
        }
        if pieces.len() == 1 && !around.makes_a_month_of(month) {
            return None;
        }
        if at > 0 && (around.is_within_a_number() || year_at.is_none() && around.starts_a_name()) {
            return None;
        }
        let year = year_at.map(|index| self.year(pieces[index]));
        let moved = |day: i16| self.moved(year, month.value, day);
        let first = moved(days.first().map_or(15, |index| pieces[*index].value))?;
        let mut fields = vec![Field::Month(first.month()); pieces.len()];
        let mut latest = first;
        for &index in &days {
            latest = moved(pieces[index].value)?;
            fields[index] = Field::Day(latest.day());
        }
        // A span of days can come to straddle two months.
        if let [early, late] = days[..]
            && latest.month() != first.month()
        {
            if at < early {
                fields[late] = Field::MonthAndDay(latest);
            } else {
                (fields[early], fields[at]) =
                    (Field::DayAndMonth(first), Field::Month(latest.month()));
            }
        }
        if let Some(index) = year_at {
            fields[index] = Field::Year(latest.year());
        }
        Some(fields)
    }

    fn in_digits(
        self,
        whole: &str,
        pieces: &[Piece<'_>],
        around: Around<'_>,
    ) -> Option<Vec<Field>> {
        use Field::{Day, Kept, Month, Year};
        let bare_year = |piece: Piece<'_>| Year(self.year(piece) + self.shift.years());
        let has_mark = whole.contains(|c: char| c.is_ascii_uppercase() || matches!(c, '\'' | '’'));
        match *pieces {
            [filer, year, _] if filer.text.len() == 10 => Some(vec![Kept, bare_year(year), Kept]),
            [a, b, c] => {
                let marks = [&whole[a.end()..b.start], &whole[b.end()..c.start]];
                // `1.2.10` is a section, and `3-1/16` a fraction.
                if marks[0] != marks[1] || marks[0] == "." && !a.is_long_year() && !c.is_long_year()
                {
                    return None;
                }
                let date = |y: Piece<'_>, m: Piece<'_>, d: Piece<'_>| {
                    let date = self.moved(Some(self.year(y)), m.value, d.value)?;
                    Some((Year(date.year()), Month(date.month()), Day(date.day())))
                };
                if a.is_long_year() {
                    return date(a, b, c).map(|(y, m, d)| vec![y, m, d]);
                }
                let month_first = date(c, a, b).map(|(y, m, d)| vec![m, d, y]);
                let day_first = date(c, b, a).map(|(y, m, d)| vec![d, m, y]);
                // Full stops are the European way.
                if marks[0] == "." { day_first.or(month_first) } else { month_first.or(day_first) }
            }
            [quarter, year] if has_mark && quarter.text.len() == 1 => {
                Some(vec![Kept, bare_year(year)])
            }
            [year, _] if has_mark => Some(vec![bare_year(year), Kept]),
            [month, year] if year.is_long_year() => {
                let date = self.moved(Some(year.value), month.value, 15)?;
                Some(vec![Month(date.month()), Year(date.year())])
            }
            [_, _] if !around.suggests_a_year() => Some(vec![Kept, Kept]),
            [year, next] if next.value == (year.value + 1) % 100 => {
                Some(vec![bare_year(year), bare_year(next)])
            }
            [year, month] => Some(match self.moved(Some(year.value), month.value, 15) {
                Some(date) => vec![Year(date.year()), Month(date.month())],
                None => vec![bare_year(year), Kept],
            }),
            [digits] if digits.text.len() >= 8 => {
                self.unbroken(digits.text).map(|text| vec![Field::Text(text)])
            }
            [year] => (has_mark || around.suggests_a_year()).then(|| vec![bare_year(year)]),
            _ => None,
        }
    }

    /// `20230310`, with or without a time of day; `03102023`; an accession with no dashes.
    fn unbroken(self, digits: &str) -> Option<String> {
        let number = |from: usize, to: usize| digits[from..to].parse::<i16>().ok();
        if digits.len() == 18 {
            let year = (number(10, 12)? + self.shift.years()) % 100;
            return Some(format!("{}{year:02}{}", &digits[..10], &digits[12..]));
        }
        // Any eight digits may be an amount, so only years near the filing's count.
        let date = |year: usize, month: usize, layout: &str| {
            let year =
                number(year, year + 4).filter(|year| (year - self.today.year()).abs() <= 40)?;
            let date =
                self.moved(Some(year), number(month, month + 2)?, number(month + 2, month + 4)?)?;
            Some(format!("{}{}", date.strftime(layout), &digits[8..]))
        };
        date(0, 4, "%Y%m%d").or_else(|| date(4, 0, "%m%d%Y"))
    }

    fn year(self, piece: Piece<'_>) -> i16 {
        if piece.is_long_year() {
            return piece.value;
        }
        let latest = self.today.year() + 40;
        latest - (latest - piece.value).rem_euclid(100)
    }

    /// Where a date goes. One with no year is given the year that puts it nearest the filing.
    fn moved(self, year: Option<i16>, month: i16, day: i16) -> Option<Date> {
        let (month, day) = (i8::try_from(month).ok()?, i8::try_from(day).ok()?);
        let now = self.today.year();
        let years = year.map_or(now - 2..=now + 2, |year| year..=year);
        let dates = years.filter_map(|year| Date::new(year, month, day).ok());
        let date = dates.min_by_key(|date| date.duration_since(self.today).abs())?;
        Some(self.shift.date(date))
    }
}
