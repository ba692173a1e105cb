//! The parser of a release's lines.
//!
//! A release holds one spelling of a row: canonical JSON, with every key. Expecting just that, and
//! copying nothing, is several times quicker than a general parser. Tests hold it to `serde_json`.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use crate::{Filer, Row, RowKey, Times};

/// One line, checked but not yet copied.
pub(crate) struct Line<'a> {
    pub(crate) row_key: RowKey,
    pub(crate) times: Times,
    accession: Option<Quoted<'a>>,
    cik: Option<u64>,
    co_filers: Cursor<'a>,
    company: Quoted<'a>,
    form: Quoted<'a>,
    items: Cursor<'a>,
    text: Quoted<'a>,
    text_start: usize,
}

impl<'a> Line<'a> {
    /// Reads the first of `lines`, and gives the rest.
    #[inline]
    pub(crate) fn parse(lines: &'a str) -> Option<(Self, &'a str)> {
        let mut at = Cursor { source: lines, position: 0 };
        let acceptance_at = at.expect(b"{\"acceptance_at\":")?.or_null(Cursor::instant)?;
        let accession = at.expect(b",\"accession\":")?.or_null(Cursor::string)?;
        let available_at = at.expect(b",\"available_at\":")?.or_null(Cursor::instant)?;
        let cik = at.expect(b",\"cik\":")?.or_null(Cursor::number)?;
        let co_filers = *at.expect(b",\"co_filers\":")?;
        at.list(|at| at.filer().map(drop))?;
        let company = at.expect(b",\"company\":")?.string()?;
        let event_at = at.expect(b",\"event_at\":")?.or_null(Cursor::instant)?;
        let filed_date = at.expect(b",\"filed_date\":\"")?.date()?;
        let form = at.expect(b"\",\"form\":")?.string()?;
        let index_date = at.expect(b",\"index_date\":\"")?.date()?;
        let items = *at.expect(b"\",\"items\":")?;
        at.list(|at| at.string().map(drop))?;
        let row_key = at.expect(b",\"row_key\":\"row_")?.key()?;
        let text_start = at.expect(b"\",\"text\":")?.position;
        let text = at.any_string()?;
        at.expect(b",\"title\":")?.string()?;
        at.expect(b"}\n")?;
        let times = Times { event_at, filed_date, index_date, acceptance_at, available_at };
        let line = Self {
            row_key,
            times,
            accession,
            cik,
            co_filers,
            company,
            form,
            items,
            text,
            text_start,
        };
        Some((line, &lines[at.position..]))
    }

    pub(crate) fn form(&self) -> Cow<'a, str> {
        self.form.decode().unwrap_or_default()
    }

    /// The text, if there is any, as a JSON string with its place in the line.
    pub(crate) fn text(&self) -> Option<(usize, &'a str)> {
        (self.text.raw != "\"\"").then_some((self.text_start, self.text.raw))
    }

    pub(crate) fn to_row(&self) -> Row {
        // `parse` has been over both lists and every string, so nothing can fail here.
        let owned = |quoted: Quoted<'_>| quoted.decode().unwrap_or_default().into_owned();
        let (mut co_filers, mut items) = (Vec::new(), Vec::new());
        { self.co_filers }.list(|at| {
            at.filer().map(|(cik, name)| co_filers.push(Filer { cik, company: owned(name) }))
        });
        { self.items }.list(|at| at.string().map(|item| items.push(owned(item))));
        co_filers.shrink_to_fit();
        items.shrink_to_fit();
        Row {
            row_key: self.row_key,
            accession: self.accession.map(owned),
            cik: self.cik,
            company: owned(self.company),
            co_filers,
            form: owned(self.form),
            items,
            times: self.times,
        }
    }
}

/// A JSON string with its quotes.
#[derive(Clone, Copy)]
struct Quoted<'a> {
    raw: &'a str,
    has_escapes: bool,
}

impl<'a> Quoted<'a> {
    fn decode(self) -> Option<Cow<'a, str>> {
        if self.has_escapes {
            return serde_json::from_str(self.raw).ok().map(Cow::Owned);
        }
        Some(Cow::Borrowed(&self.raw[1..self.raw.len() - 1]))
    }
}

#[derive(Clone, Copy)]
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
        let bytes = self.rest().first_chunk()?;
        self.position += N;
        Some(bytes)
    }

    #[inline(always)]
    fn expect<const N: usize>(&mut self, literal: &[u8; N]) -> Option<&mut Self> {
        (self.rest().first_chunk() == Some(literal)).then(|| {
            self.position += N;
            self
        })
    }

    #[inline(always)]
    fn or_null<T>(&mut self, value: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.expect(b"null").is_some() { Some(None) } else { value(self).map(Some) }
    }

    #[inline(always)]
    fn list(&mut self, mut element: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        if self.expect(b"[]").is_some() {
            return Some(());
        }
        element(self.expect(b"[")?)?;
        while self.expect(b"]").is_none() {
            element(self.expect(b",")?)?;
        }
        Some(())
    }

    fn filer(&mut self) -> Option<(Option<u64>, Quoted<'a>)> {
        let cik = self.expect(b"{\"cik\":")?.or_null(Self::number)?;
        let company = self.expect(b",\"company\":")?.string()?;
        self.expect(b"}")?;
        Some((cik, company))
    }

    /// A string whose escapes are sound.
    #[inline(always)]
    fn string(&mut self) -> Option<Quoted<'a>> {
        self.any_string().filter(|quoted| !quoted.has_escapes || quoted.decode().is_some())
    }

    #[inline(always)]
    fn any_string(&mut self) -> Option<Quoted<'a>> {
        let start = self.position;
        self.expect(b"\"")?;
        let mut has_escapes = false;
        loop {
            self.position += memchr::memchr2(b'"', b'\\', self.rest())?;
            if self.take()? == b"\"" {
                return Some(Quoted { raw: self.source.get(start..self.position)?, has_escapes });
            }
            has_escapes = true;
            self.position += 1;
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        let start = self.position;
        let mut value = 0u64;
        for digit in self.rest().iter().take_while(|byte| byte.is_ascii_digit()) {
            value = value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
            self.position += 1;
        }
        (self.position > start).then_some(value)
    }

    #[inline(always)]
    fn key(&mut self) -> Option<RowKey> {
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
        for digit in self.take::<16>()? {
            let value = VALUES[usize::from(*digit)];
            key = key << 4 | u64::from(value);
            all_bits |= value;
        }
        (all_bits < 16).then_some(RowKey(key))
    }

    #[inline(always)]
    fn date(&mut self) -> Option<Date> {
        let &[c0, c1, y0, y1, b'-', m0, m1, b'-', d0, d1] = self.take()? else { return None };
        let year = i16::from(two_digits(c0, c1)?) * 100 + i16::from(two_digits(y0, y1)?);
        Date::new(year, two_digits(m0, m1)?, two_digits(d0, d1)?).ok()
    }

    #[inline(always)]
    fn instant(&mut self) -> Option<Timestamp> {
        let date = self.expect(b"\"")?.date()?;
        let &[b'T', h0, h1, b':', m0, m1, b':', s0, s1, b'Z', b'"'] = self.take()? else {
            return None;
        };
        let time = Time::new(two_digits(h0, h1)?, two_digits(m0, m1)?, two_digits(s0, s1)?, 0);
        Offset::UTC.to_timestamp(date.to_datetime(time.ok()?)).ok()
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
        let mut compared = 0;
        for mut random in pit_test_support::cases("lines", 3000) {
            let bytes = pit_test_support::mutate(
                &mut random,
                SAMPLE,
                &["null", "[]", "\\u00e9", "\\\"", "1"],
            );
            let Some((line, rest)) = str::from_utf8(&bytes).ok().and_then(Line::parse) else {
                continue;
            };
            if let Ok(value) = serde_json::from_slice(&bytes[..bytes.len() - rest.len()]) {
                assert_eq!(line.to_row(), Filing::from_json(value).unwrap().row);
                compared += 1;
            }
        }
        assert!(compared > 50);
    }
}
