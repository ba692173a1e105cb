//! Replacements in a text.

use std::cmp::Reverse;
use std::ops::Range;

use regex::{Match, Regex};

/// Puts `with` in place of some bytes.
pub(crate) struct Edit<With> {
    pub(crate) range: Range<usize>,
    pub(crate) with: With,
}

/// Makes the edits. Those that overlap become one, with the words of the first and longest.
pub(crate) fn apply<With: AsRef<str>>(text: &str, mut edits: Vec<Edit<With>>) -> String {
    edits.sort_by_key(|edit| (edit.range.start, Reverse(edit.range.end)));
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for Edit { range, with } in edits {
        if range.start >= done {
            edited.push_str(&text[done..range.start]);
            edited.push_str(with.as_ref());
        }
        done = done.max(range.end);
    }
    edited + &text[done..]
}

/// Compiles one of this crate's patterns, which are written with free spacing.
///
/// `\b`, `\d` and `\s` are narrowed, since their Unicode forms keep `regex` off its fast engine.
pub(crate) fn pattern(source: &str) -> Regex {
    let source = source
        .replace(r"\b", r"(?-u:\b)")
        .replace(r"\d", "[0-9]")
        .replace(r"\s", r"[\x20\t\r\n\xA0\u2009\u202F]");
    Regex::new(&format!("(?x){source}")).expect("the pattern is valid")
}

/// As `Regex::find_iter`, but in linear time. The library may read to the end of a long run of
/// letters and digits to settle each short match within it, so it is shown a window at a time.
pub(crate) fn find_all<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = Match<'a>> {
    const WINDOW_BYTES: usize = 4096;
    /// What lies this near the end of a window may go on past it.
    const MARGIN_BYTES: usize = 512;
    let mut from = 0;
    std::iter::from_fn(move || {
        let mut width = WINDOW_BYTES;
        loop {
            let end = text.floor_char_boundary(from + width);
            let settled =
                if end == text.len() { end } else { text.floor_char_boundary(end - MARGIN_BYTES) };
            match pattern.find_at(&text[..end], from) {
                Some(found) if found.end() <= settled => {
                    from = found.end();
                    return Some(found);
                }
                Some(_) => width *= 2,
                None if end == text.len() => return None,
                None => from = settled,
            }
        }
    })
}

/// The start of `text`, at most `bytes` long.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The end of `text`, at most `bytes` long.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_find_what_one_search_does() {
        let (regex, random) = (pattern(r"\b\d+(?:-\d+)*\b"), &mut pit_base::Random::new(1, "edit"));
        let (long_match, long_gap) = ("7".repeat(9000), " ".repeat(5000));
        let piece = |_| match random.below(2000) {
            0 => &*long_match,
            1 => &*long_gap,
            _ => *random.choose(&["1", "23", "-", " ", "é", "a"]),
        };
        let text: String = (0..50_000).map(piece).collect();
        let expected = regex.find_iter(&text).map(|it| it.range());
        assert!(find_all(&regex, &text).map(|it| it.range()).eq(expected));
    }
}
