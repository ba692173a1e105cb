//! A release of invented companies, with bars in which each filing's news moves the price at the
//! instant of acceptance. Reading the news pays only for an agent that sees it too early.

mod bars;
mod companies;
mod recipe;
mod schedule;
mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use pit_arms::{Arms, Source, write_documents};
use pit_base::{Error, Result};
use pit_calendar::edgar;
use pit_input::table::CsvWriter;
use pit_release::{IndexDay, Plan, Salt, Window};

pub use self::bars::BENCHMARK;
pub use self::recipe::Recipe;
pub use self::schedule::Planted;
pub use self::text::{BAD_NEWS, GOOD_NEWS};

/// What [`generate`] wrote.
#[derive(Debug, Clone)]
pub struct Generated {
    /// The release's folder, with the arms `main`, `redacted` and `shifted`.
    pub release: PathBuf,
    pub bars: PathBuf,
    pub tickers: PathBuf,
    pub filings: Vec<Planted>,
}

/// Writes `release/`, `bars.csv` and `tickers.csv` in `folder`.
pub fn generate(recipe: &Recipe, folder: &Path) -> Result<Generated> {
    if !(1..=companies::MOST).contains(&recipe.companies) {
        return Err(Error::new(format!("there can be 1 to {} companies", companies::MOST)));
    }
    let salt = Salt::default();
    let companies = companies::invent(recipe);
    let filings = schedule::invent(recipe, &companies, &salt);
    filings.iter().try_for_each(|Planted { row, .. }| row.times.check(row.row_key))?;
    let [release, bars, tickers] = ["release", "bars.csv", "tickers.csv"].map(|it| folder.join(it));

    let mut index_days: BTreeMap<Date, IndexDay> = pit_calendar::days(recipe.start, recipe.end)
        .filter(|&day| edgar::is_business_day(day))
        .map(|day| (day, IndexDay::Empty))
        .collect();
    index_days.extend(filings.iter().map(|filing| (filing.row.times.index_date, IndexDay::Rows)));
    let window = Window { start: recipe.start, end: recipe.end };
    let plan = Plan { synthetic: true, index_days, ..Plan::of_filings(window, salt) };
    let mut in_order = Vec::from_iter(&filings);
    in_order.sort_by_key(|it| (it.row.times.index_date, it.row.row_key));
    let documents = in_order.into_iter().map(Ok);
    let writer = write_documents(&release, plan, &Arms::default(), documents, |filing| {
        let company = &companies[filing.company];
        let text = text::write(recipe.seed, filing, company);
        Ok((filing.row.clone(), Source { text, parties: vec![company.party()] }))
    })?;
    writer.finish()?;

    bars::table(recipe, &companies, &filings).save(&bars)?;
    let mut map = CsvWriter::new(&["cik", "symbol"]);
    for company in &companies {
        map.row([company.cik.into(), company.symbol.as_str().into()]);
    }
    map.save(&tickers)?;
    Ok(Generated { release, bars, tickers, filings })
}

#[cfg(test)]
mod tests;
