//! Mutations that keep a file well formed, and so reach what lies behind its parser.

use pit_base::{Random, canonical};
use serde_json::{Value, json};

use super::mutate;

const PIECES: [&str; 12] =
    ["{", "}", "[", "]", "null", "e308", "e-320", "\\ud800", ";", ".", "T00:00:00Z", "\n\n"];
const CELLS: &str = "||0|-0|-1|1|2|0.5|1e-9|1e-300|1e9|1e15|1e300|-1e300|NaN|N/A|50%|1:1000000|0:1|é|\
    <b>|=1|A.B|1800-01-01|1970-01-01|2199-12-31|9999-12-31|2024-02-29|2024-03-09|2024-03-10T02:30:00";

/// A file with a few faults. Its `name` says whether it is a table, JSON, JSON Lines or binary.
pub fn damage(random: &mut Random, name: &str, bytes: &[u8]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(bytes) else { return flip_bytes(random, bytes) };
    let spoil_text = |random: &mut Random, text: &str| {
        let mut value: Value = text.parse().expect("the sample is JSON");
        spoil(random, &mut value);
        value.to_string()
    };
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        _ if text.is_empty() || random.below(5) == 0 => mutate(random, bytes, &PIECES),
        Some("json") => spoil_text(random, text).into(),
        Some("jsonl") => change_lines(random, text, |random, line| {
            canonical::to_string(&spoil_text(random, line).parse::<Value>().expect("it is JSON"))
        }),
        Some("csv") => {
            let own: Vec<&str> = text.split([',', '\n']).collect();
            let others: Vec<&str> = CELLS.split('|').collect();
            change_lines(random, text, |random, line| {
                let mut cells: Vec<&str> = line.split(',').collect();
                let (place, source) = (random.below(cells.len()), *random.choose(&[&own, &others]));
                cells[place] = random.choose::<&str>(source);
                cells.join(",")
            })
        }
        _ => mutate(random, bytes, &PIECES),
    }
}

/// The length stays, since a binary format is full of offsets.
fn flip_bytes(random: &mut Random, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(2) {
        let place = random.below(bytes.len());
        let flipped = bytes[place] ^ 1 << random.below(8);
        bytes[place] = *random.choose(&[flipped, flipped, flipped, 0, 0x7f, 0xff]);
    }
    bytes
}

fn change_lines(
    random: &mut Random,
    text: &str,
    change: impl Fn(&mut Random, &str) -> String,
) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..=*random.choose(&[0, 0, 1, 3]) {
        let (place, other) = (random.below(lines.len()), random.below(lines.len()));
        match random.below(10) {
            0 if lines.len() > 1 => drop(lines.remove(place)),
            1 => lines.swap(place, other),
            2 => lines.insert(other, lines[place].clone()),
            3 => lines.insert(other, change(random, &lines[place])),
            _ => lines[place] = change(random, &lines[place]),
        }
    }
    (lines.join("\n") + "\n").into()
}

/// Changes one part of `value`, at any depth: drops it, repeats it, or makes it something extreme.
pub fn spoil(random: &mut Random, value: &mut Value) {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
    let Some(count @ 1..) = count.filter(|_| random.below(16) > 0) else {
        return *value = extreme(random, value);
    };
    let (place, action) = (random.below(count), random.below(16));
    match value {
        Value::Array(items) if action == 0 => drop(items.remove(place)),
        Value::Array(items) if action == 1 => items.push(items[place].clone()),
        Value::Object(keys) if action == 0 => {
            let key = keys.keys().nth(place).cloned().unwrap_or_default();
            keys.remove(&key);
        }
        _ => {
            // A large part is chosen more often, so that its own parts get their share.
            let mut parts = parts_of(value);
            let sizes: Vec<usize> = parts.iter().map(|it| it.to_string().len().isqrt()).collect();
            let mut left = random.below(sizes.iter().sum());
            let is_chosen =
                |size: &usize| left.checked_sub(*size).map(|rest| left = rest).is_none();
            spoil(random, parts.swap_remove(sizes.iter().position(is_chosen).unwrap_or(place)));
        }
    }
}

fn parts_of(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(keys) => keys.values_mut().collect(),
        _ => Vec::new(),
    }
}

/// Most often it is of the type that was there, since any other is refused at once.
fn extreme(random: &mut Random, old: &Value) -> Value {
    let choices = match old {
        _ if random.below(4) == 0 => json!([null, true, 0, 1.5, "", "pit", [], {}, ["main"], [[]]]),
        Value::Bool(flag) => json!([!flag]),
        Value::Number(number) if number.is_f64() => {
            json!([0.0, -1.0, 1.0, 1e-7, 0.5, -0.5, 10.0, 1e15, 1e300, -1e300, f64::MAX])
        }
        Value::Number(_) => json!([0, -1, 1, 2, 3, 1000, 65_535, u32::MAX, i64::MAX, u64::MAX]),
        Value::String(text) if text.starts_with("20") => {
            let days = ["9999-12-31", "0001-01-01", "-009999-01-02", "1970-01-01", "2024-03-09"];
            json!(days.map(|day| format!("{day}{}", text.get(10..).unwrap_or_default())))
        }
        Value::String(text) => json!([
            String::from_utf8_lossy(&mutate(random, text, &PIECES)),
            String::from_utf8_lossy(&mutate(random, text, &PIECES)),
            text.to_uppercase(),
            "",
            "é".repeat(300),
            "../<script>\u{202e}",
        ]),
        _ => json!([null, 0, 0.5, 1e300, "", "2024-03-06", [], {}, [null], [0.5, 0.5]]),
    };
    random.choose(pit_base::items(&choices)).clone()
}
