//! Prices: random walks that jump when a filing is accepted. Text predicts nothing else in them.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use pit_base::Random;
use pit_calendar::nyse;
use pit_input::table::CsvWriter;

use super::companies::Company;
use super::recipe::Recipe;
use super::schedule::Planted;

/// The symbol of a fund that follows the invented market.
pub const BENCHMARK: &str = "ZMARKET";

/// Standard deviations of the return over one night or one trading day.
const MARKET_DEVIATION: f64 = 0.003;
const OWN_DEVIATION: f64 = 0.005;
/// The calendar days by which the bars begin before the filings, and end after them.
const DAYS_BEFORE: i32 = 7;
const DAYS_AFTER: i32 = 35;

pub(super) fn table(recipe: &Recipe, companies: &[Company], filings: &[Planted]) -> CsvWriter {
    let (first, last) = (recipe.start - DAYS_BEFORE.days(), recipe.end + DAYS_AFTER.days());
    let sessions: Vec<Date> = nyse::sessions(first, last).collect();
    // Prices are seen at each session's open and close.
    let quotes: Vec<Timestamp> = (sessions.iter())
        .flat_map(|&day| [nyse::opening_bell(day), nyse::closing_bell(day)])
        .collect();
    let mut jumps = vec![Vec::new(); companies.len()];
    for filing in filings {
        let first_to_know =
            quotes.partition_point(|&at| Some(at) <= filing.row.times.acceptance_at);
        jumps[filing.company].push((first_to_know, filing.jump));
    }

    let random = &mut Random::new(recipe.seed, "synthetic bars");
    let market: Vec<f64> =
        quotes.iter().map(|_| 1.0 + MARKET_DEVIATION * random.normal()).collect();
    let mut table = CsvWriter::new(&["date", "symbol", "open", "close"]);
    write_series(&mut table, BENCHMARK, &sessions, 100.0, &market);
    for (company, jumps) in companies.iter().zip(jumps) {
        let mut growth: Vec<f64> =
            market.iter().map(|shared| shared + OWN_DEVIATION * random.normal()).collect();
        for (quote, jump) in jumps {
            growth[quote] *= 1.0 + jump;
        }
        let first_price = 20.0 + 180.0 * random.uniform();
        write_series(&mut table, &company.symbol, &sessions, first_price, &growth);
    }
    table
}

fn write_series(
    table: &mut CsvWriter,
    symbol: &str,
    days: &[Date],
    mut price: f64,
    growth: &[f64],
) {
    for (&day, &night_and_day) in days.iter().zip(growth.as_chunks::<2>().0) {
        let [open, close] = night_and_day.map(|growth| {
            price *= growth;
            (price * 1e4).round() / 1e4
        });
        table.row([day.into(), symbol.into(), open.into(), close.into()]);
    }
}
