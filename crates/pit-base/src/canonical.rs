//! Canonical JSON: keys sorted by code point, no spaces, UTF-8, floats at six decimals.
//!
//! RFC 8785 writes a float's shortest form, in which the last bit of a sum would move a hash.

use std::io;

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{CompactFormatter, Formatter, PrettyFormatter, Serializer};

use crate::Digest;

/// The canonical text of a value. A float that is not finite becomes `null`.
///
/// ```
/// let value = serde_json::json!({"b": [1, 0.5, -1e-9], "a": "é"});
/// assert_eq!(pit_base::canonical::to_string(&value), r#"{"a":"é","b":[1,0.500000,0.000000]}"#);
/// ```
pub fn to_string(value: &impl Serialize) -> String {
    write(&sorted(value), CompactFormatter)
}

/// The canonical text, indented for people to read and ended with a newline.
pub fn to_pretty_string(value: &impl Serialize) -> String {
    write(&sorted(value), PrettyFormatter::new()) + "\n"
}

pub fn digest(value: &impl Serialize) -> Digest {
    digest_of_json(&sorted(value))
}

/// The same, with no copy of a value that may be large.
pub fn digest_of_json(value: &Value) -> Digest {
    Digest::of(write(value, CompactFormatter))
}

/// A value as a reader of its canonical text will see it. Whatever is recorded and must be derived
/// again is acted on in this form.
///
/// Floats are rounded, and what nests too deeply to be read back is dropped.
pub fn as_recorded(value: &Value) -> Value {
    const MAX_DEPTH: usize = 32;
    fn record(value: &Value, depth: usize) -> Value {
        match value {
            _ if depth > MAX_DEPTH => Value::Null,
            Value::Number(number) if number.is_f64() => number.as_f64().map(round).into(),
            Value::Array(items) => items.iter().map(|item| record(item, depth + 1)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| (key.clone(), record(field, depth + 1))).collect()
            }
            _ => value.clone(),
        }
    }
    record(value, 0)
}

/// A number as a reader of its canonical text will see it.
pub fn round(number: f64) -> f64 {
    // Away from a tie, arithmetic gives the same as the text does, and far sooner.
    let (scaled, millionths) = (number * 1e6, (number * 1e6).round());
    if scaled.abs() < 1e12 && (scaled - millionths).abs() < 0.499 {
        return millionths / 1e6 + 0.0;
    }
    six_decimals(number).parse().unwrap_or(number)
}

fn six_decimals(number: f64) -> String {
    let text = format!("{number:.6}");
    if text == "-0.000000" { text[1..].to_owned() } else { text }
}

/// A `Value` keeps its keys sorted.
fn sorted(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("stored types have only string keys")
}

fn write(value: &Value, layout: impl Formatter) -> String {
    let mut bytes = Vec::new();
    value
        .serialize(&mut Serializer::with_formatter(&mut bytes, SixDecimals(layout)))
        .expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

struct SixDecimals<Layout>(Layout);

macro_rules! leave_to_layout {
    ($($method:ident($($argument:ident)?)),*) => {$(
        fn $method<W: ?Sized + io::Write>(&mut self, out: &mut W $(, $argument: bool)?) -> io::Result<()> {
            self.0.$method(out $(, $argument)?)
        }
    )*};
}

impl<Layout: Formatter> Formatter for SixDecimals<Layout> {
    fn write_f64<W: ?Sized + io::Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        out.write_all(six_decimals(value).as_bytes())
    }

    leave_to_layout!(
        begin_array(),
        end_array(),
        begin_array_value(first),
        end_array_value(),
        begin_object(),
        end_object(),
        begin_object_key(first),
        begin_object_value(),
        end_object_value()
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_rounded_exactly_as_its_text_is() {
        let mut random = crate::Random::new(0, "round");
        for _ in 0..50_000 {
            let any = random.normal() * libm::exp10(random.below(20) as f64 - 9.0);
            let near_tie = (random.below(2_000_000) as f64 - 999_999.5) / 1e6;
            for number in [any, near_tie] {
                assert_eq!(
                    round(number).to_bits(),
                    six_decimals(number).parse::<f64>().unwrap().to_bits()
                );
            }
        }
    }
}
