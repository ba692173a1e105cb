//! Daily factor returns, as Ken French's library publishes them.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Digest, Error, Result, canonical};

use crate::prices::{DATE, DateRange, date_column};
use crate::table::{Table, quote};

const RISK_FREE: [&str; 2] = ["RF", "risk_free"];
const KNOWN: [&str; 6] = ["Mkt-RF", "SMB", "HML", "RMW", "CMA", "Mom"];
const MAX_FACTORS: usize = 20;
/// The library writes -99.99 or -999 for a missing return.
const MISSING_BELOW: f64 = -99.0;
/// In percent, no month of any factor is calmer than this. As shares, none is as wild.
const SMALLEST_MEAN_MOVE: f64 = 0.05;
/// Every factor has a loss in so many days. A row number or a price has none, and would shift alpha.
const DAYS_WITH_A_LOSS: usize = 20;

pub struct Factors {
    pub names: Vec<String>,
    days: BTreeMap<Date, FactorDay>,
}

/// One day's returns, as shares.
#[derive(PartialEq)]
pub struct FactorDay {
    pub risk_free: f64,
    pub returns: Vec<f64>,
}

impl Factors {
    /// Reads a table of dates, `RF` and any other columns, in percent. A day with a gap is left out.
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path, &[DATE, &RISK_FREE, &KNOWN].concat())?;
        let (dates, risk_free) = (date_column(&table)?, table.require(&RISK_FREE)?);
        let factors =
            table.columns().filter(|it| ![dates, risk_free].contains(it) && !it.name().is_empty());
        let mut factors: Vec<_> = factors.collect();
        factors.sort_by_key(|column| column.name().to_lowercase());
        let refuse = |cause: &str| {
            Err(Error::new(cause)
                .in_file(path)
                .hint("give a daily file from Ken French's library as it is"))
        };
        if !(1..=MAX_FACTORS).contains(&factors.len()) {
            return refuse("it needs from 1 to 20 factors beside `RF`");
        }
        let columns = [risk_free].into_iter().chain(factors.iter().copied());
        let columns = columns.map(|column| column.numbers()).collect::<Result<Vec<_>>>()?;
        let mut days = BTreeMap::new();
        for (row, date) in dates.dates()?.into_iter().enumerate() {
            let share = |column: &Vec<Option<f64>>| {
                column[row].filter(|it| *it > MISSING_BELOW).map(|it| it / 100.0)
            };
            let Some((date, mut returns)) =
                date.zip(columns.iter().map(share).collect::<Option<Vec<_>>>())
            else {
                continue;
            };
            let day = FactorDay { risk_free: returns.remove(0), returns };
            if days.get(&date).is_some_and(|other| *other != day) {
                return Err(table
                    .error(row, format!("{} has two different rows", quote(&date.to_string()))));
            }
            days.insert(date, day);
        }
        let never_falls = |at: &usize| days.values().all(|day| day.returns[*at] >= 0.0);
        if days.len() >= DAYS_WITH_A_LOSS
            && let Some(at) = (0..factors.len()).find(never_falls)
        {
            let cause =
                format!("{} is never negative, so it is no return", quote(factors[at].name()));
            return Err(Error::new(cause).in_file(path).hint("remove that column"));
        }
        let moves =
            days.values().map(|day| day.returns.iter().fold(0.0, |most, it| it.abs().max(most)));
        match 100.0 * moves.sum::<f64>() / days.len() as f64 {
            SMALLEST_MEAN_MOVE.. => {
                Ok(Self { names: factors.iter().map(|it| it.name().to_owned()).collect(), days })
            }
            _ if days.is_empty() => refuse("it has no day with every factor"),
            _ => refuse("these returns are too small to be in percent"),
        }
    }

    pub fn on(&self, date: Date) -> Option<&FactorDay> {
        self.days.get(&date)
    }

    pub fn days(&self) -> Option<DateRange> {
        DateRange::of(self.days.keys().copied())
    }

    /// Forgets the days outside a range, and counts them.
    pub fn cut_to(&mut self, days: DateRange) -> usize {
        let count = self.days.len();
        self.days.retain(|date, _| days.contains(*date));
        count - self.days.len()
    }

    /// The digest of what it says, however its file spells it.
    pub fn digest(&self) -> Digest {
        let in_percent = |day: &FactorDay| -> Vec<f64> {
            [&day.risk_free].into_iter().chain(&day.returns).map(|it| 100.0 * it).collect()
        };
        let days: Vec<_> = self.days.iter().map(|(date, day)| (date, in_percent(day))).collect();
        canonical::digest(&(&self.names, days))
    }
}
