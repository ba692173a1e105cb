//! The securities that questions may name, as the run follows them, and their total returns.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::civil::Date;
use pit_ledger::Auction;
use pit_release::Window;
use pit_world::KnownPrices;

use crate::portfolio::MarketData;
use crate::probe::Material;
use crate::scoring::prices::Prices;
use crate::scoring::{Scope, Scorer};

/// A log return this small may be rounding alone.
pub(super) const NO_MOVE: f64 = 1e-9;

/// Days are the market's indexes.
pub(super) struct Stocks<'a> {
    /// One for each company, since its share classes would repeat one question.
    pub(super) all: Vec<Stock<'a>>,
    /// The window's days. There is at least one.
    pub(super) days: Range<usize>,
    /// The length of a holding period in days.
    pub(super) hold: usize,
    prices: &'a Prices,
}

pub(super) struct Stock<'a> {
    pub(super) is_benchmark: bool,
    series: usize,
    company: Option<&'a str>,
    /// `None` on a day when the series is not this security's.
    ticker: Box<dyn Fn(Date) -> Option<&'a str> + 'a>,
}

impl<'a> Stocks<'a> {
    /// `None` if the run has no bars in its window.
    pub(super) fn of(material: &Material<'a>) -> Option<Self> {
        let mut stocks = match material.portfolio {
            Some((market, window)) => Self::of_universe(market, window)?,
            None => Self::of_filers(material.scorer?, material.scope)?,
        };
        let (mut series, mut companies) = (BTreeSet::new(), BTreeSet::new());
        stocks.all.retain(|it| {
            series.insert(it.series) && it.company.is_none_or(|name| companies.insert(name))
        });
        Some(stocks)
    }

    /// The members on the window's first day. That one joined later would tell that it did well.
    fn of_universe(market: &'a MarketData, window: Window) -> Option<Self> {
        let (prices, days) = (&market.prices, market.days(window));
        let first_day = *prices.market.dates()[days.clone()].first()?;
        let members = KnownPrices::after_close(&market.bars, first_day).universe();
        let all = members.into_iter().filter_map(|member| {
            let series = member.security?;
            let ticker =
                move |day| Some(market.bars.ticker(series, day)).filter(|it| !it.is_empty());
            let is_benchmark = market.benchmark == Some(series);
            Some(Stock { is_benchmark, series, company: member.company, ticker: Box::new(ticker) })
        });
        Some(Self { all: all.collect(), days, hold: 1, prices })
    }

    /// What a pick of each company's first filing, and of each story, would trade.
    fn of_filers(scorer: &'a Scorer, scope: Scope<'a>) -> Option<Self> {
        let (first, last) = scorer.prices.first_and_last(scope.sessions).ok()?;
        let mut ciks = BTreeSet::new();
        let all = scope.rows.iter().filter_map(|row| {
            let series = scorer.listing(row, 0, row.index_date().max(scope.sessions[0]))?.series?;
            let cik = row.cik().filter(|cik| ciks.insert(*cik))?;
            let ticker = move |day| {
                let listing = scorer.listings.of_company(cik, day)?;
                (listing.series == Some(series)).then_some(listing.spell.ticker.as_str())
            };
            let (is_benchmark, company) = (scorer.benchmark == Some(series), Some(row.company()));
            Some(Stock { is_benchmark, series, company, ticker: Box::new(ticker) })
        });
        let mut symbols = BTreeSet::new();
        let stories = scope.rows.iter().filter(|row| row.is_story());
        let listed = stories
            .flat_map(|row| scorer.listings_of(row, row.index_date().max(scope.sessions[0])));
        let of_stories =
            listed.filter(|it| symbols.insert(&it.spell.symbol)).filter_map(|listing| {
                let (spell, series) = (&listing.spell, listing.series?);
                let ticker = move |day| spell.covers(day).then_some(spell.ticker.as_str());
                Some(Stock {
                    is_benchmark: scorer.benchmark == Some(series),
                    series,
                    company: None,
                    ticker: Box::new(ticker),
                })
            });
        let (days, hold) = (first..last + 1, scorer.config.hold_sessions);
        Some(Self { all: all.chain(of_stories).collect(), days, hold, prices: &scorer.prices })
    }

    /// Whether the stock can be bought or sold on `day`.
    pub(super) fn trades(&self, stock: &Stock, day: usize) -> bool {
        let Prices { market, auction, .. } = self.prices;
        market.fill_price(stock.series, day, *auction).is_some()
            && (stock.ticker)(market.dates()[day]).is_some()
    }

    /// Its name on a day when it trades.
    pub(super) fn name(&self, stock: &Stock, day: usize) -> String {
        let ticker = (stock.ticker)(self.prices.market.dates()[day]).unwrap_or_default();
        match stock.company {
            Some(company) => format!("{company} ({ticker})"),
            // By itself it would be taken for an option's letter.
            None if ticker.len() == 1 => format!("ticker {ticker}"),
            None => ticker.to_owned(),
        }
    }

    /// The words with which a question opens.
    pub(super) fn span_in_words(&self, from: usize, to: usize) -> String {
        let bell = if self.prices.auction == Auction::Open { "open" } else { "close" };
        let [from, to] = [from, to].map(|day| self.prices.market.dates()[day]);
        format!("From the market's {bell} on {from} to its {bell} on {to}")
    }

    /// The log total return from each day of the window to the next; 0 outside the stock's life.
    /// Dividends always count and a delisting return never does, so no assumption moves a question.
    pub(super) fn daily_returns(&self, stock: &Stock) -> Vec<f64> {
        let (Prices { market, auction, .. }, series) = (self.prices, stock.series);
        let last_day = market.last_day(series);
        let price = |day: usize| {
            let last_close = || market.mark(series, day.min(last_day));
            market.fill_price(series, day, *auction).unwrap_or_else(last_close)
        };
        let mut dividends = vec![0.0; market.dates().len()];
        let paid = self.prices.dividends[series].iter().filter(|(day, _)| *day <= last_day);
        paid.for_each(|&(day, amount)| dividends[day] += amount);
        let since_the_day_before = |day: usize| {
            let shares = self.prices.split_ratio(series, day - 1, day.min(last_day));
            let growth = shares * (price(day) + dividends[day]) / price(day - 1);
            if growth.is_normal() { libm::log(growth) } else { 0.0 }
        };
        self.days.clone().skip(1).map(since_the_day_before).collect()
    }
}
