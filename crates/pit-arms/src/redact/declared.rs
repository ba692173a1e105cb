//! Finds the tickers and people that a text itself introduces.

use std::sync::LazyLock;

use regex::Regex;

use super::people;
use super::phrases::{Match, Phrases, letters};
use super::placeholders::TICKER;
use super::vocabulary::is_common;
use crate::edit::{Edit, pattern};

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
        | \b(?:said|Dear|Name:(?:\s\|)*)\s(?<speaker>{name})
        | \b(?<with_initial>[A-Z][a-z]+\x20[A-Z]\.\x20{word})
        | \b(?<officer>{name})(?:,\s|(?:\x20\|)*\n(?:\|\x20)*)(?:(?:the|our|[A-Za-z]+['’]s)\s){{0,2}}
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
            people::add(phrases, name.as_str(), true);
        } else if let Some(name) = group(&["speaker", "officer", "with_initial"]) {
            people::add(phrases, name.as_str(), false);
        }
    }
    edits
}
