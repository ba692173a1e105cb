//! Takes a filing's identity out of its text.
//!
//! Three things are masked: what sources say of the parties, what the text itself declares (short
//! names, tickers, people), and whatever has the shape of an address, a phone number and the like.

mod declared;
mod definitions;
mod file_numbers;
mod finish;
mod names;
mod numbering;
mod people;
mod phrases;
mod placeholders;
mod shapes;
mod spellings;
mod story;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeMap;

use pit_release::{Row, Salt};

use self::finish::finish;
use self::names::LegalForms;
use self::phrases::{Match, Phrases};
use self::placeholders::{ADDRESS, NUMBER, PHONE, WEB};
pub(crate) use self::story::StoryMask;
use crate::party::{Mark, Party};

pub(crate) fn redact(text: &str, row: &Row, parties: &[Party], salt: &Salt) -> String {
    if text.is_empty() {
        return String::new();
    }
    let mut listed = vec![Party::new(row.cik, &row.company)];
    listed.extend(row.co_filers.iter().map(|filer| Party::new(filer.cik, &filer.company)));
    // The filer comes first, and so takes a word that it shares with a co-filer.
    let parties: Vec<(&Party, String)> = (listed.iter().chain(parties))
        .map(|party| (party, salt.pseudonym(party.cik, party.names().next().unwrap_or(""))))
        .collect();

    let (mut known, mut forms) = (Phrases::default(), BTreeMap::<&str, LegalForms>::new());
    for (party, pseudonym) in &parties {
        let own_forms = forms.entry(pseudonym).or_default();
        for name in party.names() {
            names::add_forms(&mut known, name, pseudonym);
            own_forms.add(name);
        }
        add_particulars(&mut known, party);
    }
    row.accession.iter().for_each(|accession| known.add(accession, Match::Digits, NUMBER));
    let mut edits = known.find(text);

    let mut declared = Phrases::default();
    let has_form = |pseudonym: &str, form: &str| forms[pseudonym].allow(form);
    definitions::learn(text, &mut edits, has_form, &mut declared);
    let signatures = parties.iter().flat_map(|(party, _)| party.marks(Mark::Signer));
    signatures.for_each(|signature| people::add_signers(&mut declared, signature));
    finish(text, edits, declared)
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
