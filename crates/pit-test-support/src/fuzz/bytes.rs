//! Mutations that know nothing of a format.

use pit_base::Random;

/// Bytes that trouble most parsers.
const AWKWARD: [&str; 16] = [
    "\n",
    "\r",
    "\t",
    " ",
    "\0",
    "\"",
    "\\",
    "-",
    ":",
    ",",
    "0",
    "9",
    "é",
    "€",
    "\u{feff}",
    "99999999999999999999",
];

/// `sample` with a few stretches cut, doubled or replaced, often by one of the format's `pieces`.
pub fn mutate(random: &mut Random, sample: impl AsRef<[u8]>, pieces: &[&str]) -> Vec<u8> {
    let mut bytes = sample.as_ref().to_vec();
    for _ in 0..=random.below(4) {
        let start = random.below(bytes.len() + 1);
        let end = bytes.len().min(start + *random.choose(&[0, 0, 0, 1, 1, 2, 10, 40]));
        let replacement = match random.below(20) {
            0 => return bytes[..start].to_vec(),
            1..=3 => Vec::new(),
            4..=6 => vec![random.below(256) as u8],
            7..=9 => bytes[start..end].repeat(2),
            10..=13 => random.choose(&AWKWARD).as_bytes().to_vec(),
            _ => random.choose(pieces).as_bytes().to_vec(),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}
