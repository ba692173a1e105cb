//! Submissions JSON: a company's own file, and its pages of older filings.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time, time};
use jiff::tz::Offset;
use pit_arms::{Mark, Party};
use pit_base::{Error, Result};
use pit_calendar::in_new_york;
use pit_input::table::quote;
use serde::Deserialize;

use super::{damaged, from_json, items};
use crate::claim::{Claim, Details, Rank};
use crate::fields;

/// A company as its own file describes it on the day of the download.
#[derive(Debug)]
pub(crate) struct Company {
    pub(crate) cik: u64,
    pub(crate) party: Party,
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

    /// Whether the company's file lists a page with this many filings from this first day.
    pub(crate) fn lists(&self, page: &Page) -> bool {
        let first = page.0.iter().filter_map(|claim| claim.filed_date).min();
        self.pages.iter().any(|entry| {
            entry.filing_count == page.0.len() && fields::day(&entry.filing_from).ok() == first
        })
    }
}

/// A list of filings. It does not name their company.
#[derive(Debug)]
pub(crate) struct Page(Vec<Claim>);

impl Page {
    /// The page's claims, under the name that `company` had on each filing's day.
    pub(crate) fn of<'a>(self, company: impl Fn(Date) -> (u64, &'a str)) -> Vec<Claim> {
        let Self(mut claims) = self;
        for claim in &mut claims {
            claim.listed_under =
                claim.filed_date.map(&company).map(|(cik, name)| (cik, name.into()));
        }
        claims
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
    let cik = fields::cik(file.cik.to_string().trim_matches('"')).map_err(damaged)?;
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
        party.mark(Mark::Name, &name);
        // `to` is midnight in UTC or in New York, so its first ten characters are the day in both.
        if let Some(last_day) = to.as_deref().and_then(|to| to.get(..10)) {
            former_names.push((fields::day(last_day).map_err(damaged)?, name.trim().to_owned()));
        }
    }
    former_names.sort();
    let company = Company { cik, party, former_names, pages: file.filings.files };
    Ok((company, file.filings.recent.into_page()?))
}

/// Reads `CIK##########-submissions-NNN.json`.
pub(crate) fn parse_page(text: &str) -> Result<Page> {
    from_json::<Columns>(text, "page of submissions")?.into_page()
}

impl Columns {
    fn into_page(self) -> Result<Page> {
        let rows = self.accession_number.len();
        let optional = [&self.acceptance_date_time, &self.report_date, &self.items];
        let lengths = optional.into_iter().flatten().map(Vec::len);
        if lengths.chain([self.filing_date.len(), self.form.len()]).any(|length| length != rows) {
            return Err(damaged(Error::new("the lists of filings differ in length")));
        }
        let printed = each_filing(rows, |row| printed_time(cell(&self.acceptance_date_time, row)))?;
        let zone = Zone::judge(printed.iter().flatten().copied());
        let claim = |row: usize| {
            let (form, filed) = (self.form[row].trim(), fields::day(&self.filing_date[row])?);
            let details = Details {
                items: items::numbers(form, filed, cell(&self.items, row).split(',')),
                event_at: fields::event(cell(&self.report_date, row)),
                acceptance_at: printed[row].and_then(|printed| zone.stamp(printed)),
                ..Details::default()
            };
            Ok(Claim {
                accession: self.accession_number[row].parse()?,
                rank: Rank::Json,
                form: (!form.is_empty()).then(|| form.into()),
                filed_date: Some(filed),
                listed_under: None,
                listed_on: None,
                details: Some(Box::new(details)),
            })
        };
        each_filing(rows, claim).map(Page)
    }
}

/// Reads each of a page's filings, and says in an error which one it was.
fn each_filing<T>(rows: usize, read: impl Fn(usize) -> Result<T>) -> Result<Vec<T>> {
    let place = |row: usize, error: Error| error.about(format!("filing {} of {rows}", row + 1));
    (0..rows).map(|row| read(row).map_err(|error| damaged(place(row, error)))).collect()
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

/// The zone in which a file prints its stamps.
#[derive(Clone, Copy)]
enum Zone {
    NewYork,
    Utc,
}

impl Zone {
    /// The reading that puts fewer stamps outside EDGAR's hours. A tie goes to New York, which
    /// gives the later instant and so cannot leak.
    fn judge(printed: impl Iterator<Item = DateTime> + Clone) -> Self {
        const HOURS: std::ops::RangeInclusive<Time> = time(6, 0, 0, 0)..=time(22, 0, 0, 0);
        // Midnight stands for an unknown time, and is not counted. Read in the wrong zone it falls
        // in open hours, so a company's many old filings would outweigh its real stamps.
        let is_placeholder = |at: &DateTime| {
            [Self::NewYork, Self::Utc].iter().any(|zone| zone.wall_time(*at).time() == Time::MIN)
        };
        let stamps = printed.filter(|at| !is_placeholder(at));
        let outside = |zone: Self| {
            stamps.clone().filter(|at| !HOURS.contains(&zone.wall_time(*at).time())).count()
        };
        if outside(Self::Utc) < outside(Self::NewYork) { Self::Utc } else { Self::NewYork }
    }

    fn wall_time(self, printed: DateTime) -> DateTime {
        match self {
            Self::NewYork => printed,
            Self::Utc => Offset::UTC.to_timestamp(printed).map_or(printed, in_new_york),
        }
    }

    fn stamp(self, printed: DateTime) -> Option<Timestamp> {
        // A file of placeholders alone cannot be judged, so they are known under either reading.
        let is_placeholder = Self::Utc.wall_time(printed).time() == Time::MIN;
        fields::new_york_stamp(self.wall_time(printed)).filter(|_| !is_placeholder)
    }
}
