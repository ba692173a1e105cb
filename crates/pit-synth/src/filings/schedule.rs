//! Who files what, and at which second.

use jiff::civil::{Date, Time, time};
use jiff::{SignedDuration, Timestamp};
use pit_base::Random;
use pit_calendar::{edgar, from_new_york};
use pit_release::{Arm, Row, Salt, Times};

use super::companies::Company;
use super::recipe::Recipe;

/// A filing, and what it did to its company's price.
#[derive(Debug, Clone)]
pub struct Planted {
    pub row: Row,
    /// The return at its acceptance; zero for a filing with no news.
    pub jump: f64,
    /// The index of its filer among the companies.
    pub(super) company: usize,
}

pub(super) fn invent(recipe: &Recipe, companies: &[Company], salt: &Salt) -> Vec<Planted> {
    let random = &mut Random::new(recipe.seed, "synthetic filings");
    let mut filings = Vec::new();
    let mut filed_by = vec![0; companies.len()];
    for day in
        pit_calendar::days(recipe.start, recipe.end).filter(|&day| edgar::is_business_day(day))
    {
        let spread = recipe.filings_per_day / 2;
        for _ in 0..recipe.filings_per_day - spread + random.below(2 * spread + 1) {
            let company = random.below(companies.len());
            let Company { cik, name, .. } = &companies[company];
            filed_by[company] += 1;
            let accession = format!("{cik}-{:02}-{:06}", day.year() % 100, filed_by[company]);
            let size = 0.005 + 0.02 * random.uniform();
            let (form, items, jump): (_, &[&str], _) = match random.below(10) {
                0..4 => ("8-K", &["2.02", "9.01"], size),
                4..8 => ("8-K", &["2.02", "9.01"], -size),
                8 => ("8-K", &["8.01"], 0.0),
                _ => ("10-Q", &[], 0.0),
            };
            let acceptance_at = Some(acceptance(day, random));
            let row = Row {
                story: None,
                row_key: salt.row_key(Arm::MAIN, &accession),
                accession: Some(accession),
                cik: Some(*cik),
                company: name.clone(),
                form: form.to_owned(),
                items: items.iter().map(|&item| item.to_owned()).collect(),
                times: Times {
                    filed_date: day,
                    index_date: day,
                    acceptance_at,
                    ..Times::default()
                },
                co_filers: Vec::new(),
            };
            filings.push(Planted { row, jump, company });
        }
    }
    filings
}

/// As with real 8-Ks, about two in three arrive after the opening bell of the date that they bear.
fn acceptance(filed: Date, random: &mut Random) -> Timestamp {
    let at = |hour, minute| time(hour, minute, 0, 0);
    let (day, from, to): (Date, Time, Time) = match random.below(100) {
        0..25 => (filed, at(6, 0), at(9, 30)),
        25..40 => (filed, at(9, 31), at(16, 0)),
        40..92 => (filed, at(16, 1), at(17, 30)),
        // EDGAR dates what it accepts after 17:30 on the next business day.
        _ => (business_day_before(filed), at(17, 31), at(22, 0)),
    };
    let seconds = random.below(from.duration_until(to).as_secs() as usize);
    from_new_york(day.to_datetime(from + SignedDuration::from_secs(seconds as i64)))
}

fn business_day_before(day: Date) -> Date {
    let mut earlier = std::iter::successors(day.yesterday().ok(), |day| day.yesterday().ok());
    earlier.find(|&day| edgar::is_business_day(day)).unwrap_or(day)
}
