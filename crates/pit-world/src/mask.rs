//! The pseudonyms that stand for symbols in an arm that hides identity.
//!
//! Each follows from the salt and from what was known of a security when it was first listed, so
//! that no later ticker, bar or member changes one.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;
use pit_input::symbol::caseless;
use pit_release::{Facts, Issuer, Salt, Subject, TickerMap};

use crate::Bars;
use crate::bars::directory::Listing;

pub struct Mask {
    salt: Salt,
    /// By [`Listing::first`].
    of_securities: BTreeMap<usize, Pseudonym>,
    /// Those of a universe's symbols, for as long as no security answers to one.
    of_members: BTreeMap<String, Pseudonym>,
    // These two go by `caseless` pseudonym.
    securities: BTreeMap<String, usize>,
    others: BTreeMap<String, Bearer>,
}

pub(crate) struct Pseudonym {
    pub(crate) company: String,
    /// The same, with a number for a company's second class of shares or a ticker's second owner.
    pub(crate) symbol: String,
}

/// Who has a pseudonym, in a run that shows no prices.
pub(crate) enum Bearer {
    Issuer(Issuer),
    Subject(Subject),
}

impl Mask {
    /// The first of `maps` should be the one with which the release's stories were masked.
    pub fn new(
        salt: Salt,
        maps: &[Arc<TickerMap>],
        bars: Option<&Bars>,
        facts: Option<&Facts>,
    ) -> Self {
        let company = |cik: Option<u64>, symbol: &str, from: Option<Date>| {
            let issuer =
                maps.iter().find_map(|map| map.find_from(symbol, from.unwrap_or(Date::MIN)));
            match issuer.filter(|issuer| cik.and(issuer.cik).is_none()) {
                Some(issuer) => issuer.pseudonym(&salt),
                None => salt.pseudonym_of_symbol(cik, symbol),
            }
        };
        let (mut of_securities, mut securities, mut namesakes) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut firsts: Vec<&Listing> =
            bars.iter().flat_map(|it| it.directory.first_listings()).collect();
        firsts.sort_by_key(|it| (it.spell.start, &it.spell.symbol));
        for Listing { spell, cik, first, security, .. } in firsts {
            let company = company(*cik, &spell.symbol, spell.start);
            let symbol =
                match *namesakes.entry(company.clone()).and_modify(|it| *it += 1).or_insert(1) {
                    1 => company.clone(),
                    number => format!("{company} {number}"),
                };
            securities.extend(security.map(|security| (caseless(&symbol), security)));
            of_securities.insert(*first, Pseudonym { company, symbol });
        }
        let mut of_members = BTreeMap::new();
        for membership in bars.iter().flat_map(|it| &it.universe).flat_map(|it| &it.0) {
            let company = company(None, &membership.symbol, membership.start);
            of_members
                .entry(membership.symbol.clone())
                .or_insert(Pseudonym { symbol: company.clone(), company });
        }

        let mut others = BTreeMap::new();
        for series in
            facts.iter().flat_map(|facts| facts.series().chunk_by(|a, b| a.subject == b.subject))
        {
            let subject = &series[0].subject;
            if let Some(symbol) = subject.symbol.as_deref().or(subject.cik.map(|_| "")) {
                let subject = Subject {
                    symbol: subject.symbol.clone().filter(|_| subject.cik.is_none()),
                    ..*subject
                };
                others.insert(
                    caseless(&salt.pseudonym_of_symbol(subject.cik, symbol)),
                    Bearer::Subject(subject),
                );
            }
        }
        for issuer in maps.iter().rev().flat_map(|map| map.issuers().iter().rev()) {
            others.insert(caseless(&issuer.pseudonym(&salt)), Bearer::Issuer(issuer.clone()));
        }
        Self { salt, of_securities, of_members, securities, others }
    }

    pub(crate) fn of_listing(&self, listing: &Listing) -> &Pseudonym {
        &self.of_securities[&listing.first]
    }

    pub(crate) fn of_member(&self, symbol: &str) -> &Pseudonym {
        &self.of_members[symbol]
    }

    pub(crate) fn security(&self, pseudonym: &str) -> Option<usize> {
        self.securities.get(&caseless(pseudonym)).copied()
    }

    pub(crate) fn bearer(&self, pseudonym: &str) -> Option<&Bearer> {
        self.others.get(&caseless(pseudonym))
    }

    /// A factor from a tenth to ten, which only the salt gives away.
    pub(crate) fn secret_factor(&self, purpose: &str, pseudonym: &str) -> f64 {
        let uniform = self.salt.derive(purpose, &caseless(pseudonym)) as f64 / u64::MAX as f64;
        libm::exp10(2.0 * uniform - 1.0)
    }
}
