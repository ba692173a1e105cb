//! An invented market of eight funds, on real NYSE sessions.
//!
//! Log returns follow a four-factor model with stochastic volatility, so the funds are correlated
//! as real funds of their kinds are. A third of the variance falls overnight, and a price opens
//! lower by its dividend on the ex-date.

use std::fmt::Write as _;
use std::path::Path;

use jiff::ToSpan as _;
use jiff::civil::Date;
use pit_base::{Random, Result};
use pit_calendar::nyse;

const SESSIONS_A_YEAR: f64 = 252.0;
const OVERNIGHT_SHARE: f64 = 1.0 / 3.0;

/// Shares, foreign markets, bonds and gold.
const FACTORS: usize = 4;

/// What makes one kind of fund differ from another. Rates and volatilities are yearly.
struct Kind {
    symbol: &'static str,
    /// The mean log return, dividends included.
    total_return: f64,
    /// The volatility that the fund takes from each factor, with its sign.
    loadings: [f64; FACTORS],
    /// The idiosyncratic volatility.
    own_volatility: f64,
    /// The yield and the months from one dividend to the next, for a fund that pays any.
    dividends: Option<(f64, i8)>,
}

impl Kind {
    const fn new(symbol: &'static str, total_return: f64, loadings: [f64; FACTORS]) -> Self {
        Self { symbol, total_return, loadings, own_volatility: 0.02, dividends: None }
    }

    const fn own_volatility(self, own_volatility: f64) -> Self {
        Self { own_volatility, ..self }
    }

    const fn paying(self, dividend_yield: f64, months: i8) -> Self {
        Self { dividends: Some((dividend_yield, months)), ..self }
    }
}

const KINDS: [Kind; 8] = [
    Kind::new("ZBOND", 0.025, [-0.006, 0.0, 0.045, 0.0]).paying(0.028, 1),
    Kind::new("ZEMRG", 0.05, [0.145, 0.11, 0.0, 0.02]).own_volatility(0.08).paying(0.026, 6),
    Kind::new("ZGOLD", 0.035, [0.005, 0.03, 0.04, 0.135]),
    Kind::new("ZGROW", 0.12, [0.18, 0.0, 0.0, 0.0]).own_volatility(0.07).paying(0.008, 3),
    Kind::new("ZINTL", 0.06, [0.14, 0.07, 0.0, 0.01]).own_volatility(0.05).paying(0.03, 6),
    Kind::new("ZLCAP", 0.10, [0.155, 0.0, 0.0, 0.0]).paying(0.018, 3),
    Kind::new("ZREIT", 0.07, [0.14, 0.0, 0.05, 0.0]).own_volatility(0.11).paying(0.038, 3),
    Kind::new("ZSCAP", 0.09, [0.18, 0.0, -0.01, 0.0]).own_volatility(0.09).paying(0.013, 3),
];

/// Funds in alphabetical order, each with a bar for every session.
///
/// ```
/// use jiff::civil::date;
/// let market = pit_synth::market::Market::generate(7, date(2024, 1, 1), date(2024, 12, 31));
/// assert_eq!(market.funds.len(), 8);
/// assert_eq!(market.funds[0].bars.len(), 252);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Market {
    pub funds: Vec<Fund>,
}

/// One invented fund.
#[derive(Debug, Clone, PartialEq)]
pub struct Fund {
    pub symbol: &'static str,
    /// Its prices, oldest first.
    pub bars: Vec<Bar>,
    dividends: Vec<Dividend>,
}

/// A session's prices as traded, in dollars and whole cents.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bar {
    pub date: Date,
    open: f64,
    high: f64,
    low: f64,
    pub close: f64,
    volume: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Dividend {
    ex_date: Date,
    /// A later weekday, which may be a market holiday.
    pay_date: Date,
    amount: f64,
}

impl Market {
    /// The funds' symbols, which are the same for every seed.
    pub fn symbols() -> impl Iterator<Item = &'static str> {
        KINDS.iter().map(|kind| kind.symbol)
    }

    /// The market of `seed`, over the sessions from `start` to `end`. It is the same on every
    /// platform.
    pub fn generate(seed: u64, start: Date, end: Date) -> Self {
        let days = common_moves(seed, start, end);
        Self { funds: KINDS.iter().map(|kind| fund(seed, kind, &days)).collect() }
    }

    /// Writes `prices/SYMBOL.csv` and `dividends.csv` under `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut dividends = String::from("symbol,ex_date,pay_date,amount\n");
        for Fund { symbol, bars, dividends: paid } in &self.funds {
            let mut prices = String::from("date,open,high,low,close,volume\n");
            // Writing to a string cannot fail.
            for Bar { date, open, high, low, close, volume } in bars {
                let _ = writeln!(prices, "{date},{open:.2},{high:.2},{low:.2},{close:.2},{volume}");
            }
            for Dividend { ex_date, pay_date, amount } in paid {
                let _ = writeln!(dividends, "{symbol},{ex_date},{pay_date},{amount:.4}");
            }
            pit_base::atomic::write(&folder.join(format!("prices/{symbol}.csv")), prices)?;
        }
        pit_base::atomic::write(&folder.join("dividends.csv"), dividends)
    }
}

/// What all funds share on one session.
struct Day {
    date: Date,
    /// Volatility as a multiple of the usual.
    turbulence: f64,
    overnight: [f64; FACTORS],
    intraday: [f64; FACTORS],
}

fn common_moves(seed: u64, start: Date, end: Date) -> Vec<Day> {
    let mut random = Random::new(seed, "market factors");
    let mut log_turbulence = 0.0;
    nyse::sessions(start, end)
        .map(|date| {
            let overnight = std::array::from_fn(|_| random.normal());
            let intraday: [f64; FACTORS] = std::array::from_fn(|_| random.normal());
            // The offset keeps the mean variance near 1.
            let turbulence = libm::exp(log_turbulence - 0.12);
            // Log volatility is an AR(1) process with a leverage effect: it rises after shares fall.
            log_turbulence = 0.98 * log_turbulence - 0.04 * intraday[0] + 0.055 * random.normal();
            Day { date, turbulence, overnight, intraday }
        })
        .collect()
}

fn fund(seed: u64, kind: &Kind, days: &[Day]) -> Fund {
    let mut random = Random::new(seed, &format!("market fund {}", kind.symbol));
    let mut close = cents(30.0 + 120.0 * random.uniform());
    let usual_volume = 500_000.0 + 8_000_000.0 * random.uniform();
    let ex_day = 15 + random.below(10) as i8;
    let daily_variance = kind.loadings.iter().chain([&kind.own_volatility]).map(|x| x * x);
    let daily_volatility = (daily_variance.sum::<f64>() / SESSIONS_A_YEAR).sqrt();

    let mut fund = Fund { symbol: kind.symbol, bars: Vec::new(), dividends: Vec::new() };
    for day in days {
        let paid_this_month = (fund.dividends.last())
            .is_some_and(|last| last.ex_date.first_of_month() == day.date.first_of_month());
        if let Some((dividend_yield, months)) = kind.dividends
            && day.date.month() % months == 0
            && day.date.day() >= ex_day
            && !paid_this_month
        {
            let usual = close * dividend_yield * f64::from(months) / 12.0;
            let dividend = dividend(day.date, usual, &mut random);
            close -= dividend.amount;
            fund.dividends.push(dividend);
        }
        let mut growth = |factors: &[f64; FACTORS], share_of_day: f64| {
            let common: f64 = kind.loadings.iter().zip(factors).map(|(a, b)| a * b).sum();
            let shock = day.turbulence * (common + kind.own_volatility * random.normal());
            let years = share_of_day / SESSIONS_A_YEAR;
            libm::exp(kind.total_return * years + shock * years.sqrt())
        };
        let open = cents(close * growth(&day.overnight, OVERNIGHT_SHARE));
        close = cents(open * growth(&day.intraday, 1.0 - OVERNIGHT_SHARE));
        let mut reach = || 0.4 * daily_volatility * day.turbulence * random.normal().abs();
        let high = cents(open.max(close) * (1.0 + reach()));
        let low = cents(open.min(close) * (1.0 - reach()));
        let volume = (usual_volume * day.turbulence * libm::exp(0.3 * random.normal())) as u64;
        fund.bars.push(Bar { date: day.date, open, high, low, close, volume: volume.max(1) });
    }
    fund
}

/// It is paid 3 to 18 days after its ex-date, so that some are still owed when the quarter turns.
fn dividend(ex_date: Date, usual: f64, random: &mut Random) -> Dividend {
    let amount = (usual * (0.85 + 0.3 * random.uniform()) * 1e4).ceil() / 1e4;
    let due = ex_date.saturating_add((3 + random.below(14) as i64).days());
    let weekend_left = match due.weekday().to_monday_one_offset() {
        weekend @ 6.. => 8 - weekend,
        _ => 0,
    };
    Dividend { ex_date, pay_date: due.saturating_add(weekend_left.days()), amount }
}

fn cents(price: f64) -> f64 {
    (price * 100.0).round().max(1.0) / 100.0
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn market(seed: u64) -> Market {
        Market::generate(seed, date(2012, 1, 1), date(2024, 12, 31))
    }

    fn returns(market: &Market, symbol: &str) -> Vec<f64> {
        let fund = market.funds.iter().find(|fund| fund.symbol == symbol).unwrap();
        fund.bars.windows(2).map(|pair| pair[1].close / pair[0].close - 1.0).collect()
    }

    fn mean_product(a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64
    }

    #[test]
    fn bars_and_dividends_are_well_formed() {
        for fund in (0..3).flat_map(|seed| market(seed).funds) {
            assert_eq!(fund.bars.len(), 3270);
            for bar in &fund.bars {
                assert!(0.0 < bar.low && bar.low <= bar.open.min(bar.close), "{bar:?}");
                assert!(bar.high >= bar.open.max(bar.close), "{bar:?}");
            }
            assert!([0, 26, 52, 156].contains(&fund.dividends.len()), "{}", fund.symbol);
            for Dividend { ex_date, pay_date, amount } in fund.dividends {
                assert!(nyse::is_session(ex_date) && pay_date > ex_date && amount > 0.0);
                assert!(pay_date.weekday().to_monday_one_offset() <= 5);
            }
        }
    }

    #[test]
    fn funds_move_as_their_kinds_do() {
        let market = market(1);
        let [large, small, bond] = ["ZLCAP", "ZSCAP", "ZBOND"].map(|name| returns(&market, name));
        let volatility = |a| (mean_product(a, a) * SESSIONS_A_YEAR).sqrt();
        let correlation =
            |a, b| mean_product(a, b) * SESSIONS_A_YEAR / (volatility(a) * volatility(b));
        assert!((0.12..0.20).contains(&volatility(&large)));
        assert!((0.03..0.07).contains(&volatility(&bond)));
        assert!((0.8..0.95).contains(&correlation(&large, &small)));
        assert!((-0.3..0.1).contains(&correlation(&large, &bond)));
    }

    #[test]
    fn prices_open_lower_by_the_dividend() {
        let bond = &market(1).funds[0];
        let (mut drops, mut amounts) = (0.0, 0.0);
        for dividend in &bond.dividends {
            let ex = bond.bars.partition_point(|bar| bar.date < dividend.ex_date);
            drops += bond.bars[ex - 1].close - bond.bars[ex].open;
            amounts += dividend.amount;
        }
        assert!((0.8..1.2).contains(&(drops / amounts)), "{drops} against {amounts}");
    }
}
