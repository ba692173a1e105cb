//! A row's text and the identity to mask in it, got only when the row is written.

use std::collections::BTreeMap;

use pit_arms::{Identity, Source};
use pit_base::Result;
use pit_release::Row;

use super::merge::Claims;
use crate::claim::{Mark, Party, TextSource};
use crate::source::{self, Input, filing};
use crate::text::{self, Text};
use pit_base::spool::Spool;

pub(super) fn load(
    row: &Row,
    claims: Claims,
    directory: &BTreeMap<u64, Vec<Party>>,
    spool: &Spool,
) -> Result<Source> {
    let Some(Text { body, mut author }) = best_text(claims, spool)? else {
        return Ok(Source::default());
    };
    author.cik = row.cik;
    let mut parties = vec![author];
    for details in claims.details() {
        parties.extend(details.parties.iter().cloned());
        let unnumbered = |name: &String| Party { name: name.clone(), ..Party::default() };
        parties.extend(details.other_names.iter().map(unnumbered));
    }
    for (cik, name) in claims.0.iter().filter_map(|claim| claim.listed_under.as_ref()) {
        parties.push(Party { cik: Some(*cik), name: name.to_string(), marks: Vec::new() });
    }
    let ciks = row.co_filers.iter().map(|filer| filer.cik).chain([row.cik]).flatten();
    parties.extend(ciks.filter_map(|cik| directory.get(&cik)).flatten().cloned());
    // The masking must not learn in which order, or how often, the inputs were given.
    parties.sort();
    parties.dedup();
    Ok(Source {
        text: body,
        identity: Identity { parties: parties.into_iter().map(for_masking).collect() },
    })
}

/// The text of the most trusted source that has any; among equals, the first alphabetically.
fn best_text(claims: Claims, spool: &Spool) -> Result<Option<Text>> {
    for equals in claims.0.chunk_by(|a, b| a.rank == b.rank) {
        let sources = Claims(equals).details().filter_map(|details| details.text.as_ref());
        let texts = sources.map(|source| read(source, spool)).collect::<Result<Vec<_>>>()?;
        if let Some(text) = texts.into_iter().filter(|text| !text.body.is_empty()).min() {
            return Ok(Some(text));
        }
    }
    Ok(None)
}

fn read(source: &TextSource, spool: &Spool) -> Result<Text> {
    match source {
        TextSource::Spooled(place) => Ok(Text { body: spool.get(*place)?, ..Text::default() }),
        TextSource::FullSubmission(path) => {
            let read = || {
                let bytes = Input::open(path)?.into_bytes()?;
                Ok(text::of(&filing::parse(&source::decode(&bytes))?))
            };
            read().map_err(|error: pit_base::Error| error.in_file(path))
        }
    }
}

fn for_masking(party: Party) -> pit_arms::Party {
    let mut sorted = pit_arms::Party { cik: party.cik, ..Default::default() };
    sorted.names.extend(Some(party.name).filter(|name| !name.is_empty()));
    for (mark, value) in party.marks {
        let values = match mark {
            Mark::Name => &mut sorted.names,
            Mark::Ticker => &mut sorted.tickers,
            Mark::Number => &mut sorted.numbers,
            Mark::Address => &mut sorted.addresses,
            Mark::Phone => &mut sorted.phones,
            Mark::Website => &mut sorted.websites,
        };
        values.push(value);
    }
    sorted
}
