//! The ways in which a text may write a party's name.

use std::collections::BTreeSet;

use super::phrases::{Match, Phrases, is_letter, letters};
use super::spellings;
use super::vocabulary::{is_common, is_legal_form};

/// Words that end a name without being part of what people call the company.
const TRAILERS: [&str; 8] =
    ["and", "com", "companies", "group", "holding", "holdings", "international", "new"];

/// No real name is longer, and the number of forms grows with the square of the length.
const MOST_WORDS: usize = 24;

/// Adds a name as [`add_whole_forms`] does, by each distinctive word, and by its initials.
pub(super) fn add_forms<'a>(phrases: &mut Phrases<'a>, name: &str, pseudonym: &'a str) {
    add_whole_forms(phrases, name, pseudonym);
    let (words, rule) = words_and_rule(name);
    for own in words.iter().filter(|word| is_distinctive(word)) {
        phrases.add(own, rule, pseudonym);
    }
    // `GE` in `GE Vernova` and `3M` are so short that they count only in capitals.
    if let Some(first) = words.first().filter(|first| first.len() == 2 && !is_common(first)) {
        phrases.add(first, Match::Symbol, pseudonym);
    }
    let proper = words[..length_without(&words, is_form)].iter();
    let initials = proper.filter(|word| !matches!(word.as_str(), "and" | "of" | "the"));
    let initials: String = initials.filter_map(|word| word.chars().next()).collect();
    if initials.len() >= 3 && !is_common(&initials) {
        phrases.add(&initials, Match::Symbol, pseudonym);
    }
}

/// Adds a name in full, without its legal form, and by its first words.
pub(super) fn add_whole_forms<'a>(phrases: &mut Phrases<'a>, name: &str, pseudonym: &'a str) {
    let (words, rule) = words_and_rule(name);
    let mut add = |words: &[String], rule| {
        spellings::of(words).iter().for_each(|spelling| phrases.add(spelling, rule, pseudonym));
    };

    let proper = length_without(&words, is_form);
    let core = length_without(&words, |word| is_form(word) || TRAILERS.contains(&word));
    add(&words, if proper < words.len() { Match::AnyCase } else { rule });
    for length in 1..=words.len() {
        let first = &words[..length];
        let stands_alone = length == proper
            || length == core && (length > 1 || !is_common(&first[0]))
            || length > 2 && is_legal_form(&first[length - 1]);
        let ends_well = !matches!(&*first[length - 1], "and" | "of" | "the" | "for");
        // `UTD STATES` looks distinctive only until it is written out.
        let tells = |word: &String| is_distinctive(word) && !spellings::has_others(word);
        if stands_alone || ends_well && first.iter().any(tells) {
            add(first, rule);
        }
    }
}

fn words_and_rule(name: &str) -> (Vec<String>, Match) {
    let name = without_state(name);
    // `lululemon athletica` is never capitalised.
    let is_lower_case = !name.contains(char::is_uppercase);
    (words_of(name), if is_lower_case { Match::AnyCase } else { Match::Capitalised })
}

/// How many words are left without the last ones that are `dropped`, unless all are.
fn length_without(words: &[String], is_dropped: impl Fn(&str) -> bool) -> usize {
    words.iter().rposition(|word| !is_dropped(word)).map_or(words.len(), |last| last + 1)
}

fn is_form(word: &str) -> bool {
    is_legal_form(word) || word.len() == 1 || matches!(word, "and" | "the")
}

/// The legal forms in a party's names.
#[derive(Default)]
pub(super) struct LegalForms(BTreeSet<String>);

impl LegalForms {
    pub(super) fn add(&mut self, name: &str) {
        let words = words_of(without_state(&name.replace(" L P", " LP")));
        self.0.extend(words.into_iter().filter(|word| is_legal_form(word)));
    }

    /// Whether the party may have this form, as it may any if its names give none.
    pub(super) fn allow(&self, form: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|own| spellings::are_alike(own, form))
    }
}

fn words_of(name: &str) -> Vec<String> {
    let words = name.split([' ', ',', '-', '/']).map(word).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.take(MOST_WORDS).collect();
    if words.len() > 1 && words[0] == "the" {
        words.remove(0);
    }
    words
}

fn word(written: &str) -> String {
    if written == "&" { "and".to_owned() } else { letters(written) }
}

/// Whether a word identifies its owner, as `Nordstrom` does and `Capital` does not.
pub(super) fn is_distinctive(word: &str) -> bool {
    word.len() >= 3 && word.contains(char::is_alphabetic) && !is_common(word)
}

/// Drops EDGAR's marks of a state or a successor: `NVIDIA CORP/DE`, `CHASE CORP /NEW/`.
fn without_state(name: &str) -> &str {
    let is_mark = |(_, mark): &(&str, &str)| mark.chars().filter(|c| is_letter(*c)).count() <= 3;
    let mut name = name;
    while let Some((rest, _)) =
        name.rsplit_once(['/', '\\']).filter(is_mark).filter(|(rest, _)| rest.len() > 2)
    {
        name = rest;
    }
    name
}
