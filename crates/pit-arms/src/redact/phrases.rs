//! Finds a filing's own phrases in its text, however they are spaced and punctuated.
//!
//! Only letters and digits are compared, so `JPMORGAN CHASE` finds `J.P. Morgan Chase`. The phrases
//! differ for each filing, and sorting them costs far less than compiling an automaton would.

use jiff::civil::Date;

use crate::edit::Edit;

/// The most characters that may stand between two letters of a phrase.
const WIDEST_GAP: usize = 24;

/// No real name or address has more letters, and each word of a text may be followed this far.
const MOST_LETTERS: usize = 400;

/// Which spellings of a phrase count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    AnyCase,
    /// Those with a capital in the first word: `Apple` and `eBay`, but not `apple`.
    Capitalised,
    /// Those in capitals with no gap: `CAT`, but not `Cat`.
    Symbol,
    /// Those that are no amount: `320193`, but not `320,193` or `$320193`.
    Digits,
    /// As `Digits`, and only with a dash: `1-5805`, but not `15805`.
    Verbatim,
}

struct Phrase<'a> {
    letters: Vec<u8>,
    rule: Match,
    with: &'a str,
    known_from: Option<Date>,
}

#[derive(Default)]
pub(super) struct Phrases<'a> {
    all: Vec<Phrase<'a>>,
    /// The first day on which the phrases that are added next count.
    pub(super) known_from: Option<Date>,
}

/// Phrases that are ready to be found, in any number of texts.
pub(super) struct Finder<'a> {
    sorted: Vec<Phrase<'a>>,
    /// Most words are ruled out by their first two bytes.
    second_letters: [u128; 256],
}

impl<'a> Phrases<'a> {
    /// Adds a phrase, unless it is so short that it would match by chance, or absurdly long.
    pub(super) fn add(&mut self, phrase: &str, rule: Match, with: &'a str) {
        let letters = letters(phrase);
        let is_long_enough = match rule {
            Match::Digits => letters.len() >= 5 && letters.bytes().any(|digit| digit != b'0'),
            Match::Verbatim => letters.len() >= 4,
            _ => letters.len() >= 2,
        };
        if is_long_enough && letters.len() <= MOST_LETTERS {
            let (letters, known_from) = (letters.into_bytes(), self.known_from);
            self.all.push(Phrase { letters, rule, with, known_from });
        }
    }

    pub(super) fn find(self, text: &str) -> Vec<Edit<&'a str>> {
        self.into_finder().find(text, Date::MAX)
    }

    pub(super) fn into_finder(self) -> Finder<'a> {
        let (mut all, mut sorted, mut second_letters) =
            (self.all, Vec::<Phrase>::new(), [0u128; 256]);
        all.sort_by(|a, b| a.letters.cmp(&b.letters));
        for phrase in all {
            let mut alike = sorted.iter().rev().take_while(|kept| kept.letters == phrase.letters);
            if !alike.any(|kept| kept.rule == phrase.rule && kept.known_from <= phrase.known_from) {
                sorted.push(phrase);
            }
        }
        for Phrase { letters, .. } in &sorted {
            second_letters[usize::from(letters[0])] |= 1 << (letters[1] & 127);
        }
        Finder { sorted, second_letters }
    }
}

impl<'a> Finder<'a> {
    /// The longest phrase at each word of a text of `day`; of equals, the one added first.
    pub(super) fn find(&self, text: &str, day: Date) -> Vec<Edit<&'a str>> {
        let mut edits = Vec::new();
        if self.sorted.is_empty() {
            return edits;
        }
        let bytes = text.as_bytes();
        let mut at = 0;
        while at + 1 < bytes.len() {
            let (first, second) =
                (bytes[at].to_ascii_lowercase(), bytes[at + 1].to_ascii_lowercase());
            let seconds = self.second_letters[usize::from(first)];
            let may_start = if first.is_ascii() {
                seconds != 0 && (!second.is_ascii_alphanumeric() || seconds >> second & 1 == 1)
            } else {
                text.is_char_boundary(at)
            };
            if may_start && let Some(edit) = self.longest_at(text, at, day) {
                at = edit.range.end;
                edits.push(edit);
                continue;
            }
            at += next_start(&bytes[at..]);
        }
        edits
    }

    fn longest_at(&self, text: &str, start: usize, day: Date) -> Option<Edit<&'a str>> {
        let rest = &text[start..];
        let before = &text[..start];
        let starts_a_part =
            before.ends_with(char::is_lowercase) && rest.starts_with(char::is_uppercase);
        let is_inside_a_word = before.ends_with(char::is_alphabetic) && !starts_a_part;
        if is_inside_a_word || !rest.starts_with(is_letter) {
            return None;
        }
        let (mut candidates, mut depth, mut gap) = (&self.sorted[..], 0, 0);
        let mut longest = None;
        for (offset, c) in rest.char_indices() {
            if !is_letter(c) {
                gap += 1;
                if gap > WIDEST_GAP || !is_gap(c) {
                    break;
                }
                continue;
            }
            gap = 0;
            for byte in fold(c).encode_utf8(&mut [0; 4]).bytes() {
                let from =
                    candidates.partition_point(|phrase| phrase.letters.get(depth) < Some(&byte));
                let to =
                    candidates.partition_point(|phrase| phrase.letters.get(depth) <= Some(&byte));
                (candidates, depth) = (&candidates[from..to], depth + 1);
            }
            if candidates.is_empty() {
                break;
            }
            let end = start + offset + c.len_utf8();
            let mut whole = candidates.iter().take_while(|phrase| phrase.letters.len() == depth);
            let (found, after) = (&text[start..end], &text[end..]);
            let counts =
                |it: &&Phrase| it.known_from <= Some(day) && it.rule.accepts(before, found, after);
            if let Some(phrase) = whole.find(counts) {
                longest = Some(Edit { range: start..end, with: phrase.with });
            }
        }
        longest
    }
}

/// How far on a phrase could next start: at the next word, or at a capital after a small letter,
/// since text taken from a PDF runs words together (`NameApple`).
fn next_start(bytes: &[u8]) -> usize {
    let capitals =
        bytes.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9')).count();
    let small =
        bytes[capitals..].iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    let word = capitals + small.count();
    (word + usize::from(bytes.get(word) == Some(&b' '))).max(1)
}

impl Match {
    fn accepts(self, before: &str, found: &str, after: &str) -> bool {
        let ends_a_word = !after.starts_with(is_letter);
        match self {
            Self::AnyCase | Self::Capitalised => {
                // `AppleCare` and `Apple1`, with a footnote's mark, both hold the name.
                let ends_a_part = found.ends_with(char::is_lowercase)
                    && after.starts_with(|next: char| next.is_uppercase() || next.is_ascii_digit());
                let mut words = found.split(|c| !is_letter(c));
                let has_capital = words
                    .find(|word| word.contains(char::is_alphabetic))
                    .is_some_and(|word| word.contains(char::is_uppercase));
                // `[address] Stock Exchange` would hide nothing, and tell the reader the address.
                let names_an_exchange =
                    after.get(..11).is_some_and(|next| next.eq_ignore_ascii_case(" stock exch"));
                (ends_a_word || ends_a_part)
                    && (has_capital || self == Self::AnyCase)
                    && !names_an_exchange
            }
            Self::Symbol => {
                ends_a_word && !found.contains(|c: char| c.is_lowercase() || c.is_whitespace())
            }
            Self::Digits | Self::Verbatim => {
                let is_amount = found.contains([',', '.'])
                    || matches!(before.as_bytes(), [.., b'$'] | [.., b'0'..=b'9', b'.' | b','])
                    || matches!(after.as_bytes(), [b'.' | b',', b'0'..=b'9', ..]);
                // Short numbers side by side in a table could spell a postal code.
                let is_scattered = found.len() < 10 && found.contains(char::is_whitespace);
                ends_a_word
                    && !is_amount
                    && !is_scattered
                    && (self == Self::Digits || found.contains(|c| !is_letter(c)))
            }
        }
    }
}

/// A phrase as it is compared: letters and digits alone, in lower case, without accents.
pub(super) fn letters(phrase: &str) -> String {
    phrase.chars().filter(|c| is_letter(*c)).map(fold).collect()
}

pub(super) fn is_letter(c: char) -> bool {
    c.is_ascii_digit() || c.is_alphabetic()
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ".,-‑–&+'’/():!®™\u{ad}\u{200b}".contains(c)
}

/// EDGAR's names are ASCII, and a company's own text spells `Estée` as it likes.
fn fold(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    match c.to_lowercase().next().unwrap_or(c) {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' | 'ē' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' | 'ø' | 'ō' => 'o',
        'ù'..='ü' => 'u',
        other => other,
    }
}
