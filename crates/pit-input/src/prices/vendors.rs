//! What a header shows of the vendor: its own names for columns, and the basis of its prices.

use pit_base::Result;

use super::basis::PriceBasis;
use crate::table::{Column, Table, same_name};

/// Polygon's replies. Only case tells the ticker from the time.
const POLYGON_LETTERS: [(&str, &str); 7] = [
    ("T", "ticker"),
    ("t", "timestamp"),
    ("o", "open"),
    ("h", "high"),
    ("l", "low"),
    ("c", "close"),
    ("v", "volume"),
];

/// The columns that together mark a vendor, and what its `close` is adjusted for.
const CONVENTIONS: [(&[&str], PriceBasis); 6] = [
    // Polygon's flat files, Quandl's WIKI and Tiingo
    (&["window_start", "ticker"], PriceBasis::Raw),
    (&["ex-dividend", "split_ratio"], PriceBasis::Raw),
    (&["div_cash", "split_factor"], PriceBasis::Raw),
    // Alpha Vantage
    (&["dividend_amount", "split_coefficient"], PriceBasis::Raw),
    (&["7. dividend amount", "8. split coefficient"], PriceBasis::Raw),
    // Nasdaq
    (&["close/last"], PriceBasis::SplitAdjusted),
];

/// Gives a vendor's columns their usual names, and says what its closes are adjusted for.
pub(super) fn recognise(table: &mut Table) -> Result<Option<PriceBasis>> {
    let has = |name: &&str| table.columns().any(|column| same_name(column.name(), name));
    let has_exactly = |name: &&str| table.columns().any(|column| column.name() == *name);
    let mut basis = CONVENTIONS.iter().find(|(names, _)| names.iter().all(has)).map(|it| it.1);
    let mut names = Vec::new();
    if ["t", "c"].iter().all(has_exactly) && !["date", "close"].iter().any(has) {
        names.extend(POLYGON_LETTERS);
        basis = table.column(&["adjusted"])?.and_then(|flags| basis_of_reply(flags, table.len()));
    }
    if !has(&"date") {
        names.push(("window_start", "date"));
    }
    if !["dividend", "dividends"].iter().any(has) && has(&"split_ratio") {
        let wiki = table.columns().find(|column| same_name(column.name(), "ex-dividend"));
        if let Some(name) = wiki.map(|column| column.name().to_owned()) {
            table.rename(&name, "dividend");
        }
    }
    names.into_iter().for_each(|(theirs, ours)| table.rename(theirs, ours));
    Ok(basis)
}

fn basis_of_reply(adjusted: Column, rows: usize) -> Option<PriceBasis> {
    let all_say = |flag| (0..rows).all(|row| adjusted.text(row).eq_ignore_ascii_case(flag));
    let meanings = [("true", PriceBasis::SplitAdjusted), ("false", PriceBasis::Raw)];
    meanings.into_iter().find(|(flag, _)| all_say(flag)).map(|it| it.1)
}
