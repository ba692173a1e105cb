//! The ways in which a text may write a person's name.

use std::sync::LazyLock;

use regex::Regex;

use super::names::is_distinctive;
use super::phrases::{Match, Phrases, letters};
use super::placeholders::{PERSON, is_pseudonym};
use super::vocabulary::is_common;
use crate::edit::{Edit, pattern, tail};

/// Adds a person's whole name and surname. If the context does not make the words `surely` a name,
/// they must be at least two uncommon ones.
pub(super) fn add(phrases: &mut Phrases<'_>, written: &str, surely: bool) {
    let words: Vec<&str> =
        written.split(' ').map(|word| word.trim_end_matches("’s").trim_end_matches("'s")).collect();
    let is_ordinary = |word: &&str| letters(word).len() > 1 && is_common(&letters(word));
    let name = if surely {
        // A title may follow on the same line: `/s/ Jo Lee Chief Executive Officer`.
        &words[..words.iter().skip(1).position(is_ordinary).map_or(words.len(), |extra| extra + 1)]
    } else {
        &words[words.iter().rposition(is_ordinary).map_or(0, |last| last + 1)..]
    };
    if name.iter().filter(|word| surely || word.len() > 2).count() > 1 {
        phrases.add(&name.concat(), Match::Capitalised, PERSON);
    } else if surely {
        // A surname such as `Price` is an ordinary word, so it goes with the word before it.
        let whole = if words.len() > 1 { words[..2].concat() } else { String::new() };
        phrases.add(&whole, Match::Capitalised, PERSON);
    } else {
        return;
    }
    if let Some(surname) = name.last().filter(|surname| is_distinctive(&letters(surname))) {
        phrases.add(surname, Match::Capitalised, PERSON);
    }
}

/// Adds everyone in a signature such as `/s/ Jo Lee, attorney-in-fact for Al Bode`.
pub(super) fn add_signers(phrases: &mut Phrases<'_>, signature: &str) {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[A-Z][A-Za-zÀ-ÿ'’-]*\.? (?:\x20[A-Z][A-Za-zÀ-ÿ'’-]*\.?){1,3}"));
    NAME.find_iter(signature).for_each(|name| add(phrases, name.as_str(), true));
}

/// Extends each masked surname back over a given name and initials: `Timothy D. Cook`, `Tim Cook`.
pub(super) fn take_in_given_names(text: &str, edits: &mut [Edit<&str>]) {
    static GIVEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:([A-Z][A-Za-z]+)\x20)?((?:[A-Z]\.\s?)*)$"));
    for edit in edits.iter_mut().filter(|edit| edit.with == PERSON) {
        let Some(given) = GIVEN.captures(tail(&text[..edit.range.start], 32)) else { continue };
        let is_a_name = given.get(1).is_some_and(|word| !is_common(&letters(word.as_str())));
        edit.range.start -= given[if is_a_name { 0 } else { 2 }].len();
    }
}

/// `Mr. Nordstrom` is a person, and not the company of that name.
pub(super) fn part_from_namesakes(text: &str, edits: &mut [Edit<&str>]) {
    for edit in edits.iter_mut().filter(|edit| is_pseudonym(edit.with)) {
        let before = text[..edit.range.start].trim_end();
        if ["Mr.", "Mrs.", "Ms."].iter().any(|title| before.ends_with(title))
            && !text[edit.range.clone()].contains(char::is_whitespace)
        {
            edit.with = PERSON;
        }
    }
}
