//! Takes every company of a ticker map out of a story, whomever the story is about.

use jiff::civil::Date;
use pit_release::{Issuer, Salt, Story, TickerMap};

use super::finish::finish;
use super::names::{add_forms, add_whole_forms};
use super::phrases::{Finder, Match, Phrases, letters};
use super::vocabulary::is_common;
use crate::edit::Edit;

pub(crate) struct StoryMask<'a> {
    salt: &'a Salt,
    tickers: &'a TickerMap,
    everyone: Finder<'a>,
}

impl<'a> StoryMask<'a> {
    /// `pseudonyms` are those of the map's issuers, in its order.
    pub(crate) fn new(salt: &'a Salt, tickers: &'a TickerMap, pseudonyms: &'a [String]) -> Self {
        let mut everyone = Phrases::default();
        for (issuer, pseudonym) in tickers.issuers().iter().zip(pseudonyms) {
            for spell in &issuer.spells {
                everyone.known_from = spell.start;
                // With thousands of companies, single words of their names would mask most headlines.
                spell
                    .company
                    .iter()
                    .for_each(|name| add_whole_forms(&mut everyone, name, pseudonym));
                if !is_common(&letters(&spell.symbol)) {
                    everyone.add(&spell.symbol, Match::Symbol, pseudonym);
                }
            }
        }
        Self { salt, tickers, everyone: everyone.into_finder() }
    }

    /// A story of `day` and its text, masked with the names that were known by then.
    pub(crate) fn apply(&self, story: &Story, text: &str, day: Date) -> (Story, String) {
        let issuers: Vec<Option<&Issuer>> =
            story.symbols.iter().map(|it| Some(self.tickers.find(it, day)?.0)).collect();
        let pseudonym = |(symbol, issuer): (&String, &Option<&Issuer>)| match issuer {
            Some(issuer) => issuer.pseudonym(self.salt),
            None => self.salt.pseudonym_of_symbol(None, symbol),
        };
        let symbols: Vec<String> = story.symbols.iter().zip(&issuers).map(pseudonym).collect();

        let (mut subjects, mut marks) = (Phrases::default(), Vec::new());
        for ((symbol, issuer), pseudonym) in story.symbols.iter().zip(issuers).zip(&symbols) {
            subjects.add(symbol, Match::Symbol, pseudonym);
            marks.extend((symbol.len() == 1).then(|| (symbol.clone(), pseudonym.as_str())));
            let so_far = issuer.iter().flat_map(|it| &it.spells).filter(|it| it.start <= Some(day));
            for name in so_far.flat_map(|it| &it.company) {
                add_forms(&mut subjects, name, pseudonym);
                marks.extend(joined_initials(name).map(|it| (it, pseudonym.as_str())));
            }
        }
        let subjects = subjects.into_finder();
        let mask = |text: &str| {
            // Its own subjects come first, and so take a word that they share with another company.
            let mut edits = subjects.find(text, day);
            edits.extend(
                marks.iter().flat_map(|(mark, pseudonym)| find_mark(text, mark, pseudonym)),
            );
            edits.extend(self.everyone.find(text, day));
            finish(text, edits, Phrases::default())
        };
        let (title, source, text) =
            (mask(&story.title), story.source.as_deref().map(mask), mask(text));
        (Story { title, symbols: symbols.clone(), source, story_id: None }, text)
    }
}

/// `J&J` for `Johnson & Johnson`.
fn joined_initials(name: &str) -> Option<String> {
    let (first, second) = name.split_once(" & ")?;
    Some(format!("{}&{}", first.chars().next()?, second.chars().next()?))
}

/// Finds what is too short to be a phrase, where it stands alone. `A` and `I` are words, and count
/// only as in `(A)`, `$A` and `NYSE:A`.
fn find_mark<'a>(text: &str, mark: &str, pseudonym: &'a str) -> Vec<Edit<&'a str>> {
    let joins = |c: char| c.is_alphanumeric() || matches!(c, '&' | '-');
    let found = text.match_indices(mark).map(|(at, _)| at..at + mark.len()).filter(|range| {
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let is_free = !matches!(mark, "A" | "I") && !before.ends_with(|c| joins(c) || c == '.');
        (is_free || before.ends_with(['(', '$', ':'])) && !after.starts_with(joins)
    });
    found.map(|range| Edit { range, with: pseudonym }).collect()
}
