//! Numbers as people and vendors write them.

use pit_base::{Error, Result};

use super::text::quote;

pub(super) const AMBIGUOUS: &str = "could have a decimal mark or a thousands mark";
pub(super) const HINT: &str = "leave out thousands marks, or write a fourth decimal, as in 1.2340";

const CURRENCIES: [&str; 11] = ["US$", "$", "€", "£", "¥", "₹", "USD", "EUR", "GBP", "CHF", "JPY"];
const MAGNITUDES: [(char, &str); 4] = [('K', "e3"), ('k', "e3"), ('M', "e6"), ('B', "e9")];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

/// A cell's value, and what it proves about its column's decimal mark.
#[derive(Debug, PartialEq)]
pub(super) enum NumberReading {
    Plain(f64),
    Marked(DecimalMark, f64),
    Either { point: f64, comma: f64 },
}

/// Reads one number of a settings file, where `40%` is 0.4 and `1.234` has a decimal point.
pub(crate) fn parse_number(text: &str) -> Result<f64> {
    let reading = match text.trim().strip_suffix('%') {
        Some(percent) => read_scaled(percent.trim_end(), "e-2"),
        None => read(text.trim()),
    };
    match reading {
        Some(NumberReading::Plain(value) | NumberReading::Marked(_, value)) => Ok(value),
        Some(NumberReading::Either { point, .. }) if !text.contains(',') => Ok(point),
        Some(NumberReading::Either { .. }) => {
            Err(Error::new(format!("{} {AMBIGUOUS}", quote(text))).hint(HINT))
        }
        None => Err(Error::new(format!("{} is not a number", quote(text)))),
    }
}

/// Like [`parse_number`], but money seldom has three decimals: `100,000` is not in doubt, and
/// `100.000` is.
pub(crate) fn parse_money(text: &str) -> Result<f64> {
    let number = parse_number(text);
    if number.is_ok()
        && text.contains('.')
        && !text.contains(',')
        && parse_number(&text.replace('.', ",")).is_err()
    {
        let cause = format!("{} {AMBIGUOUS}", quote(text));
        return Err(Error::new(cause).hint("leave out thousands marks, or write two decimals"));
    }
    number.or_else(|error| parse_number(&format!("{text}.00")).map_err(|_| error))
}

pub(super) fn read(text: &str) -> Option<NumberReading> {
    read_plain(text).or_else(|| read_any(text))
}

/// Reads digits with at most one point among them, as nearly every cell of prices is, if they are few
/// enough for a float to hold. One division then rounds as `str::parse` does.
#[inline]
pub(super) fn read_plain(text: &str) -> Option<NumberReading> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let bytes = text.as_bytes();
    if bytes.len() > POWERS.len() || !bytes.first()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut point) = (0_i64, None);
    for (place, byte) in bytes.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
            b'.' if point.is_none() => point = Some(place),
            _ => return None,
        }
    }
    let Some(point) = point else { return Some(NumberReading::Plain(digits as f64)) };
    let decimals = bytes.len() - 1 - point;
    let value = digits as f64 / POWERS[decimals];
    Some(match decimals == 3 && point <= 3 && bytes[0] != b'0' {
        true => NumberReading::Either { point: value, comma: digits as f64 },
        false => NumberReading::Marked(DecimalMark::Point, value),
    })
}

fn read_any(text: &str) -> Option<NumberReading> {
    // Only a point before three last digits can be a thousands mark.
    if text.bytes().nth_back(3) != Some(b'.')
        && let Ok(value) = text.parse::<f64>()
    {
        return value.is_finite().then(|| match text.contains('.') {
            true => NumberReading::Marked(DecimalMark::Point, value),
            false => NumberReading::Plain(value),
        });
    }
    let magnitude =
        MAGNITUDES.iter().find_map(|(letter, power)| Some((text.strip_suffix(*letter)?, *power)));
    let (text, power) = magnitude.unwrap_or((text, ""));
    read_scaled(text, power)
}

/// Scaling through the exponent, not by multiplying, gives the float that the plain spelling gives.
fn read_scaled(text: &str, power: &str) -> Option<NumberReading> {
    let (sign, digits) = strip_sign_and_currency(text);
    let (digits, power) = match digits.find(['e', 'E']) {
        Some(at) if power.is_empty() => digits.split_at(at),
        _ => (digits, power),
    };
    let value = |decimal| {
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
        let whole = ungroup(whole)?;
        let is_number = is_digits(fraction) && whole.len() + fraction.len() > 0;
        let plain = is_number.then(|| [sign, &whole, ".", fraction, power].concat())?;
        plain.parse().ok().filter(|value: &f64| value.is_finite())
    };
    match (value('.'), value(',')) {
        (Some(point), Some(comma)) if point == comma => Some(NumberReading::Plain(point)),
        (Some(point), Some(comma)) => Some(NumberReading::Either { point, comma }),
        (Some(value), None) => Some(NumberReading::Marked(DecimalMark::Point, value)),
        (None, Some(value)) => Some(NumberReading::Marked(DecimalMark::Comma, value)),
        (None, None) => None,
    }
}

fn strip_sign_and_currency(text: &str) -> (&'static str, &str) {
    fn strip_currency(text: &str) -> &str {
        let stripped = |sign: &&str| text.strip_prefix(sign).or_else(|| text.strip_suffix(sign));
        CURRENCIES.iter().find_map(stripped).unwrap_or(text).trim()
    }
    let text = strip_currency(text);
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match in_brackets.or_else(|| text.strip_prefix(['-', '−'])) {
        Some(rest) => ("-", strip_currency(rest)),
        None => ("", strip_currency(text.strip_prefix('+').unwrap_or(text))),
    }
}

/// The digits of a whole number whose thousands marks, if it has any, are all in their places.
fn ungroup(whole: &str) -> Option<String> {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return Some(whole.to_owned());
    };
    let groups: Vec<&str> = whole.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let is_indian = mark == ',' && first.len() <= 2 && middle.iter().all(|group| group.len() == 2);
    let is_grouped = matches!(mark, ',' | '.' | ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’' | '_')
        && groups.iter().all(|group| is_digits(group))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (is_indian || middle.iter().all(|group| group.len() == 3))
        && last.len() == 3;
    is_grouped.then(|| groups.concat())
}

pub(super) fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_may_be_money_or_a_percentage() {
        assert_eq!(parse_number("$1,000,000"), Ok(1e6));
        assert_eq!(parse_number("33,3 %"), Ok(0.333));
        assert!(parse_number("1,234").is_err());
    }

    #[test]
    fn the_quick_reading_of_a_number_is_the_full_one() {
        let (mut random, mut read) = (pit_base::Random::new(0, "numbers"), 0);
        for _ in 0..20_000 {
            let length = random.below(17);
            let text: String =
                (0..length).map(|_| char::from(*random.choose(b"00123456789."))).collect();
            if let Some(quick) = read_plain(&text) {
                assert_eq!(Some(quick), read_any(&text), "{text}");
                read += 1;
            }
        }
        assert!(read > 10_000);
    }
}
