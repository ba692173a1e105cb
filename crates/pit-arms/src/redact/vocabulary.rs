//! Words that point to no company or person in particular.

use std::collections::BTreeSet;
use std::sync::LazyLock;

const LEGAL_FORMS: [&str; 18] = [
    "ab",
    "ag",
    "co",
    "company",
    "corp",
    "corporation",
    "inc",
    "incorporated",
    "limited",
    "llc",
    "llp",
    "lp",
    "ltd",
    "na",
    "nv",
    "plc",
    "sa",
    "se",
];

pub(super) fn is_legal_form(word: &str) -> bool {
    LEGAL_FORMS.contains(&word)
}

/// Whether a word, in lower case, is ordinary in filings or in company names.
pub(super) fn is_common(word: &str) -> bool {
    static WORDS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        include_str!("common_words.txt").split_whitespace().chain(LEGAL_FORMS).collect()
    });
    WORDS.contains(word) || word.strip_suffix('s').is_some_and(|singular| WORDS.contains(singular))
}
