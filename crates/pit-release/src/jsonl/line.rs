//! The parser of a release's lines.
//!
//! A release holds one spelling of a row: canonical JSON, with every key. Expecting just that, and
//! reusing one row, is several times quicker than a general parser. Tests hold it to `serde_json`.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use crate::row::{Filer, Row, RowKey, for_each_field, for_each_story_field};

/// Overwrites `row` with the first of `lines`. Gives the place of the line's text, which is still a
/// JSON string in quotes, and the length of the line.
#[inline]
pub(super) fn parse(lines: &str, row: &mut Row) -> Option<(Range<usize>, usize)> {
    let mut at = Cursor { source: lines, position: 0 };
    at.expect("{")?;
    for_each_field!(row, |key, field| at.field(key, field)?);
    if at.rest().starts_with(b"\"source\"") {
        for_each_story_field!(&mut **row.story.get_or_insert_default(), |key, field| at
            .field(key, field)?);
    } else {
        row.story = None;
    }
    let text_start = at.key("text")?.position;
    at.quoted()?;
    let text = text_start..at.position;
    let title = |title: &str| row.story.iter_mut().for_each(|it| title.clone_into(&mut it.title));
    at.expect(",")?.key("title")?.string(title)?;
    Some((text, at.expect("}\n")?.position))
}

/// A type of field. Parsing overwrites a value, so that its memory serves for line after line.
trait Parse: Default {
    fn parse(&mut self, at: &mut Cursor) -> Option<()>;
}

impl<T: Parse> Parse for Option<T> {
    #[inline(always)]
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        match at.expect("null") {
            Some(_) => *self = None,
            None => self.get_or_insert_default().parse(at)?,
        }
        Some(())
    }
}

impl<T: Parse> Parse for Vec<T> {
    #[inline(always)]
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        self.clear();
        at.expect("[")?;
        while at.expect("]").is_none() {
            if !self.is_empty() {
                at.expect(",")?;
            }
            self.push_mut(T::default()).parse(at)?;
        }
        Some(())
    }
}

impl Parse for Filer {
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        self.cik.parse(at.expect("{")?.key("cik")?)?;
        self.company.parse(at.expect(",")?.key("company")?)?;
        at.expect("}").map(drop)
    }
}

impl Parse for String {
    #[inline(always)]
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        at.string(|string| string.clone_into(self))
    }
}

impl Parse for u64 {
    #[inline(always)]
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        let (mut value, mut length) = (0u64, 0);
        for digit in at.rest().iter().take_while(|byte| byte.is_ascii_digit()) {
            value = value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
            length += 1;
        }
        at.position += length;
        (length > 0).then(|| *self = value)
    }
}

impl Parse for RowKey {
    #[inline(always)]
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        // A table, since a branch on random hex digits is mispredicted half of the time.
        const VALUES: [u8; 256] = {
            let mut values = [u8::MAX; 256];
            let mut value = 0;
            while value < 16 {
                values[b"0123456789abcdef"[value] as usize] = value as u8;
                value += 1;
            }
            values
        };
        let (mut key, mut all_bits) = (0, 0);
        for digit in at.expect("\"row_")?.take::<16>()? {
            let value = VALUES[usize::from(*digit)];
            key = key << 4 | u64::from(value);
            all_bits |= value;
        }
        at.expect("\"")?;
        (all_bits < 16).then(|| *self = Self(key))
    }
}

impl Parse for Date {
    #[inline(always)]
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        *self = at.expect("\"")?.date()?;
        at.expect("\"").map(drop)
    }
}

impl Parse for Timestamp {
    #[inline(always)]
    fn parse(&mut self, at: &mut Cursor) -> Option<()> {
        let date = at.expect("\"")?.date()?;
        let &[b'T', h0, h1, b':', m0, m1, b':', s0, s1, b'Z', b'"'] = at.take()? else {
            return None;
        };
        let time = Time::new(two_digits(h0, h1)?, two_digits(m0, m1)?, two_digits(s0, s1)?, 0);
        *self = Offset::UTC.to_timestamp(date.to_datetime(time.ok()?)).ok()?;
        Some(())
    }
}

struct Cursor<'a> {
    source: &'a str,
    position: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.position..).unwrap_or_default()
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<&'a [u8; N]> {
        self.rest().first_chunk().inspect(|_| self.position += N)
    }

    #[inline(always)]
    fn expect(&mut self, literal: &str) -> Option<&mut Self> {
        self.rest().starts_with(literal.as_bytes()).then(|| {
            self.position += literal.len();
            self
        })
    }

    #[inline(always)]
    fn key(&mut self, key: &str) -> Option<&mut Self> {
        self.expect("\"")?.expect(key)?.expect("\":")
    }

    /// A key and its value, which more follow.
    #[inline(always)]
    fn field(&mut self, key: &str, value: &mut impl Parse) -> Option<()> {
        value.parse(self.key(key)?)?;
        self.expect(",").map(drop)
    }

    /// Decodes a JSON string and shows it to `visit`.
    #[inline(always)]
    fn string(&mut self, visit: impl FnOnce(&str)) -> Option<()> {
        match self.quoted()? {
            (quoted, false) => visit(&quoted[1..quoted.len() - 1]),
            (quoted, true) => visit(&serde_json::from_str::<String>(quoted).ok()?),
        }
        Some(())
    }

    /// A JSON string with its quotes, and whether it has escapes.
    #[inline(always)]
    fn quoted(&mut self) -> Option<(&'a str, bool)> {
        let start = self.position;
        self.expect("\"")?;
        let mut has_escapes = false;
        loop {
            self.position += memchr::memchr2(b'"', b'\\', self.rest())?;
            if self.take()? == b"\"" {
                return Some((self.source.get(start..self.position)?, has_escapes));
            }
            has_escapes = true;
            self.position += 1;
        }
    }

    #[inline(always)]
    fn date(&mut self) -> Option<Date> {
        let &[c0, c1, y0, y1, b'-', m0, m1, b'-', d0, d1] = self.take()? else { return None };
        let year = i16::from(two_digits(c0, c1)?) * 100 + i16::from(two_digits(y0, y1)?);
        Date::new(year, two_digits(m0, m1)?, two_digits(d0, d1)?).ok()
    }
}

#[inline(always)]
fn two_digits(tens: u8, units: u8) -> Option<i8> {
    let (tens, units) = (tens.wrapping_sub(b'0'), units.wrapping_sub(b'0'));
    (tens < 10 && units < 10).then(|| (tens * 10 + units) as i8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Filing;

    const SAMPLE: &str = concat!(
        r#"{"acceptance_at":"2023-03-10T22:23:03Z","accession":"0000000001-23-000001","#,
        r#""available_at":null,"cik":719739,"co_filers":[{"cik":null,"company":"B \"é\""}],"#,
        r#""company":"A\\","event_at":null,"filed_date":"2023-03-10","form":"8-K","#,
        r#""index_date":"2023-03-10","items":["2.02","9.01"],"row_key":"row_00f932ec9387facd","#,
        r#""text":"","title":"A\\ 8-K"}"#,
        "\n"
    );

    #[test]
    fn fuzzed_lines_are_refused_or_read_as_serde_json_reads_them() {
        let (mut row, mut compared) = (Row::default(), 0);
        for mut random in pit_test_support::cases("lines", 3000) {
            let bytes = pit_test_support::mutate(
                &mut random,
                SAMPLE,
                &["null", "[]", "\\u00e9", "\\\"", "1"],
            );
            let parsed = str::from_utf8(&bytes).ok().and_then(|line| parse(line, &mut row));
            if let Some((_, length)) = parsed
                && let Ok(value) = serde_json::from_slice(&bytes[..length])
            {
                assert_eq!(row, Filing::from_json(value).unwrap().row);
                compared += 1;
            }
        }
        assert!(compared > 50);
    }
}
