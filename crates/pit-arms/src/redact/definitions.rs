//! What follows a masked name: its legal form, and the short names that a bracket defines.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::phrases::{Match, Phrases, is_letter, letters};
use super::placeholders::{OTHER_PARTY, is_pseudonym};
use super::vocabulary::is_common;
use crate::edit::{Edit, head, pattern, tail};

/// In bytes. Without a limit, each name in `Co Co Co …` would be followed to the end of the run.
const LONGEST_FORM: usize = 200;

static LEGAL_FORM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?: (?:\s?,\s{0,2}|\s{1,2}) (?:(?:&|and)\s)?
            (?: (?:Inc|INC|Corp|CORP|Co|CO|Ltd|LTD|L\.L\.C|L\.P|N\.V|S\.A|N\.A)\b\.?
              | (?:Incorporated|INCORPORATED|Corporation|CORPORATION|Company|COMPANY|Limited|LIMITED
                  |LLC|LP|plc|PLC)\b ) )+ | ^\.",
    )
});

/// The bracket in `Acme Inc., a Delaware corporation (“Acme” or the “Company”)`.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:,\san?\s[A-Za-z\x20]{1,50})? ,?\s{0,2} (?:\([A-Za-z\x20]+:[^()]{1,20}\)\s?)? \( [^()]{1,200} \)",
    )
});

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["“] [^"“”]{2,40} ["”]"#));

/// The words before a name that is there only to describe another party.
static RELATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u:subsidiary|subsidiaries|affiliates?|division|partner|owned|controlled|managed)
          \s+ (?i-u:of|by) \s+ (?:(?i-u:the)\s+)? $",
    )
});

/// Extends each masked name over its `Inc.` or the like, and learns the short names that follow.
/// `edits` are in the order of the text. `has_form` tells whether a pseudonym's owner has a legal
/// form: with another, as `Acme LLC` beside `Acme Inc.`, the name is another party's.
pub(super) fn learn<'a>(
    text: &str,
    edits: &mut [Edit<&'a str>],
    has_form: impl Fn(&str, &str) -> bool,
    phrases: &mut Phrases<'a>,
) {
    for place in 0..edits.len() {
        let Edit { range, with: pseudonym } = &edits[place];
        let (Range { start, end }, pseudonym) = (range.clone(), *pseudonym);
        if !is_pseudonym(pseudonym) {
            continue;
        }
        let form = legal_form(&text[start..end], &text[end..]);
        let is_own_form = form.len() < 2 || has_form(pseudonym, &last_word(form));
        let name = &text[start..end + form.len()];
        let end = end + form.len();
        if is_own_form {
            edits[place].range.end = end;
        }
        let Some(bracket) = DEFINITION.find(&text[end..]).map(|it| it.as_str()) else { continue };
        let describes_another = RELATION.is_match(tail(&text[..start], 48));
        for term in QUOTED.find_iter(bracket) {
            let before = &bracket[..term.start()];
            let is_masked = |word: &str| {
                let at = end + term.start() + term.as_str().find(word).unwrap_or(0);
                let mut later = edits[place..].iter().take_while(|edit| edit.range.start <= at);
                later.any(|edit| edit.range.contains(&at))
            };
            let mut words = term.as_str().split(|c| !is_letter(c) && c != '&');
            let tells = words.any(|word| is_telling(word) && !is_masked(word));
            if !tells && !is_opening_of(name, term.as_str(), before) {
                continue;
            }
            let is_group = ["together", "collectively"].iter().any(|word| before.contains(word))
                && !before.contains("subsidiaries");
            let is_another = !is_own_form
                || ((describes_another || is_group) && !abbreviates(term.as_str(), name));
            let is_word = term.as_str().contains(|c: char| c.is_lowercase() || c == ' ');
            let rule = if is_word { Match::Capitalised } else { Match::Symbol };
            phrases.add(term.as_str(), rule, if is_another { OTHER_PARTY } else { pseudonym });
        }
    }
}

fn legal_form<'a>(name: &str, after: &'a str) -> &'a str {
    let form = LEGAL_FORM.find(head(after, LONGEST_FORM)).map_or("", |form| form.as_str());
    // A lone full stop belongs to the name only if the name ended in `Inc` or the like.
    let ends_sentence =
        form == "." && !["inc", "corp", "co", "ltd", "lp"].contains(&&*last_word(name));
    if ends_sentence { "" } else { form }
}

fn last_word(text: &str) -> String {
    letters(text.rsplit(|c: char| c.is_whitespace() || c == ',').next().unwrap_or_default())
}

fn is_telling(word: &str) -> bool {
    word.len() > 1 && !is_common(&letters(word)) && word.contains(char::is_uppercase)
}

/// Whether common words stand for the name, as `“National Western”` does and `the “Bank”` does not.
fn is_opening_of(name: &str, term: &str, before: &str) -> bool {
    let (name, opening) = (letters(name), letters(term));
    let is_role = before.trim_end().ends_with("the") && !term.contains(' ');
    opening.len() > 2 && name.starts_with(&opening) && !is_role
}

/// Whether the term's letters occur in the name in order, from its first, as initials do.
fn abbreviates(term: &str, name: &str) -> bool {
    let (term, name) = (letters(term), letters(name));
    let mut rest = name.chars();
    term.chars().next() == name.chars().next() && term.chars().all(|c| rest.any(|own| own == c))
}
