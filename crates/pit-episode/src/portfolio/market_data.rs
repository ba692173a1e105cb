//! A run's prices, loaded once: for the tools to show, and for the ledger to trade.

use std::ops::Range;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::prices::Series;
use pit_input::securities::{Levels, Securities, Security};
use pit_input::symbol::SymbolIndex;
use pit_input::table::quote;
use pit_input::tickers::{SeriesChange, TickerDoubt};
use pit_ledger::{Inspection, Market};
use pit_release::{Salt, Window};
use pit_world::Bars;

use super::Rebalancer;
use super::decoy::{self, Decoy};
use super::digest::digest;
use crate::market_files::{FiledPrices, MarketTables, Reading};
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
    /// Of the series as the files have them.
    pub(super) inspection: Inspection,
    /// Those series, in a portfolio run that must look for them among its `agent_files`.
    pub(crate) as_filed: Option<Market>,
    pub(super) changes: Vec<(usize, SeriesChange)>,
    pub(super) ticker_doubts: Vec<TickerDoubt>,
    /// The splits after the last bar that the prices are taken to be adjusted for.
    pub(super) late_splits: Vec<(String, Date)>,
}

impl MarketData {
    /// With a salt it has a decoy.
    pub(crate) fn new(
        config: &Config,
        filed: FiledPrices,
        mut tables: MarketTables,
        decoy_salt: Option<&Salt>,
    ) -> Result<Self> {
        let mut reading = tables.reading_beside(&filed);
        let (FiledPrices { data, inspection, .. }, MarketTables { tickers, universe, returns, .. }) =
            (filed, tables);
        let calendar = inspection.dates();
        reading.digests.bars = Some(digest(&data.series, calendar));
        let as_filed =
            (config.decision.is_portfolio() && !config.agent_files.is_empty()).then(|| {
                let series = data.series.iter().map(Series::without_ranges).collect();
                Market::lay_out(series, inspection.clone())
            });
        let rebased_for = Levels::first_obstacle(&data.series).map(|series| series.symbol.clone());
        if config.decision.is_portfolio() {
            rebased_for.iter().try_for_each(|symbol| refuse_counting_shares(config, symbol))?;
        }
        let late_splits = late_splits(&data.series, calendar);

        let located = tickers.as_ref().map(|it| it.locate(&data.series)).unwrap_or_default();
        let mut securities = Securities::new(data.series, located);
        if securities.with_bars.is_empty() {
            let error =
                Error::new("no bar lies within the days that the ticker map gives its symbol");
            return Err(error.hint("check the map's `start` and `end`"));
        }
        let flipped = decoy_salt.map(|salt| decoy::flip(&securities, salt));
        let mut market = Market::on_calendar(calendar.to_vec());
        market.extend(securities.with_bars.iter_mut().map(|security| &mut security.series));
        let all = &securities.with_bars;
        let listed_return = |security: usize| {
            names(&all[security]).into_iter().rev().find_map(|name| returns.as_ref()?.of(name))
        };
        let prices = Prices::new(market, config.decide_at.auction(), config, listed_return)?;
        let find = |name: &str| {
            let by =
                |which: usize| SymbolIndex::new(all.iter().map(|it| names(it)[which])).find(name);
            by(0).or_else(|| by(1))
        };
        let benchmark = benchmark(config, find)?;
        let changes = all.iter().enumerate().flat_map(|(security, it)| {
            it.changes.iter().map(move |change| (security, change.clone()))
        });
        let decoy =
            flipped.map(|it| Decoy::new(it, &prices, (universe.clone(), benchmark), config));
        let tracks = prices.market.tracks();
        Ok(Self {
            decoy: decoy.transpose()?,
            ends: all.iter().map(Security::end).collect(),
            changes: changes.collect(),
            ticker_doubts: tickers.map(|it| it.doubts(inspection.symbols())).unwrap_or_default(),
            bars: Arc::new(Bars::new(securities, tracks, calendar.to_vec(), universe, benchmark)),
            prices,
            benchmark,
            reading,
            rebased_for,
            inspection,
            as_filed,
            late_splits,
        })
    }

    /// The first and the last day with a bar.
    pub fn window(&self) -> Window {
        let dates = self.inspection.dates();
        Window { start: dates[0], end: dates[dates.len() - 1] }
    }

    /// The market's days within a run's window.
    pub(crate) fn days(&self, Window { start, end }: Window) -> Range<usize> {
        let dates = self.inspection.dates();
        dates.partition_point(|day| *day < start)..dates.partition_point(|day| *day <= end)
    }

    /// A book with nothing but cash, at the start of a run's window.
    pub(crate) fn ledger<'a>(&'a self, spec: &'a Spec) -> Rebalancer<'a> {
        self.ledger_at(&self.prices, spec)
    }

    pub(super) fn ledger_at<'a>(&'a self, prices: &'a Prices, spec: &'a Spec) -> Rebalancer<'a> {
        Rebalancer::new(prices, &self.ends, &spec.config, self.days(spec.window).start)
    }

    /// Whether a run could hold a symbol of the inspection.
    pub(super) fn may_hold(&self, window: Window) -> impl Fn(usize) -> bool {
        let mut is_shown = vec![None; self.inspection.symbols().len()];
        for (security, name) in self.prices.market.symbols().iter().enumerate() {
            if let Some(symbol) = self.inspection.symbol(name) {
                *is_shown[symbol].get_or_insert(false) |=
                    self.bars.is_shown_by(security, window.end);
            }
        }
        move |symbol| is_shown[symbol] != Some(false)
    }

    /// Refuses data on which this portfolio run cannot be scored.
    pub(crate) fn check(&self, Spec { config, window, sessions, .. }: &Spec) -> Result<()> {
        let in_bars = |error: Error| config.bars_path.iter().fold(error, Error::in_file);
        let days = self.days(*window);
        let (first, _) = self.prices.first_and_last(&sessions.days).map_err(in_bars)?;
        let (without_bars, members) = self.bars.members_without_bars(window.start, window.end);
        if let Some(path) = config.universe_path.as_ref().filter(|_| without_bars.len() == members)
        {
            let cause = match without_bars.first() {
                None => format!("this universe has no member in {window}"),
                Some(member) => format!(
                    "this universe shares no symbol with the bars in {window}: it has {}, and they have {}",
                    quote(member),
                    quote(&self.inspection.symbols()[0])
                ),
            };
            return Err(Error::new(cause).in_file(path).hint("check its symbols and its dates"));
        }
        self.inspection.check_rows(self.prices.auction, days.clone(), self.may_hold(*window))?;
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
