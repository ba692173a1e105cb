//! What one share, bought at an open, comes to. It depends on no portfolio, so every cell agrees.

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_ledger::{Auction, DividendTreatment, Market};

use super::Fate;
use crate::Config;

/// The bars, indexed for looking up many holdings. Symbols and days are the market's indexes.
pub(crate) struct Prices {
    pub(crate) market: Market,
    /// For each symbol, the day and size of its splits, and of the dividends that count.
    splits: Vec<Vec<(usize, f64)>>,
    dividends: Vec<Vec<(usize, f64)>>,
    delisting_return: Option<f64>,
}

/// An open at which a symbol can be traded.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) symbol: usize,
    pub(crate) day: usize,
    pub(crate) price: f64,
}

/// One share's life from its entry.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Holding {
    pub(crate) entry: Entry,
    pub(crate) fate: Fate,
    pub(crate) exit_day: usize,
    pub(crate) exit_price: Option<f64>,
    /// A long position's return, with splits and dividends.
    pub(crate) gain: Option<f64>,
}

impl Prices {
    pub(crate) fn new(market: Market, config: &Config) -> Result<Self> {
        let symbols = 0..market.symbols().len();
        let has_open = |symbol| {
            (0..market.dates().len())
                .any(|day| market.fill_price(symbol, day, Auction::Open).is_some())
        };
        if !symbols.clone().any(has_open) {
            return Err(Error::new(
                "picks trade at the open, and these bars have no opening prices",
            )
            .hint("add an `open` column"));
        }
        let counts = config.assumptions.dividend_treatment != DividendTreatment::Ignore;
        let dividends = |symbol| market.dividends(symbol).filter(|_| counts).collect();
        Ok(Self {
            splits: symbols.clone().map(|symbol| market.splits(symbol).collect()).collect(),
            dividends: symbols.map(dividends).collect(),
            delisting_return: config.delisting_return,
            market,
        })
    }

    pub(crate) fn name(&self, symbol: usize) -> &str {
        &self.market.symbols()[symbol]
    }

    pub(crate) fn entry(&self, symbol: usize, date: Date) -> Result<Entry, Fate> {
        let day = self.market.dates().binary_search(&date).map_err(|_| Fate::NoBar)?;
        match self.market.fill_price(symbol, day, Auction::Open) {
            Some(price) => Ok(Entry { symbol, day, price }),
            None if self.market.bar(symbol, day).is_some_and(|bar| bar.halted) => Err(Fate::Halted),
            None => Err(Fate::NoBar),
        }
    }

    /// Holds until the first open, `days` trading days on or later, at which it can be sold.
    pub(crate) fn hold(&self, entry: Entry, days: usize) -> Holding {
        let (symbol, due) = (entry.symbol, entry.day + days);
        let last_day = self.market.last_day(symbol);
        let last_close = self.market.mark(symbol, last_day);
        let sale = (due..=last_day)
            .find_map(|day| Some((day, self.market.fill_price(symbol, day, Auction::Open)?)));
        let (fate, exit_day, exit_price) = match sale {
            Some((day, price)) if day == due => (Fate::Traded, day, Some(price)),
            Some((day, price)) => (Fate::SoldLate, day, Some(price)),
            None if last_day + 1 == self.market.dates().len() => {
                (Fate::StillHeld, last_day, Some(last_close))
            }
            None => {
                (Fate::Delisted, last_day, self.delisting_return.map(|it| last_close * (1.0 + it)))
            }
        };
        let shares_on = |day| self.split_ratio(symbol, entry.day, day);
        let income: f64 = between(&self.dividends[symbol], entry.day, exit_day)
            .map(|(day, amount)| shares_on(day) * amount)
            .sum();
        let gain =
            exit_price.map(|price| (shares_on(exit_day) * price + income) / entry.price - 1.0);
        Holding { entry, fate, exit_day, exit_price, gain }
    }

    /// The shares that one share at the close of `after` has become on `through`.
    pub(crate) fn split_ratio(&self, symbol: usize, after: usize, through: usize) -> f64 {
        between(&self.splits[symbol], after, through).map(|(_, ratio)| ratio).product()
    }
}

fn between(
    events: &[(usize, f64)],
    after: usize,
    through: usize,
) -> impl Iterator<Item = (usize, f64)> {
    let later = &events[events.partition_point(|event| event.0 <= after)..];
    later.iter().copied().take_while(move |event| event.0 <= through)
}
