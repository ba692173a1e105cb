//! Bars, tickers and assumptions, loaded once for every cell of a run.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::tickers::Tickers;
use pit_ledger::{Auction, Market};
use pit_release::{ArmRows, RowView};

use super::Fate;
use super::listings::{Listing, Listings};
use super::prices::{Entry, Holding, Prices, benchmark};
use crate::decision::Choice;
use crate::market_files::{FiledPrices, MarketTables, Reading};
use crate::{Config, DataDigests};

/// Says what a pick would trade, and what one share of it would come to.
pub struct Scorer {
    pub(crate) config: Config,
    pub(crate) prices: Prices,
    pub(crate) tickers: Tickers,
    pub(crate) listings: Listings,
    pub(crate) benchmark: Option<usize>,
    pub(crate) reading: Reading,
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
    /// Reads the config's bars and any ticker map. Without bars there is no scorer.
    pub fn load(config: &Config) -> Result<Option<Self>> {
        let Some(files) = config.price_files() else { return Ok(None) };
        let tables = MarketTables::read(config, Tickers::read)?;
        let scorer = Self::new(config, FiledPrices::read(config, &files)?, tables);
        scorer.map(Some).map_err(|error| error.in_file(&files.prices))
    }

    pub(crate) fn new(
        config: &Config,
        filed: FiledPrices,
        mut tables: MarketTables,
    ) -> Result<Self> {
        let mut reading = tables.reading_beside(&filed);
        let (FiledPrices { mut data, inspection, .. }, MarketTables { tickers, returns, .. }) =
            (filed, tables);
        data.series.iter_mut().for_each(|series| series.bars.drop_ranges());
        let tickers = tickers.unwrap_or_default();
        let (listings, mut spliced) = Listings::join(&tickers, &data.series);
        let mut market = Market::lay_out(data.series, inspection);
        reading.digests.bars = Some(market.digest_v1());
        market.extend(&mut spliced);
        let names = market.symbols().to_vec();
        let listed_return = |symbol: usize| returns.as_ref()?.of(&names[symbol]);
        let prices = Prices::new(market, Auction::Open, config, listed_return)?;
        let benchmark = benchmark(config, |name| prices.market.symbol(name))?;
        Ok(Self { config: config.clone(), prices, tickers, listings, benchmark, reading })
    }

    /// The digests of what its files say, whatever their names and layout.
    pub fn digests(&self) -> DataDigests {
        self.reading.digests
    }

    /// The market's days from the first session to the day when the last one's picks are due to
    /// leave, which may lie past the end of the bars. It refuses bars that cannot score them.
    pub(crate) fn span(&self, scope: Scope) -> Result<Range<usize>> {
        let checked = || {
            let (first, last) = self.prices.first_and_last(scope.sessions)?;
            let days = first..last + self.config.hold_sessions + 1;
            let treatment = self.config.assumptions.dividend_treatment;
            self.prices.market.check_dividends(treatment, days.clone())?;
            self.benchmark.iter().try_for_each(|&it| self.prices.check_benchmark(it, first))?;
            Ok(days)
        };
        checked().map_err(|error: Error| {
            error.in_file(self.config.bars_path.clone().unwrap_or_default())
        })
    }

    /// The part of [`span`](Self::span) that the bars have.
    pub(crate) fn days(&self, scope: Scope) -> Result<Range<usize>> {
        self.span(scope).map(|days| days.start..days.end.min(self.prices.market.dates().len()))
    }

    /// The series that the ticker map gives a company on `date`, or with no map every one.
    pub(crate) fn listed_on(&self, date: Date) -> BTreeSet<usize> {
        if self.reading.digests.tickers.is_none() {
            return (0..self.prices.market.symbols().len()).collect();
        }
        self.listings.all().filter(|it| it.spell.covers(date)).filter_map(|it| it.series).collect()
    }

    /// Refuses a bad row of the bars that a pick or the benchmark could use. Others are warned of.
    pub(crate) fn check_rows(&self, scope: Scope) -> Result<()> {
        let market = &self.prices.market;
        let (mut ciks, mut of_stories) = (BTreeSet::new(), BTreeSet::new());
        for row in scope.rows.iter() {
            ciks.extend(row.cik());
            of_stories.extend(row.symbols());
        }
        let listings = ciks.iter().flat_map(|cik| self.listings.all_of(*cik));
        let used = listings
            .map(|it| it.spell.symbol.as_str())
            .chain(of_stories)
            .filter_map(|it| market.symbol(it));
        let used: BTreeSet<usize> = used.chain(self.benchmark).collect();
        let span = self.span(scope)?;
        market
            .inspection
            .check_rows(Auction::Open, span.clone(), |symbol| used.contains(&symbol))?;
        // A holding that cannot be sold when it is due stays on past the span.
        let later = span.end.min(market.dates().len())..market.dates().len();
        let is_stuck = |symbol| market.fill_price(symbol, later.start - 1, Auction::Open).is_none();
        market.inspection.check_rows(Auction::Open, later.clone(), |symbol| {
            used.contains(&symbol) && is_stuck(symbol)
        })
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
            let symbol = choice.symbol.ok_or(Fate::NoTicker)?;
            if !picked.insert((row, symbol)) {
                return Err(Fate::Duplicate);
            }
            let entry = self.entry(rows.row(row), symbol, session)?;
            if choice.weight == 0.0 {
                return Err(Fate::TooSmall);
            }
            Ok(self.prices.hold(entry, self.config.hold_sessions))
        };
        choices.iter().map(plan).collect()
    }

    /// A filing trades the company that it is about, and never a co-filer. A story trades the
    /// symbol at this place among its own.
    pub(crate) fn listing(&self, row: RowView, symbol: usize, day: Date) -> Option<&Listing> {
        if row.is_story() {
            self.listings.of_symbol(row.symbols().nth(symbol)?, row.filed_date(), day)
        } else {
            self.listings.of_company(row.cik()?, day)
        }
    }

    /// The listings of all that a pick of a row trades.
    pub(crate) fn listings_of(&self, row: RowView, day: Date) -> impl Iterator<Item = &Listing> {
        (0..row.symbols().len().max(1)).filter_map(move |symbol| self.listing(row, symbol, day))
    }

    pub(crate) fn can_trade(&self, row: RowView, session: Date) -> bool {
        let mut series = self.listings_of(row, session).filter_map(|listing| listing.series);
        series.any(|series| self.prices.entry(series, session).is_ok())
    }

    fn entry(&self, row: RowView, symbol: usize, session: Date) -> Result<Entry, Fate> {
        let unlisted = if symbol < row.symbols().len() { Fate::NoBar } else { Fate::NoTicker };
        let listing = self.listing(row, symbol, session).ok_or(unlisted)?;
        self.prices.entry(listing.series.ok_or(Fate::NoBar)?, session)
    }

    /// `None` also where the benchmark has no price at the end, since any other day would mislead.
    pub(crate) fn benchmark_return(&self, from: Date, days: usize) -> Option<f64> {
        let holding = self.prices.hold(self.prices.entry(self.benchmark?, from).ok()?, days);
        holding.gain.filter(|_| matches!(holding.fate, Fate::Traded | Fate::StillHeld))
    }
}
