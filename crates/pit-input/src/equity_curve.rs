//! An equity curve that another backtester wrote.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result};

use crate::table::Table;

use crate::prices::{DATE, date_column};

const EQUITY: &[&str] = &["equity", "portfolio_value", "total_value", "nav", "value", "balance"];

/// Reads a table of `date,equity`, in any order. The second of two columns may have any name.
pub fn read(path: &Path) -> Result<BTreeMap<Date, f64>> {
    let table = Table::read(path, &[DATE, EQUITY].concat())?;
    let date = date_column(&table)?;
    let others: Vec<_> = table.columns().filter(|column| *column != date).collect();
    let equity = if let [only] = others[..] { only } else { table.require(EQUITY)? };
    let mut curve = BTreeMap::new();
    for (row, cells) in date.dates()?.into_iter().zip(equity.numbers()?).enumerate() {
        let (day, value) = match cells {
            (Some(day), Some(value)) => (day, value),
            (None, _) => return Err(date.error(row, "is not a date")),
            (_, None) => return Err(equity.error(row, "is not a number")),
        };
        if curve.insert(day, value).is_some_and(|other| other != value) {
            return Err(table
                .error(row, format!("there are two different rows for {day}"))
                .hint("give the equity at each session's close"));
        }
    }
    if curve.is_empty() {
        return Err(Error::new("the curve has no rows").in_file(path));
    }
    Ok(curve)
}
