//! Submissions JSON: a company's own file, and its pages of older filings.

use jiff::civil::{Date, DateTime};
use pit_arms::{Mark, Party};
use pit_base::{Error, Result};
use pit_input::table::quote;
use serde::Deserialize;

use super::damage::{damaged, from_json};
use super::items;
use super::zone::{Part, Printed, Zones};
use crate::claim::{Acceptance, BadRow, Claim, Details, Rank, Rows};
use crate::fields;

/// A company as its own file describes it on the day of the download.
#[derive(Debug)]
pub(crate) struct Company {
    pub(crate) cik: u64,
    party: Party,
    /// Each former name after its last day, oldest first.
    former_names: Vec<(Date, String)>,
    pages: Vec<PageEntry>,
}

impl Company {
    /// The name that the company had on `day`.
    pub(crate) fn name_on(&self, day: Date) -> &str {
        let former = self.former_names.iter().find(|(last_day, _)| *last_day >= day);
        former.map_or(&self.party.name, |(_, name)| name)
    }

    /// The company with only the names that it had taken by `day`. On a name's last day the next
    /// one counts too, since that day's filing is the one to announce it.
    pub(crate) fn party_on(&self, day: Date) -> Party {
        let ended = self.former_names.partition_point(|(last_day, _)| *last_day <= day);
        let names = self.former_names.iter().map(|(_, name)| name).chain([&self.party.name]);
        let mut party = self.party.clone();
        self.name_on(day).clone_into(&mut party.name);
        names.take(ended + 1).for_each(|name| party.mark(Mark::Name, name));
        party
    }

    /// Whether the company's file lists a page with this many filings from this first day.
    pub(crate) fn lists(&self, page: &Page) -> bool {
        let first = page.0.claims.iter().filter_map(|claim| claim.filed_date).min();
        let count = page.0.claims.len() + page.0.bad.len();
        self.pages.iter().any(|entry| {
            entry.filing_count == count && fields::day(&entry.filing_from).ok() == first
        })
    }
}

/// A list of filings. It does not name their company.
#[derive(Debug)]
pub(crate) struct Page(Rows);

impl Page {
    /// The page's claims, under the name that `company` had on each filing's day.
    pub(crate) fn of<'a>(self, company: impl Fn(Date) -> (u64, &'a str)) -> Rows {
        let Self(mut rows) = self;
        for claim in &mut rows.claims {
            claim.listed_under =
                claim.filed_date.map(&company).map(|(cik, name)| (cik, name.into()));
        }
        rows
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompanyFile {
    cik: serde_json::Value,
    name: Option<String>,
    #[serde(default)]
    tickers: Vec<Option<String>>,
    ein: Option<String>,
    phone: Option<String>,
    website: Option<String>,
    investor_website: Option<String>,
    addresses: Option<Addresses>,
    #[serde(default)]
    former_names: Vec<FormerName>,
    filings: Filings,
}

#[derive(Default, Deserialize)]
struct Addresses {
    business: Option<Address>,
    mailing: Option<Address>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Address {
    street1: Option<String>,
    street2: Option<String>,
    city: Option<String>,
    zip_code: Option<String>,
}

#[derive(Deserialize)]
struct FormerName {
    name: String,
    to: Option<String>,
}

#[derive(Deserialize)]
struct Filings {
    recent: Columns,
    #[serde(default)]
    files: Vec<PageEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct PageEntry {
    filing_count: usize,
    filing_from: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Columns {
    accession_number: Vec<String>,
    filing_date: Vec<String>,
    form: Vec<String>,
    acceptance_date_time: Option<Vec<Option<String>>>,
    report_date: Option<Vec<Option<String>>>,
    items: Option<Vec<Option<String>>>,
}

/// Reads `CIK##########.json`.
pub(crate) fn parse_company(text: &str) -> Result<(Company, Page)> {
    let file: CompanyFile = from_json(text, "submissions file")?;
    let cik = fields::cik_in_json(&file.cik).map_err(damaged)?;
    let mut party = Party::new(Some(cik), file.name.unwrap_or_default().trim());
    let mut mark = |mark, value: Option<String>| party.mark(mark, &value.unwrap_or_default());
    mark(Mark::Number, file.ein);
    mark(Mark::Phone, file.phone);
    mark(Mark::Website, file.website);
    mark(Mark::Website, file.investor_website);
    file.tickers.into_iter().for_each(|ticker| mark(Mark::Ticker, ticker));
    let Addresses { business, mailing } = file.addresses.unwrap_or_default();
    for Address { street1, street2, city, zip_code } in business.into_iter().chain(mailing) {
        [street1, street2, city, zip_code].into_iter().for_each(|part| mark(Mark::Address, part));
    }

    let mut former_names = Vec::new();
    for FormerName { name, to } in file.former_names {
        // `to` is midnight in UTC or in New York, so its first ten characters are the day in both.
        match to.as_deref().and_then(|to| to.get(..10)) {
            Some(last_day) => {
                former_names
                    .push((fields::day(last_day).map_err(damaged)?, name.trim().to_owned()));
            }
            None => party.mark(Mark::Name, &name),
        }
    }
    former_names.sort();
    let company = Company { cik, party, former_names, pages: file.filings.files };
    Ok((company, file.filings.recent.into_page(Part::Newest)?))
}

/// Reads `CIK##########-submissions-NNN.json`.
pub(crate) fn parse_page(text: &str) -> Result<Page> {
    from_json::<Columns>(text, "page of submissions")?.into_page(Part::Older)
}

impl Columns {
    fn into_page(self, part: Part) -> Result<Page> {
        let rows = self.accession_number.len();
        let optional = [&self.acceptance_date_time, &self.report_date, &self.items];
        let lengths = optional.into_iter().flatten().map(Vec::len);
        if lengths.chain([self.filing_date.len(), self.form.len()]).any(|length| length != rows) {
            return Err(damaged(Error::new("the lists of filings differ in length")));
        }
        let dated: Vec<_> = (0..rows).map(|row| self.date_and_stamp(row)).collect();
        let zones = Zones::judge(dated.iter().flatten().filter_map(|(_, stamp)| *stamp), part);
        let mut page = Rows::default();
        page.extend(dated.into_iter().enumerate().map(|(row, dated)| {
            let claim = dated.and_then(|(filed, stamp)| {
                self.claim(row, filed, stamp.and_then(|stamp| zones.read(stamp)))
            });
            claim.map_err(|error| BadRow {
                error: damaged(error.about(format!("filing {} of {rows}", row + 1))),
                accession: self.accession_number[row].parse().ok(),
                form: self.form(row),
                day: fields::day(&self.filing_date[row]).ok(),
            })
        }));
        Ok(Page(page))
    }

    fn form(&self, row: usize) -> Option<Box<str>> {
        Some(self.form[row].trim()).filter(|form| !form.is_empty()).map(Into::into)
    }

    fn date_and_stamp(&self, row: usize) -> Result<(Date, Option<Printed>)> {
        let (accession, form) = (&self.accession_number[row], self.form[row].trim());
        let filed = fields::day(&self.filing_date[row])?;
        let at = printed_time(cell(&self.acceptance_date_time, row))?;
        Ok((filed, at.and_then(|at| Printed::new(at, accession, form, filed))))
    }

    fn claim(&self, row: usize, filed: Date, acceptance: Option<Acceptance>) -> Result<Claim> {
        let details = Details {
            items: items::numbers(self.form[row].trim(), filed, cell(&self.items, row).split(',')),
            event_at: fields::event(cell(&self.report_date, row)),
            acceptance,
            ..Details::default()
        };
        Ok(Claim {
            accession: self.accession_number[row].parse()?,
            rank: Rank::Json,
            form: self.form(row),
            filed_date: Some(filed),
            listed_under: None,
            listed_on: None,
            details: Some(Box::new(details)),
        })
    }
}

fn cell(column: &Option<Vec<Option<String>>>, row: usize) -> &str {
    column.as_ref().and_then(|cells| cells[row].as_deref()).unwrap_or("")
}

/// The digits of `acceptanceDateTime`, whose `Z` says nothing of its zone.
fn printed_time(text: &str) -> Result<Option<DateTime>> {
    if text.is_empty() {
        return Ok(None);
    }
    text.strip_suffix('Z')
        .and_then(|digits| digits.parse::<DateTime>().ok())
        .filter(|at| fields::is_plausible(at.date()))
        .map(|at| Some(at.date().at(at.hour(), at.minute(), at.second(), 0)))
        .ok_or_else(|| Error::new(format!("{} is not an `acceptanceDateTime`", quote(text))))
}
