//! Finds the short names, tickers and people that a text itself introduces.

use std::sync::LazyLock;

use regex::Regex;

use super::names::is_distinctive;
use super::phrases::{Match, Phrases, is_letter, letters};
use super::placeholders::{ADDRESS, NUMBER, PERSON, PHONE, TICKER, WEB};
use super::vocabulary::is_common;
use crate::edit::{Edit, pattern, tail};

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

/// Extends each masked name over its `Inc.` or the like, and learns the short names that follow.
pub(super) fn short_names<'a>(text: &str, edits: &mut [Edit<&'a str>], phrases: &mut Phrases<'a>) {
    let is_name =
        |edit: &&mut Edit<&str>| ![ADDRESS, NUMBER, PHONE, TICKER, WEB].contains(&edit.with);
    for edit in edits.iter_mut().filter(is_name) {
        let name = &text[edit.range.clone()];
        let form = LEGAL_FORM.find(&text[edit.range.end..]).map_or("", |form| form.as_str());
        // A lone full stop belongs to the name only if the name ended in `Inc` or the like.
        let last_word = name.rsplit([' ', ',']).next().unwrap_or_default();
        if form != "." || ["inc", "corp", "co", "ltd", "lp"].contains(&&*letters(last_word)) {
            edit.range.end += form.len();
        }
        let Some(definition) = DEFINITION.find(&text[edit.range.end..]) else { continue };
        for term in QUOTED.find_iter(definition.as_str()).map(|term| term.as_str()) {
            let is_telling = |word: &str| {
                word.len() > 1 && !is_common(&letters(word)) && word.contains(char::is_uppercase)
            };
            if term.split(|c| !is_letter(c) && c != '&').any(is_telling) {
                let rule = if term.contains(|c: char| c.is_lowercase() || c == ' ') {
                    Match::Capitalised
                } else {
                    Match::Symbol
                };
                phrases.add(term, rule, edit.with);
            }
        }
    }
}

/// A ticker that is also a word or a letter, such as `ALL` or `F`, is masked only where declared.
pub(super) fn add_ticker(phrases: &mut Phrases<'_>, ticker: &str) {
    if !is_common(&letters(ticker)) {
        phrases.add(ticker, Match::Symbol, TICKER);
    }
}

static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"[A-Z][A-Za-zÀ-ÿ'’-]+";
    let name = format!(r"(?:[A-Z]\.\x20?)?{word}(?:\x20(?:[A-Z]\.|{word})){{1,3}}");
    let symbol = r"[A-Z]{1,5}(?:[./-][A-Z]{1,3})?";
    let exchange = r"(?:NYSE|NASDAQ|Nasdaq|AMEX|OTC|TSX|LSE|ASX|Cboe|CBOE)";
    pattern(&format!(
        r#"\b{exchange}[A-Za-z\x20]{{0,24}}:\s{{0,2}}["“]?(?<ticker>{symbol}(?:,\x20{symbol})*)\b
        | \b(?i-u:symbols?|ticker):?\s{{1,2}}["“](?<quoted_ticker>{symbol})\b
        | \b(?:symbol|ticker):?\s{{1,2}}(?<bare_ticker>{symbol})\b
        | (?<symbols_table>\b(?i-u:trading)\s+(?i-u:symbol))
        | /[sS]/\s{{0,8}}(?<signer>{name})
        | \b(?:Mr|Mrs|Ms|Dr)\.\s(?<addressed>{word}(?:\x20(?:[A-Z]\.|{word})){{0,2}})
        | \b(?:said|Dear|Name:(?:\s\|)?)\s(?<speaker>{name})
        | \b(?<with_initial>[A-Z][a-z]+\x20[A-Z]\.\x20{word})
        | \b(?<officer>{name})(?:,\s|\n)(?:(?:the|our|[A-Za-z]+['’]s)\s){{0,2}}
            (?i-u:chief|president|chair|ceo|cfo|founder|(?:(?:senior|executive)\x20)?vice\x20president|general\x20counsel|treasurer|esq)
        "#
    ))
});

/// A row of the cover page's table: a symbol, then the exchange.
static LISTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b([A-Z]{1,5}(?:[./\x20-]?[A-Z0-9]{1,4}){0,2})[”\x22]?(?:\s|\|)+
          (?i-u:(?:the\x20)?(?:nasdaq|new\x20york\x20stock|nyse|cboe|otc|chicago\x20stock))",
    )
});

/// Learns tickers and people from the places that announce them, and masks those places.
pub(super) fn tickers_and_people(text: &str, phrases: &mut Phrases<'_>) -> Vec<Edit<&'static str>> {
    const TABLE_BYTES: usize = 4000;
    let mut edits = Vec::new();
    let mut table_end = 0;
    for mention in MENTION.captures_iter(text) {
        let group = |names: &[&str]| names.iter().find_map(|name| mention.name(name));
        if let Some(list) = group(&["ticker", "quoted_ticker", "bare_ticker"]) {
            list.as_str().split(", ").for_each(|ticker| add_ticker(phrases, ticker));
            edits.push(Edit { range: list.range(), with: TICKER });
        } else if let Some(heading) = group(&["symbols_table"]) {
            let start = heading.end().max(table_end);
            table_end = text.floor_char_boundary(heading.end() + TABLE_BYTES);
            for symbol in LISTED.captures_iter(&text[start..table_end]).filter_map(|row| row.get(1))
            {
                if !matches!(symbol.as_str(), "THE" | "LLC" | "N/A") {
                    add_ticker(phrases, symbol.as_str().split(' ').next().unwrap_or_default());
                    edits.push(Edit {
                        range: start + symbol.start()..start + symbol.end(),
                        with: TICKER,
                    });
                }
            }
        } else if let Some(name) = group(&["signer", "addressed"]) {
            add_person(phrases, name.as_str(), true);
        } else if let Some(name) = group(&["speaker", "officer", "with_initial"]) {
            add_person(phrases, name.as_str(), false);
        }
    }
    edits
}

/// Adds a person's whole name and surname. If the context does not make the words `surely` a name,
/// they must be at least two uncommon ones.
fn add_person(phrases: &mut Phrases<'_>, written: &str, surely: bool) {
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
