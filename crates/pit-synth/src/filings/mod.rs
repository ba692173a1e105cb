//! A release of invented companies, with bars in which each filing's news moves the price at the
//! instant of acceptance. Reading the news pays only for an agent that sees it too early.

mod bars;
mod companies;
mod schedule;
mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::{Date, date};
use pit_arms::{Arms, Source, write_release};
use pit_base::{Error, Result};
use pit_calendar::edgar;
use pit_input::table::CsvWriter;
use pit_release::{Listing, Plan, Row, Salt, Scope, Window};

/// The phrase in every filing that lifts a price.
pub const GOOD_NEWS: &str = "raised its outlook";
/// The phrase in every filing that sinks one.
pub const BAD_NEWS: &str = "lowered its outlook";
/// The symbol of a fund that follows the invented market.
pub const BENCHMARK: &str = "ZMARKET";

/// What to invent. The default is the demo's.
#[derive(Debug, Clone, Copy)]
pub struct Spec {
    /// Decides everything else.
    pub seed: u64,
    /// The first index day.
    pub start: Date,
    /// The last index day. Bars go on a little longer, so that holdings can end.
    pub end: Date,
    /// How many companies there are, from 1 to 10,000.
    pub companies: usize,
    /// The mean number of filings on a business day.
    pub filings_per_day: usize,
}

impl Default for Spec {
    fn default() -> Self {
        let (start, end) = (date(2023, 1, 3), date(2023, 3, 31));
        Self { seed: 1, start, end, companies: 40, filings_per_day: 5 }
    }
}

/// What [`generate`] wrote.
#[derive(Debug, Clone)]
pub struct Generated {
    /// The release's folder, with the arms `main`, `redacted` and `shifted`.
    pub release: PathBuf,
    /// A long table of daily bars.
    pub bars: PathBuf,
    /// The ticker map.
    pub tickers: PathBuf,
    /// Every filing, by index day.
    pub filings: Vec<Planted>,
}

/// A filing, and what it did to its company's price.
#[derive(Debug, Clone)]
pub struct Planted {
    /// Its row in the main arm.
    pub row: Row,
    /// The return at its acceptance; zero for a filing with no news.
    pub jump: f64,
    company: usize,
}

/// Writes `release/`, `bars.csv` and `tickers.csv` in `folder`.
pub fn generate(spec: &Spec, folder: &Path) -> Result<Generated> {
    if !(1..=companies::MOST).contains(&spec.companies) {
        return Err(Error::new(format!("there can be 1 to {} companies", companies::MOST)));
    }
    let salt = Salt::default();
    let companies = companies::invent(spec);
    let filings = schedule::invent(spec, &companies, &salt);
    filings.iter().try_for_each(|Planted { row, .. }| row.times.check(row.row_key))?;
    let [release, bars, tickers] = ["release", "bars.csv", "tickers.csv"].map(|it| folder.join(it));

    let mut index_days: BTreeMap<Date, Listing> = pit_calendar::days(spec.start, spec.end)
        .filter(|&day| edgar::is_business_day(day))
        .map(|day| (day, Listing::Empty))
        .collect();
    index_days.extend(filings.iter().map(|filing| (filing.row.times.index_date, Listing::Rows)));
    let window = Window { start: spec.start, end: spec.end };
    let plan = Plan { window, scope: Scope::default(), salt, synthetic: true, index_days };
    let by_key: BTreeMap<_, _> = filings.iter().map(|it| (it.row.row_key, it)).collect();
    let rows = filings.iter().map(|filing| filing.row.clone()).collect();
    write_release(&release, plan, &Arms::default(), rows, |row| {
        let filing = by_key[&row.row_key];
        let company = &companies[filing.company];
        Ok(Source { text: text::write(spec.seed, filing, company), identity: company.identity() })
    })?;

    bars::table(spec, &companies, &filings).save(&bars)?;
    let mut map = CsvWriter::new(&["cik", "symbol"]);
    for company in &companies {
        map.row([company.cik.into(), company.symbol.as_str().into()]);
    }
    map.save(&tickers)?;
    Ok(Generated { release, bars, tickers, filings })
}

#[cfg(test)]
mod tests;
