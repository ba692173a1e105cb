//! One security's rows of one day, as a bar with its split and its dividends.

use pit_base::Result;

use super::row::Row;
use crate::prices::bars::PRICES;
use crate::prices::history::History;
use crate::prices::quotes::Quote;
use crate::prices::series::{Dividend, SPLIT_RATIOS, Split};
use crate::table::Origin;

/// The legacy file repeats a day's row for each of its distributions. `before` is the security's last
/// cumulative factor.
pub(super) fn add(
    history: &mut History,
    rows: &mut Vec<Row>,
    before: Option<f64>,
    origin: &Origin,
) -> Result<()> {
    let moment = rows[0].moment;
    rows.sort_by_key(|row| (row.gained.map(f64::to_bits), row.cash[0].map(f64::to_bits)));
    rows.dedup_by_key(|row| (row.price, row.gained, row.cash[0], row.pay_date));
    let wrong = |row: &Row, what| {
        origin.error(row.line.into(), format!("this row's {what} cannot be right"))
    };
    for row in &*rows {
        // A price of 0 is none, and a negative one is the middle of bid and ask.
        let Some(price) = row.price.filter(|price| *price != 0.0) else { continue };
        if !PRICES.contains(&price.abs()) || row.open.is_some_and(f64::is_nan) {
            return Err(wrong(row, "price"));
        }
        let open = row.open.filter(|open| PRICES.contains(open));
        history.quotes.expect(1, &origin.path);
        history.quotes.push(Quote {
            moment,
            open,
            close: price.abs(),
            adjusted: 0.0,
            range: row.range,
            dividend: 0.0,
            is_flat: Some(open.is_none_or(|open| open == price)),
            line: row.line,
        });
    }
    rows.retain(|row| row.gained != Some(-1.0));
    let Some(first) = rows.first() else { return Ok(()) };
    let ratio = ratio(rows, before);
    if !SPLIT_RATIOS.contains(&ratio) {
        return Err(wrong(first, "factor"));
    }
    history.listed.splits.extend((ratio != 1.0).then_some(Split { date: moment.date, ratio }));
    for (row, cash) in rows.iter().flat_map(|row| row.cash.map(|cash| (row, cash))) {
        let Some(cash) = cash.filter(|cash| *cash != 0.0) else { continue };
        // A spin-off is listed both as its value and as the factor that this is of the price.
        let share = cash / row.price.unwrap_or(0.0).abs();
        if (share / row.gained.unwrap_or(ratio - 1.0) - 1.0).abs() < 0.01 {
            continue;
        }
        // CRSP's amounts are for a share of the day before.
        let (ex_date, amount) = (moment.date, cash / ratio);
        if !(0.0..=*PRICES.end()).contains(&amount) {
            return Err(wrong(row, "dividend"));
        }
        let pay_date = row.pay_date.filter(|paid| *paid >= ex_date);
        history.listed.dividends.push(Dividend { ex_date, pay_date, amount });
    }
    Ok(())
}

fn ratio(rows: &[Row], before: Option<f64>) -> f64 {
    let gained = rows.iter().filter_map(|row| Some(1.0 + row.gained?));
    let cumulative = || {
        let (before, now) = (before?, rows[0].cumulative?);
        (before != 0.0 && now != 0.0).then(|| before / now)
    };
    let of_day = gained.reduce(|a, b| a * b).or(rows[0].factor.filter(|it| *it != 0.0));
    of_day.or_else(cumulative).unwrap_or(1.0)
}
