//! What submissions JSON and maps of tickers say of each CIK.
//!
//! Both describe the day of the download. Masking a name that a company took only later would
//! single out the product that it came to be named after, and so tell the reader its future.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_arms::Party;

use crate::source::submissions::Company;

#[derive(Default)]
pub(super) struct Directory {
    pub(super) companies: BTreeMap<u64, Vec<Company>>,
    listings: BTreeMap<u64, Vec<Party>>,
}

impl Directory {
    pub(super) fn add_company(&mut self, company: Company) {
        self.companies.entry(company.cik).or_default().push(company);
    }

    pub(super) fn add_listing(&mut self, party: Party) {
        self.listings.entry(party.cik.unwrap_or(0)).or_default().push(party);
    }

    /// What to mask of `cik` in a filing of `day`. A map does not date its names, so they count
    /// only where no other source `has_name` for the company.
    pub(super) fn parties(&self, cik: u64, day: Date, has_name: bool) -> Vec<Party> {
        let companies = self.companies.get(&cik).into_iter().flatten();
        let mut parties: Vec<Party> = companies.map(|company| company.party_on(day)).collect();
        let has_name = has_name || !parties.is_empty();
        for mut listing in self.listings.get(&cik).into_iter().flatten().cloned() {
            if has_name {
                listing.name.clear();
            }
            parties.push(listing);
        }
        parties
    }
}
