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

        let mut subjects = Phrases::default();
        for ((symbol, issuer), pseudonym) in story.symbols.iter().zip(issuers).zip(&symbols) {
            subjects.add(symbol, Match::Symbol, pseudonym);
            let so_far = issuer.iter().flat_map(|it| &it.spells).filter(|it| it.start <= Some(day));
            so_far
                .flat_map(|it| &it.company)
                .for_each(|name| add_forms(&mut subjects, name, pseudonym));
        }
        let subjects = subjects.into_finder();
        let mask = |text: &str| {
            // Its own subjects come first, and so take a word that they share with another company.
            let mut edits = subjects.find(text, day);
            for (symbol, pseudonym) in
                story.symbols.iter().zip(&symbols).filter(|it| it.0.len() == 1)
            {
                edits.extend(one_letter_ticker(text, symbol, pseudonym));
            }
            edits.extend(self.everyone.find(text, day));
            finish(text, edits, Phrases::default())
        };
        let (title, source, text) =
            (mask(&story.title), story.source.as_deref().map(mask), mask(text));
        (Story { title, symbols: symbols.clone(), source, story_id: None }, text)
    }
}

/// A letter is a ticker in `(V)`, `$V` and `NYSE:V`.
fn one_letter_ticker<'a>(text: &str, symbol: &str, pseudonym: &'a str) -> Vec<Edit<&'a str>> {
    let found = text.match_indices(symbol).map(|(at, _)| at..at + 1).filter(|range| {
        text[..range.start].ends_with(['(', '$', ':'])
            && !text[range.end..].starts_with(char::is_alphanumeric)
    });
    found.map(|range| Edit { range, with: pseudonym }).collect()
}
