//! The passage that a search shows of each hit.

use super::words::{term, words};

const BYTES_BEFORE: usize = 80;
const BYTES_AFTER: usize = 200;

/// The words around the first use of the earliest of `terms` that `text` holds, or else its start.
pub(crate) fn snippet(terms: &[String], text: &str) -> String {
    let (mut best_term, mut found_at) = (terms.len(), 0);
    let mut buffer = String::new();
    for (start, word) in words(text) {
        let word = term(word, &mut buffer);
        if let Some(place) = terms[..best_term].iter().position(|term| term == word) {
            (best_term, found_at) = (place, start);
        }
        if best_term == 0 {
            break;
        }
    }

    let start = text.floor_char_boundary(found_at.saturating_sub(BYTES_BEFORE));
    let end = text.floor_char_boundary(found_at + BYTES_AFTER);
    let mut pieces: Vec<&str> = text[start..end].split_whitespace().collect();
    // The window may have cut a word at either end.
    if let ([first, _, _, ..], true) = (&mut pieces[..], start > 0) {
        *first = "…";
    }
    if let ([.., _, _, last], true) = (&mut pieces[..], end < text.len()) {
        *last = "…";
    }
    pieces.join(" ")
}
