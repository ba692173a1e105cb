//! What one share, bought at an auction, comes to. It depends on no portfolio, so every cell agrees.

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::table::quote;
use pit_ledger::{Auction, DividendTreatment, Market};

use super::Fate;
use crate::Config;

/// The sessions over which the returns after a score or a pick are measured.
pub(crate) const HORIZONS: [usize; 3] = [1, 5, 20];

/// The bars, indexed for looking up many holdings. Symbols and days are the market's indexes.
pub(crate) struct Prices {
    pub(crate) market: Market,
    /// For each symbol, the day and size of its splits, and of its dividends.
    splits: Vec<Vec<(usize, f64)>>,
    pub(crate) dividends: Vec<Vec<(usize, f64)>>,
    counts_dividends: bool,
    delisting_returns: Vec<Option<f64>>,
    /// The auction at which orders fill.
    pub(crate) auction: Auction,
}

/// An auction at which a symbol can be traded.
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
    /// `listed_return` gives a symbol's own delisting return, if it has one.
    pub(crate) fn new(
        market: Market,
        auction: Auction,
        config: &Config,
        listed_return: impl Fn(usize) -> Option<f64>,
    ) -> Result<Self> {
        let symbols = 0..market.symbols().len();
        let has_open = |symbol| {
            (0..market.dates().len()).any(|day| market.fill_price(symbol, day, auction).is_some())
        };
        if auction == Auction::Open && !symbols.clone().any(has_open) {
            let (what, hint) = match config.decision.is_portfolio() {
                true => ("orders fill", "add an `open` column, or set `decide_at` to `close`"),
                false => ("picks trade", "add an `open` column"),
            };
            let cause = format!("{what} at the open, and these bars have no opening prices");
            return Err(Error::new(cause).hint(hint));
        }
        Ok(Self {
            splits: market.splits_by_symbol(),
            dividends: market.dividends_by_symbol(),
            counts_dividends: config.assumptions.dividend_treatment != DividendTreatment::Ignore,
            delisting_returns: symbols
                .map(|it| listed_return(it).or(config.delisting_return))
                .collect(),
            auction,
            market,
        })
    }

    pub(crate) fn name(&self, symbol: usize) -> &str {
        &self.market.symbols()[symbol]
    }

    pub(crate) fn entry(&self, symbol: usize, date: Date) -> Result<Entry, Fate> {
        let day = self.market.dates().binary_search(&date).map_err(|_| Fate::NoBar)?;
        match self.market.fill_price(symbol, day, self.auction) {
            Some(price) => Ok(Entry { symbol, day, price }),
            None if self.market.bar(symbol, day).is_some_and(|bar| bar.halted) => Err(Fate::Halted),
            None => Err(Fate::NoBar),
        }
    }

    /// Holds until the first auction, `days` trading days on or later, at which it can be sold.
    pub(crate) fn hold(&self, entry: Entry, days: usize) -> Holding {
        let (symbol, due) = (entry.symbol, entry.day + days);
        let last_day = self.market.last_day(symbol);
        let last_close = self.market.mark(symbol, last_day);
        let sale = (due..=last_day)
            .find_map(|day| Some((day, self.market.fill_price(symbol, day, self.auction)?)));
        let (fate, exit_day, exit_price) = match sale {
            Some((day, price)) if day == due => (Fate::Traded, day, Some(price)),
            Some((day, price)) => (Fate::SoldLate, day, Some(price)),
            None if last_day + 1 == self.market.dates().len() => {
                (Fate::StillHeld, last_day, Some(last_close))
            }
            None => (
                Fate::Delisted,
                last_day,
                self.delisting_return(symbol).map(|it| last_close * (1.0 + it)),
            ),
        };
        let gain = exit_price.map(|price| self.gain(entry, exit_day, price));
        Holding { entry, fate, exit_day, exit_price, gain }
    }

    /// A long position's return if it leaves at this price, with splits and dividends.
    pub(crate) fn gain(&self, entry: Entry, exit_day: usize, exit_price: f64) -> f64 {
        let symbol = entry.symbol;
        let shares_on = |day| self.split_ratio(symbol, entry.day, day);
        let dividends = if self.counts_dividends { &self.dividends[symbol][..] } else { &[] };
        let income: f64 = between(dividends, entry.day, exit_day)
            .map(|(day, amount)| shares_on(day) * amount)
            .sum();
        (shares_on(exit_day) * exit_price + income) / entry.price - 1.0
    }

    /// A long position's return over so many sessions, unless the bars end first. One that is
    /// delisted on the way at no declared return leaves at its last close.
    pub(crate) fn gain_over(&self, entry: Entry, sessions: usize) -> Option<f64> {
        (entry.day + sessions < self.market.dates().len()).then(|| {
            let held = self.hold(entry, sessions);
            held.gain.unwrap_or_else(|| self.delisted_at(held, 0.0).gain.unwrap_or_default())
        })
    }

    /// A holding as it would be if this were the return of every delisting.
    pub(crate) fn delisted_at(&self, holding: Holding, delisting_return: f64) -> Holding {
        if holding.fate != Fate::Delisted {
            return holding;
        }
        let price =
            self.market.mark(holding.entry.symbol, holding.exit_day) * (1.0 + delisting_return);
        let gain = self.gain(holding.entry, holding.exit_day, price);
        Holding { exit_price: Some(price), gain: Some(gain), ..holding }
    }

    /// Whether an entry is at an open that only repeats the last close.
    pub(crate) fn is_stale(&self, Entry { symbol, day, price }: Entry) -> bool {
        self.auction == Auction::Open && day > 0 && self.market.mark(symbol, day - 1) == price
    }

    pub(crate) fn delisting_return(&self, symbol: usize) -> Option<f64> {
        self.delisting_returns[symbol]
    }

    /// The market's day of the first of `sessions` that has bars, and that of the last.
    pub(crate) fn first_and_last(&self, sessions: &[Date]) -> Result<(usize, usize)> {
        let dates = self.market.dates();
        let mut priced = sessions.iter().filter_map(|day| dates.binary_search(day).ok());
        let Some(first) = priced.next() else {
            let (from, to) = (dates[0], dates[dates.len() - 1]);
            let cause =
                format!("the bars run from {from} to {to}, and hold none of the run's sessions");
            return Err(Error::new(cause).hint("add bars, or move `start` and `end`"));
        };
        Ok((first, priced.next_back().unwrap_or(first)))
    }

    /// Refuses a benchmark that cannot be bought on the first day.
    pub(crate) fn check_benchmark(&self, symbol: usize, day: usize) -> Result<()> {
        let (name, date) = (quote(self.name(symbol)), self.market.dates()[day]);
        let price = if self.auction == Auction::Open { "opening" } else { "closing" };
        self.entry(symbol, date).map(drop).map_err(|_| {
            Error::new(format!("the benchmark {name} has no {price} price on {date}"))
                .hint("add its bars for the whole window")
        })
    }

    /// The shares that one share at the close of `after` has become on `through`.
    pub(crate) fn split_ratio(&self, symbol: usize, after: usize, through: usize) -> f64 {
        between(&self.splits[symbol], after, through).map(|(_, ratio)| ratio).product()
    }
}

/// The config's benchmark, by a way to find a symbol.
pub(crate) fn benchmark(
    config: &Config,
    find: impl Fn(&str) -> Option<usize>,
) -> Result<Option<usize>> {
    let found = config.benchmark_symbol.as_deref().map(|name| {
        find(name).ok_or_else(|| {
            Error::new(format!("there are no bars for the benchmark {}", quote(name)))
                .hint("add them, or change `benchmark_symbol`")
        })
    });
    found.transpose()
}

fn between(
    events: &[(usize, f64)],
    after: usize,
    through: usize,
) -> impl Iterator<Item = (usize, f64)> {
    let later = &events[events.partition_point(|event| event.0 <= after)..];
    later.iter().copied().take_while(move |event| event.0 <= through)
}
