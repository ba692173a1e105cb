//! A run's prices, loaded once: for the tools to show, and for the ledger to trade.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Digest, Error, Hasher, Result};
use pit_input::prices::Series;
use pit_input::securities::{Levels, Securities, Security};
use pit_input::symbol::SymbolIndex;
use pit_input::table::quote;
use pit_input::tickers::{SeriesChange, TickerDoubt, Tickers};
use pit_ledger::Market;
use pit_release::{Salt, Window};
use pit_world::Bars;

use super::Rebalancer;
use super::decoy::Decoy;
use crate::market_files::{MarketFiles, Reading};
use crate::scoring::prices::{Prices, benchmark};
use crate::{Config, Spec};

/// A `security` is an index into both `bars` and `prices`.
pub struct MarketData {
    pub bars: Arc<Bars>,
    /// At the levels that the agent sees.
    pub(crate) prices: Prices,
    pub(crate) decoy: Option<Decoy>,
    /// Each security's last day, if the ticker map ends it.
    pub(super) ends: Vec<Option<Date>>,
    pub(crate) benchmark: Option<usize>,
    pub(crate) reading: Reading,
    /// The symbol that keeps the prices from being shown as they traded.
    pub rebased_for: Option<String>,
    /// The series as the files have them, with the reader's doubts.
    pub(crate) as_filed: Market,
    pub(super) changes: Vec<(usize, SeriesChange)>,
    pub(super) ticker_doubts: Vec<TickerDoubt>,
    /// The splits after the last bar that the prices are taken to be adjusted for.
    pub(super) late_splits: Vec<(String, Date)>,
    path: PathBuf,
}

impl MarketData {
    /// `None` unless the config [`shows_prices`](Config::shows_prices). With a salt it has a decoy.
    pub fn load(config: &Config, decoy_salt: Option<&Salt>) -> Result<Option<Self>> {
        let Some(files) = config.price_files().filter(|_| config.shows_prices()) else {
            return Ok(None);
        };
        let in_bars = |error: Error| error.in_file(&files.prices);
        let MarketFiles { prices: mut data, tickers, universe, returns, mut reading } =
            MarketFiles::read(config, &files, Tickers::read_for_series)?;
        let as_filed = Market::of(&mut data).map_err(in_bars)?;
        reading.digests.bars = Some(digest(&data.series, as_filed.dates()));
        let rebased_for = Levels::first_obstacle(&data.series).map(|series| series.symbol.clone());
        if config.decision.is_portfolio() {
            rebased_for
                .iter()
                .try_for_each(|symbol| refuse_counting_shares(config, symbol))
                .map_err(in_bars)?;
        }
        let late_splits = late_splits(&data.series, as_filed.dates());

        let located = tickers.as_ref().map(|it| it.locate(&data.series)).unwrap_or_default();
        let securities = Securities::new(data.series, located);
        let all = &securities.with_bars;
        if all.is_empty() {
            let error =
                Error::new("no bar lies within the days that the ticker map gives its symbol");
            return Err(in_bars(error.hint("check the map's `start` and `end`")));
        }
        let mut market = Market::on_calendar(as_filed.dates().to_vec());
        market.extend(all.iter().map(|security| &security.series));
        let listed_return = |security: usize| {
            names(&all[security]).into_iter().rev().find_map(|name| returns.as_ref()?.of(name))
        };
        let prices = Prices::new(market, config.decide_at.auction(), config, listed_return)
            .map_err(in_bars)?;
        let find = |name: &str| {
            let by =
                |which: usize| SymbolIndex::new(all.iter().map(|it| names(it)[which])).find(name);
            by(0).or_else(|| by(1))
        };
        let benchmark = benchmark(config, find).map_err(in_bars)?;
        let changes = all.iter().enumerate().flat_map(|(security, it)| {
            it.changes.iter().map(move |change| (security, change.clone()))
        });
        let decoy = decoy_salt.map(|salt| {
            Decoy::new(&securities, &prices, (universe.clone(), benchmark), config, salt)
        });
        Ok(Some(Self {
            decoy: decoy.transpose()?,
            ends: all.iter().map(Security::end).collect(),
            changes: changes.collect(),
            ticker_doubts: tickers.map(|it| it.doubts(as_filed.symbols())).unwrap_or_default(),
            bars: Arc::new(Bars::new(securities, as_filed.dates().to_vec(), universe, benchmark)),
            path: files.prices.clone(),
            prices,
            benchmark,
            reading,
            rebased_for,
            as_filed,
            late_splits,
        }))
    }

    /// The first and the last day with a bar.
    pub fn window(&self) -> Window {
        let dates = self.as_filed.dates();
        Window { start: dates[0], end: dates[dates.len() - 1] }
    }

    /// The market's days within a run's window.
    pub(crate) fn days(&self, Window { start, end }: Window) -> Range<usize> {
        let dates = self.as_filed.dates();
        dates.partition_point(|day| *day < start)..dates.partition_point(|day| *day <= end)
    }

    /// A book with nothing but cash, at the start of a run's window.
    pub(crate) fn ledger<'a>(&'a self, spec: &'a Spec) -> Rebalancer<'a> {
        self.ledger_at(&self.prices, spec)
    }

    pub(super) fn ledger_at<'a>(&'a self, prices: &'a Prices, spec: &'a Spec) -> Rebalancer<'a> {
        Rebalancer::new(prices, &self.ends, &spec.config, self.days(spec.window).start)
    }

    /// Whether a run could hold a symbol of [`as_filed`](Self::as_filed).
    pub(super) fn may_hold(&self, window: Window) -> impl Fn(usize) -> bool {
        let mut is_shown = vec![None; self.as_filed.symbols().len()];
        for (security, name) in self.prices.market.symbols().iter().enumerate() {
            if let Some(symbol) = self.as_filed.symbol(name) {
                *is_shown[symbol].get_or_insert(false) |=
                    self.bars.is_shown_by(security, window.end);
            }
        }
        move |symbol| is_shown[symbol] != Some(false)
    }

    /// Refuses data on which this portfolio run cannot be scored.
    pub(crate) fn check(&self, Spec { config, window, sessions, .. }: &Spec) -> Result<()> {
        let (in_bars, days) = (|error: Error| error.in_file(&self.path), self.days(*window));
        let (first, _) = self.prices.first_and_last(&sessions.days).map_err(in_bars)?;
        let (without_bars, members) = self.bars.members_without_bars(window.start, window.end);
        if let Some(path) = config.universe_path.as_ref().filter(|_| without_bars.len() == members)
        {
            let cause = match without_bars.first() {
                None => format!("this universe has no member in {window}"),
                Some(member) => format!(
                    "this universe shares no symbol with the bars in {window}: it has {}, and they have {}",
                    quote(member),
                    quote(&self.as_filed.symbols()[0])
                ),
            };
            return Err(Error::new(cause).in_file(path).hint("check its symbols and its dates"));
        }
        self.as_filed.check_rows(self.prices.auction, days.clone(), self.may_hold(*window))?;
        let (treatment, market) = (config.assumptions.dividend_treatment, &self.prices.market);
        let is_shown = |security| self.bars.is_shown_by(security, window.end);
        market.check_dividends_of(treatment, days, is_shown).map_err(in_bars)?;
        self.benchmark
            .iter()
            .try_for_each(|&it| self.prices.check_benchmark(it, first))
            .map_err(in_bars)
    }
}

/// What a user may call a security: its last ticker, or the name of its series.
fn names(security: &Security) -> [&String; 2] {
    [&security.last_spell().ticker, &security.series.symbol]
}

fn refuse_counting_shares(config: &Config, symbol: &str) -> Result<()> {
    let Some(choice) = config.assumptions.counts_real_shares() else { return Ok(()) };
    Err(Error::new(format!(
        "`{choice}` counts real shares, and these prices are rebased, since nothing gives those at which {} traded",
        quote(symbol)
    ))
    .hint("set `price_basis` to `raw`, or give `splits_path` with prices that are not adjusted for dividends"))
}

fn late_splits(all: &[Series], calendar: &[Date]) -> Vec<(String, Date)> {
    let of = |series: &Series| {
        let last = series.splits_in_prices.as_ref()?.last()?;
        (Some(&last.date) > calendar.last()).then(|| (series.symbol.clone(), last.date))
    };
    all.iter().filter_map(of).collect()
}

/// A digest of everything that the tools and the ledger read. The files' layout is no part of it.
fn digest(all: &[Series], calendar: &[Date]) -> Digest {
    let day = |date: Date| {
        f64::from(date.year()) * 1e4 + f64::from(date.month()) * 1e2 + f64::from(date.day())
    };
    let mut hasher = Hasher::default();
    let mut list = |numbers: &mut dyn Iterator<Item = f64>| {
        let words = numbers.map(|it| if it.is_nan() { -1.0 } else { it }.to_be_bytes());
        let words: Vec<_> = words.collect();
        hasher.update(&(words.len() as u64).to_be_bytes());
        hasher.update(words.as_flattened());
    };
    list(&mut calendar.iter().copied().map(day));
    for series in all {
        list(&mut series.symbol.bytes().map(f64::from));
        list(
            &mut [series.dividend_adjusted, series.splits_in_prices.is_some()]
                .map(f64::from)
                .into_iter(),
        );
        list(
            &mut series
                .bars
                .iter()
                .flat_map(|it| [day(it.date), it.open.unwrap_or(0.0), it.close, it.halted.into()]),
        );
        list(&mut series.ranges.iter().flat_map(|it| [it.high, it.low, it.volume]));
        list(
            &mut series
                .dividends
                .iter()
                .flat_map(|it| [day(it.ex_date), it.pay_date.map_or(0.0, day), it.amount]),
        );
        let shown = [&series.earlier_splits[..], &series.splits].concat();
        for splits in [&shown, series.splits_in_prices.as_ref().unwrap_or(&Vec::new())] {
            list(&mut splits.iter().flat_map(|it| [day(it.date), it.ratio]));
        }
    }
    hasher.finish()
}
