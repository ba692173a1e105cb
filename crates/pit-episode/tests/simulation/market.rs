//! Invented stocks with heavy tails, which share a rising market and have no alpha but for news.

use std::fmt::Write;

use jiff::civil::{Date, date};
use pit_base::Random;
use pit_test_support::simulation::heavy;

pub(crate) const STOCKS: usize = 12;
pub(crate) const BENCHMARK: &str = "MKT";
/// The market's mean return in a session: about 10% a year.
pub(crate) const DRIFT: f64 = 0.0004;
/// Standard deviations over a session.
pub(crate) const MARKET_DEVIATION: f64 = 0.01;
pub(crate) const OWN_DEVIATION: f64 = 0.02;
/// Events are followed for 20 sessions.
const SESSIONS_AFTER: usize = 21;

/// A number for each stock.
pub(crate) type ByStock = [f64; STOCKS];

pub(crate) fn symbol(stock: usize) -> String {
    char::from(b'A' + stock as u8).to_string()
}

pub(crate) fn cik(stock: usize) -> u64 {
    stock as u64 + 1
}

/// From 0.5 to 1.5, so that the universe's is 1.
pub(crate) fn beta(stock: usize) -> f64 {
    0.5 + stock as f64 / (STOCKS - 1) as f64
}

/// The first `count` sessions of 2022 and after.
pub(crate) fn sessions(count: usize) -> Vec<Date> {
    pit_calendar::nyse::sessions(date(2022, 1, 1), date(2030, 1, 1)).take(count).collect()
}

pub(crate) fn tickers() -> String {
    let rows = (0..STOCKS).map(|stock| format!("{},{}\n", cik(stock), symbol(stock)));
    format!("cik,symbol\n{}", String::from_iter(rows))
}

/// A table of bars, in which each stock gains its `alphas` from each session's open to its close.
pub(crate) fn bars(alphas: &[ByStock], has_benchmark: bool, random: &mut Random) -> String {
    // Night and day each have half the variance. The limit keeps prices positive.
    let mut shock = |size: f64| (size * 0.5_f64.sqrt() * heavy(4.0, random)).clamp(-0.3, 0.3);
    let mut table = "date,symbol,open,close\n".to_owned();
    let (mut benchmark, mut prices) = (100.0, [100.0; STOCKS]);
    let mut write = |day: &str, symbol: &str, price: &mut f64, [night, daytime]: [f64; 2]| {
        let open = *price * (1.0 + night);
        *price = open * (1.0 + daytime);
        writeln!(table, "{day},{symbol},{open},{price}").unwrap();
    };
    let days = [date(2021, 12, 31)].into_iter().chain(sessions(alphas.len() + SESSIONS_AFTER));
    let none = &[0.0; STOCKS];
    for (day, alphas) in days.zip([none].into_iter().chain(alphas).chain(std::iter::repeat(none))) {
        let (day, market) =
            (day.to_string(), [(); 2].map(|()| DRIFT / 2.0 + shock(MARKET_DEVIATION)));
        if has_benchmark {
            write(&day, BENCHMARK, &mut benchmark, market);
        }
        for (stock, price) in prices.iter_mut().enumerate() {
            let [night, daytime] = market.map(|it| beta(stock) * it + shock(OWN_DEVIATION));
            write(&day, &symbol(stock), price, [night, daytime + alphas[stock]]);
        }
    }
    table
}

/// So many different stocks, drawn at random.
pub(crate) fn some_stocks(count: usize, random: &mut Random) -> Vec<usize> {
    let mut stocks = Vec::from_iter(0..STOCKS);
    random.shuffle(&mut stocks);
    stocks.truncate(count);
    stocks
}
