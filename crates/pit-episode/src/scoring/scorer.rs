//! Bars, tickers and assumptions, loaded once for every cell of a run.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::civil::Date;
use pit_base::{Digest, Error, Result};
use pit_input::table::quote;
use pit_input::tickers::Tickers;
use pit_ledger::{Auction, Market};
use pit_release::{ArmRows, Row};

use super::Fate;
use super::prices::{Entry, Holding, Prices};
use super::securities::{Listing, Securities};
use crate::Config;
use crate::decision::Choice;

/// Says what a pick would trade, and what one share of it would come to.
pub struct Scorer {
    pub(crate) config: Config,
    pub(crate) prices: Prices,
    pub(crate) tickers: Tickers,
    pub(crate) securities: Securities,
    pub(crate) benchmark: Option<usize>,
    digests: (Digest, Digest),
}

#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// Its rows as the main arm has them. A row's position is the same in every arm.
    pub rows: &'a ArmRows,
    /// Its first day. Earlier rows are there to be read, and count in no gap.
    pub start: Date,
    pub sessions: &'a [Date],
}

impl Scorer {
    /// Reads the config's bars and ticker map. Without `bars_path` there is no scorer.
    pub fn load(config: &Config) -> Result<Option<Self>> {
        let (Some(files), Some(tickers)) = (config.price_files(), &config.tickers_path) else {
            return Ok(None);
        };
        let (bars, tickers) = (&files.prices, Tickers::read(tickers)?);
        let mut market = Market::load(&files)?;
        let digests = (market.digest_v1(), tickers.digest());
        let securities = Securities::join(&tickers, &mut market);
        let prices = Prices::new(market, config).map_err(|error| error.in_file(bars))?;
        let find_benchmark = |name: &str| {
            prices.market.symbol(name).ok_or_else(|| {
                Error::new(format!("there are no bars for the benchmark {}", quote(name)))
                    .in_file(bars)
                    .hint("add them, or change `benchmark_symbol`")
            })
        };
        let benchmark = config.benchmark_symbol.as_deref().map(find_benchmark).transpose()?;
        Ok(Some(Self { config: config.clone(), prices, tickers, securities, benchmark, digests }))
    }

    /// The digests of what the bars and the ticker map say, whatever their files' names and layout.
    pub fn digests(&self) -> (Digest, Digest) {
        self.digests
    }

    /// The days on which any symbol has a bar.
    pub(crate) fn days(&self) -> impl Iterator<Item = Date> {
        self.prices.market.dates().iter().copied()
    }

    /// The market's days from the first session to the day when the last one's picks are due to
    /// leave, which may lie past the end of the bars. It refuses bars that cannot score them.
    pub(crate) fn span(&self, scope: Scope) -> Result<Range<usize>> {
        let in_bars =
            |error: Error| error.in_file(self.config.bars_path.clone().unwrap_or_default());
        let dates = self.prices.market.dates();
        let mut priced = scope.sessions.iter().filter_map(|day| dates.binary_search(day).ok());
        let Some(first) = priced.next() else {
            let (from, to) = (dates[0], dates[dates.len() - 1]);
            let cause =
                format!("the bars run from {from} to {to}, and hold none of the run's sessions");
            return Err(in_bars(Error::new(cause).hint("add bars, or move `start` and `end`")));
        };
        let days = first..priced.next_back().unwrap_or(first) + self.config.hold_sessions + 1;
        let treatment = self.config.assumptions.dividend_treatment;
        self.prices.market.check_dividends(treatment, days.clone()).map_err(in_bars)?;
        if let Some(symbol) =
            self.benchmark.filter(|&it| self.prices.entry(it, dates[first]).is_err())
        {
            let (name, day) = (quote(self.prices.name(symbol)), dates[first]);
            let cause = format!("the benchmark {name} has no opening price on {day}");
            return Err(in_bars(Error::new(cause).hint("add its bars for the whole window")));
        }
        Ok(days)
    }

    /// Refuses a bad row of the bars that a pick or the benchmark could use. Others are warned of.
    pub(crate) fn check_rows(&self, scope: Scope) -> Result<()> {
        let market = &self.prices.market;
        let ciks: BTreeSet<u64> = scope.rows.iter().filter_map(|row| row.cik).collect();
        let listings = ciks.iter().flat_map(|cik| self.securities.all_of(*cik));
        let used = listings.filter_map(|listing| market.symbol(&listing.spell.symbol));
        let used: BTreeSet<usize> = used.chain(self.benchmark).collect();
        let span = self.span(scope)?;
        market.check_rows(span.clone(), |symbol| used.contains(&symbol))?;
        // A holding that cannot be sold when it is due stays on past the span.
        let later = span.end.min(market.dates().len())..market.dates().len();
        let is_stuck = |symbol| market.fill_price(symbol, later.start - 1, Auction::Open).is_none();
        market.check_rows(later.clone(), |symbol| used.contains(&symbol) && is_stuck(symbol))
    }

    /// For each of a session's picks, the holding that it would be, or why it cannot be one.
    pub(crate) fn plan(
        &self,
        rows: &ArmRows,
        session: Date,
        choices: &[Choice],
    ) -> Vec<Result<Holding, Fate>> {
        let mut picked = BTreeSet::new();
        let plan = |choice: &Choice| {
            let row = choice.row.ok_or(Fate::NotKnowable)?;
            if !picked.insert(row) {
                return Err(Fate::Duplicate);
            }
            let entry = self.entry(rows.row(row), session)?;
            if choice.weight == 0.0 {
                return Err(Fate::TooSmall);
            }
            Ok(self.prices.hold(entry, self.config.hold_sessions))
        };
        choices.iter().map(plan).collect()
    }

    /// A row trades the company that it is about, and never a co-filer.
    pub(crate) fn listing(&self, row: &Row, day: Date) -> Option<&Listing> {
        self.securities.of_company(row.cik?, day)
    }

    pub(crate) fn entry(&self, row: &Row, session: Date) -> Result<Entry, Fate> {
        let listing = self.listing(row, session).ok_or(Fate::NoTicker)?;
        self.prices.entry(listing.series.ok_or(Fate::NoBar)?, session)
    }

    /// `None` also where the benchmark has no price at the end, since any other day would mislead.
    pub(crate) fn benchmark_return(&self, from: Date, days: usize) -> Option<f64> {
        let holding = self.prices.hold(self.prices.entry(self.benchmark?, from).ok()?, days);
        holding.gain.filter(|_| matches!(holding.fate, Fate::Traded | Fate::StillHeld))
    }
}
