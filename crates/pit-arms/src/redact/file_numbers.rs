//! SEC's file numbers without their leading zeros, which only a caption tells from a range.

use std::sync::LazyLock;

use regex::Regex;

use super::placeholders::NUMBER;
use crate::edit::{Edit, pattern};

/// A cover page prints its captions below the numbers, or above a table of several registrants.
const BYTES_BEFORE: usize = 400;
const BYTES_AFTER: usize = 1200;

static CAPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?: (?:File|file|Registration)\s+(?:Numbers?|numbers?|[Nn]os?)\b
            | (?:FILE|REGISTRATION)\s+(?:NUMBERS?|NOS?)\b
            | \((?:Commission|COMMISSION) | Commission\s[Ff]ile\s{2} )
          (?: (?:[.:|\#]|\s){1,40} (?<captioned>\d{1,3}[-‑–]\d{1,6}(?:-\d\d)?)\b )?",
    )
});

static NEARBY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:[012]|33|0[01])[-‑–](?<serial>\d{3,6})(?:-\d\d)?\b"));

pub(super) fn find<'a>(text: &str) -> Vec<Edit<&'a str>> {
    let mut edits = Vec::new();
    let mut searched = 0;
    for caption in CAPTION.captures_iter(text) {
        let captioned = caption.name("captioned").map(|number| number.range());
        edits.extend(captioned.map(|range| Edit { range, with: NUMBER }));
        let at = caption.get_match().start();
        let start = text.floor_char_boundary(at.saturating_sub(BYTES_BEFORE)).max(searched);
        let end = text.floor_char_boundary(at + BYTES_AFTER).max(start);
        // Ending at a space keeps a number whole.
        searched = text[end..].find(char::is_whitespace).map_or(text.len(), |space| end + space);
        for number in NEARBY.captures_iter(&text[start..searched]) {
            let found = number.get_match().range();
            let range = start + found.start..start + found.end;
            let (before, after) = (&text[..range.start], &text[range.end..]);
            let is_part_of_more = before
                .ends_with(|c: char| c.is_alphanumeric() || "$-./".contains(c))
                || matches!(after.as_bytes(), [b'-' | b'%', ..] | [b'.' | b',', b'0'..=b'9', ..]);
            let is_round = number["serial"].ends_with("00") && number["serial"].len() < 5;
            if !is_part_of_more && !is_round {
                edits.push(Edit { range, with: NUMBER });
            }
        }
    }
    edits
}
