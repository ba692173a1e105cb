//! Whatever has the shape of an identifier, whoever it belongs to.

use std::sync::LazyLock;

use regex::Regex;

use super::placeholders::{ADDRESS, NUMBER, PHONE, WEB};
use crate::edit::{Edit, find_all, pattern};

const STATES: &str = r"Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida
    |Georgia|Hawaii|Idaho|Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts
    |Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New\x20(?:Hampshire|Jersey|Mexico|York)
    |(?:North|South)\x20(?:Carolina|Dakota)|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode\x20Island|Tennessee
    |Texas|Utah|Vermont|Virginia|Washington|West\x20Virginia|Wisconsin|Wyoming|Puerto\x20Rico";

const WAYS: &str = r"Street|Avenue|Boulevard|Road|Drive|Lane|Way|Parkway|Expressway|Highway|Freeway
    |Plaza|Place|Circle|Square|Terrace|Trail|Turnpike|Loop|Broadway";

/// Each shape, with the word that replaces it.
static SHAPES: LazyLock<[(String, &str); 4]> = LazyLock::new(|| {
    let in_both_cases =
        |words: &str| format!("{words}|{}", words.to_uppercase().replace(r"\X", r"\x"));
    let (states, ways) = (in_both_cases(STATES), in_both_cases(WAYS));
    let short_ways = in_both_cases("St|Ave|Blvd|Rd|Pkwy|Hwy");
    let word = r"[A-Z][A-Za-z.'’]*";
    let web = r#"\b(?: (?:https?://|www\.) [^\x00-\x20\xA0<>"”)]* [A-Za-z0-9/]
        | [A-Za-z0-9._+-]+ @ [A-Za-z0-9-]+ (?:\.[A-Za-z0-9-]+)+
        | (?:[A-Za-z0-9-]+\.)+ (?:com|net|org|io|ai|COM)\b (?:/[A-Za-z0-9/_.-]*[A-Za-z0-9/])? )"#;
    let phone = r"(?:\+?\b1[-.\x20])? (?: \(\s?\d{3}\s?\)\s{0,2}-? | \b\d{3}[-.‑–/] ) \x20?\d{3}\x20?[-.‑–]\x20?\d{4}\b
        | \(\d{3}\)\x20?\d{3}\x20\d{4}\b
        | \b1-8\d\d-[A-Z0-9-]{7,9}\b
        | \+\d{1,3}(?:[\x20.-]\(?\d{1,4}\)?){1,3}[\x20.-]\d{3,4}[\x20.-]?\d{4}\b";
    let number = r"\b(?: \d{10}-\d\d-\d{6} | 000\d{7}(?:\d{8})? | \d\d[-‑–]\d{7}
        | (?:00[0-5]|333|81[1-4]|033)[-‑–]\d{4,6}(?:-\d\d)?
        | \d{3}[0-9A-Z]{2}[A-Z][0-9A-Z]{2}\d | \d{6}\x20?[A-Z][0-9A-Z]\x20?\d | (?:US|XS)[0-9A-Z]{8}\d\d )\b";
    let address = format!(
        r"\b(?: (?:\d{{1,5}}|One|ONE|Two|TWO) \x20 (?:(?:{word}|\d+(?:st|nd|rd|th))\x20){{1,4}} (?:(?:{ways})\b|(?:{short_ways})\b\.?)
            | (?:Suite|SUITE)\x20\d+[A-Z]?\b | \d+(?:st|nd|rd|th|ST|ND|RD|TH)\x20(?:Floor|FLOOR)\b
            | P\.?\x20?O\.?\x20(?:Box|BOX)\x20\d+
            | (?:{word}\x20){{0,2}}{word}\x20?,\s{{1,2}}(?:[A-Z]{{2}}|{states}),?\s{{1,12}}\d{{5}}(?:-\d{{4}})?\b )"
    );
    [
        (web.to_owned(), WEB),
        (phone.to_owned(), PHONE),
        (number.to_owned(), NUMBER),
        (address, ADDRESS),
    ]
});

/// One pass finds them all, and only then is each match asked which shape it has.
pub(super) fn find<'a>(text: &str) -> impl Iterator<Item = Edit<&'a str>> {
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| pattern(&SHAPES.each_ref().map(|(shape, _)| shape.as_str()).join("|")));
    static EACH: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        SHAPES.each_ref().map(|(shape, with)| (pattern(&format!("^(?:{shape})$")), *with))
    });
    find_all(&ANY, text).map(|found| {
        let shape = EACH.iter().find(|(shape, _)| shape.is_match(found.as_str()));
        Edit { range: found.range(), with: shape.map_or(NUMBER, |(_, with)| with) }
    })
}
