//! What a header shows of the vendor: its own names for columns, and the basis of its prices.

use pit_base::Result;

use super::basis::PriceBasis;
use crate::table::{Column, Table, same_name};

/// The columns of Polygon's replies.
const POLYGON_LETTERS: [(&str, &str); 6] = [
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
    let header: Vec<String> = table.columns().map(|column| column.name().to_owned()).collect();
    let spelled = |name: &str| header.iter().find(|it| same_name(it, name));
    let has = |name: &&str| spelled(name).is_some();
    let mut basis = CONVENTIONS.iter().find(|(names, _)| names.iter().all(has)).map(|it| it.1);
    let mut renames = Vec::new();
    if ["t", "c"].iter().all(has) && !has(&"close") && is_bars(&header) {
        // Only case tells the ticker from the time.
        if header.iter().any(|name| name == "t") {
            table.rename("T", "ticker");
            table.rename("t", "timestamp");
        }
        renames.extend(POLYGON_LETTERS);
        basis = table.column(&["adjusted"])?.and_then(|flags| basis_of_reply(flags, table.len()));
    }
    if !has(&"date") {
        renames.push(("window_start", "date"));
    }
    if !["dividend", "dividends"].iter().any(has) && has(&"split_ratio") {
        renames.push(("ex-dividend", "dividend"));
    }
    for (theirs, ours) in renames {
        spelled(theirs).into_iter().for_each(|theirs| table.rename(theirs, ours));
    }
    Ok(basis)
}

/// A wide table of AT&T and Citigroup has the columns `T` and `C` too, beside a column of dates.
fn is_bars(header: &[String]) -> bool {
    let others = ["vw", "n", "otc", "ticker", "symbol", "adjusted"];
    let is_polygons = |name: &String| {
        POLYGON_LETTERS.iter().map(|it| it.0).chain(others).any(|known| same_name(name, known))
    };
    let has_index =
        header.first().is_some_and(String::is_empty) && header.iter().any(|it| it == "vw");
    header.iter().skip(has_index.into()).all(is_polygons)
}

fn basis_of_reply(adjusted: Column, rows: usize) -> Option<PriceBasis> {
    let all_say = |flag| (0..rows).all(|row| adjusted.text(row).eq_ignore_ascii_case(flag));
    let meanings = [("true", PriceBasis::SplitAdjusted), ("false", PriceBasis::Raw)];
    meanings.into_iter().find(|(flag, _)| all_say(flag)).map(|it| it.1)
}
