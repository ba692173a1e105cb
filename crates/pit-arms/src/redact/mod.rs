//! Takes a filing's identity out of its text.
//!
//! Three things are masked: what sources say of the parties, what the text itself declares (short
//! names, tickers, people), and whatever has the shape of an address, a phone number and the like.

mod declared;
mod definitions;
mod file_numbers;
mod names;
mod numbering;
mod people;
mod phrases;
mod placeholders;
mod shapes;
mod spellings;
#[cfg(test)]
mod tests;
mod vocabulary;

use pit_release::{Row, Salt};

use self::phrases::{Match, Phrases};
use self::placeholders::{ADDRESS, NUMBER, PHONE, WEB};
use crate::edit::{Edit, apply};
use crate::party::{Mark, Party, pseudonym};

pub(crate) fn redact(text: &str, row: &Row, parties: &[Party], salt: &Salt) -> String {
    if text.is_empty() {
        return String::new();
    }
    let mut listed = vec![Party::new(row.cik, &row.company)];
    listed.extend(row.co_filers.iter().map(|filer| Party::new(filer.cik, &filer.company)));
    // The filer comes first, and so takes a word that it shares with a co-filer.
    let parties: Vec<(&Party, String)> = (listed.iter().chain(parties))
        .map(|party| (party, pseudonym(salt, party.cik, party.names().next().unwrap_or(""))))
        .collect();

    let mut known = Phrases::default();
    for (party, pseudonym) in &parties {
        party.names().for_each(|name| names::add_forms(&mut known, name, pseudonym));
        add_particulars(&mut known, party);
    }
    row.accession.iter().for_each(|accession| known.add(accession, Match::Digits, NUMBER));
    let mut edits = known.find(text);

    let mut declared = Phrases::default();
    let has_form = |pseudonym: &str, form: &str| {
        let owners = parties.iter().filter(|(_, own)| own == pseudonym);
        names::allow_form(owners.flat_map(|(party, _)| party.names()), form)
    };
    definitions::learn(text, &mut edits, has_form, &mut declared);
    let signatures = parties.iter().flat_map(|(party, _)| party.marks(Mark::Signer));
    signatures.for_each(|signature| people::add_signers(&mut declared, signature));
    edits.extend(declared::tickers_and_people(text, &mut declared));
    edits.extend(declared.find(text));
    people::part_from_namesakes(text, &mut edits);
    people::take_in_given_names(text, &mut edits);
    edits.extend(shapes::find(text));
    edits.extend(file_numbers::find(text));
    apply(text, numbering::number(text, join_neighbours(text, edits)))
}

fn add_particulars(phrases: &mut Phrases<'_>, party: &Party) {
    party.marks(Mark::Ticker).for_each(|ticker| declared::add_ticker(phrases, ticker));
    if let Some(cik) = party.cik {
        phrases.add(&format!("{cik:010}"), Match::Digits, NUMBER);
        phrases.add(&cik.to_string(), Match::Digits, NUMBER);
    }
    for number in party.marks(Mark::Number) {
        phrases.add(number, Match::Digits, NUMBER);
        // EDGAR's 001-05805 is 1-5805 on a cover page.
        let unpadded = |part: &str| format!("{:0>1}", part.trim_start_matches('0'));
        let Some((series, serial)) = number.split_once('-') else { continue };
        for (series, serial) in [
            (&*unpadded(series), serial),
            (series, &unpadded(serial)),
            (&unpadded(series), &unpadded(serial)),
        ] {
            phrases.add(&format!("{series}-{serial}"), Match::Verbatim, NUMBER);
        }
    }
    for part in party.marks(Mark::Address).filter(|part| part.len() > 2) {
        let is_postal_code = !part.contains(char::is_alphabetic);
        phrases.add(part, if is_postal_code { Match::Digits } else { Match::Capitalised }, ADDRESS);
    }
    party.marks(Mark::Phone).for_each(|phone| phrases.add(phone, Match::Digits, PHONE));
    party.marks(Mark::Website).for_each(|site| phrases.add(site, Match::AnyCase, WEB));
}

/// Joins edits that overlap, or that have the same replacement and only a space, a comma or an
/// initial between them.
fn join_neighbours<'a>(text: &str, mut edits: Vec<Edit<&'a str>>) -> Vec<Edit<&'a str>> {
    edits.sort_by_key(|edit| (edit.range.start, std::cmp::Reverse(edit.range.end)));
    edits.dedup_by(|next, kept| {
        let joins = match text.as_bytes().get(kept.range.end..next.range.start) {
            None => true,
            Some([] | [b' '] | [b' ', b'A'..=b'Z', b'.', b' ']) => next.with == kept.with,
            Some(b", ") => next.with == ADDRESS && kept.with == ADDRESS,
            Some(_) => false,
        };
        if joins {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        joins
    });
    edits
}
