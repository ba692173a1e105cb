//! The false prices of the `decoy` arm: every true move, in a direction that a coin decides.

use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Random, Result};
use pit_input::prices::{Bar, BarRange, Series, ratio_between};
use pit_input::securities::{FIRST_CLOSE, Levels, Restatement, Securities, Security};
use pit_input::universe::Universe;
use pit_ledger::Market;
use pit_release::Salt;
use pit_world::Bars;
use rayon::prelude::*;

use crate::Config;
use crate::scoring::prices::Prices;

/// Its securities are those of the true market, in the same order.
pub(crate) struct Decoy {
    pub(crate) bars: Arc<Bars>,
    pub(crate) prices: Prices,
}

impl Decoy {
    pub(super) fn new(
        mut flipped: Securities,
        true_prices: &Prices,
        (universe, benchmark): (Option<Universe>, Option<usize>),
        config: &Config,
    ) -> Result<Self> {
        let calendar = true_prices.market.dates().to_vec();
        let mut market = Market::on_calendar(calendar.clone());
        market.extend(flipped.with_bars.iter_mut().map(|security| &mut security.series));
        let prices = Prices::new(market, true_prices.auction, config, |it| {
            true_prices.delisting_return(it)
        })?;
        let bars = Bars::new(flipped, prices.market.tracks(), calendar, universe, benchmark);
        Ok(Self { bars: Arc::new(bars), prices })
    }
}

/// The securities of a decoy, from the true ones while those still have their bars.
pub(super) fn flip(securities: &Securities, salt: &Salt) -> Securities {
    let with_bars = securities.with_bars.par_iter().map(|it| flipped(it, salt)).collect();
    Securities { levels: Levels::Rebased, with_bars, without_bars: securities.without_bars.clone() }
}

/// A split or a dividend would tell the true level, so both go into the day's return.
fn flipped(security: &Security, salt: &Salt) -> Security {
    let (bars, first) = (&security.series.bars, security.series.bars.bar(0));
    let subject = format!("{} {}", security.spells[0].symbol, first.date);
    let mut coin = Random::new(salt.derive("decoy", &subject), "decoy");
    let (mut last, mut last_shown) = (first, FIRST_CLOSE);
    let flip = |place| {
        let (bar, range) = (bars.bar(place), bars.range(place));
        let (shares, cash) = held_through(&security.series, last.date, bar.date);
        let is_flipped = coin.below(2) == 1;
        let shown = |price: f64| {
            let growth = (shares * price + cash) / last.close;
            if is_flipped { last_shown / growth } else { last_shown * growth }
        };
        let (high, low) =
            if is_flipped { (range.low, range.high) } else { (range.high, range.low) };
        let range = BarRange { high: shown(high), low: shown(low), volume: f64::NAN };
        let flipped = Bar { open: bar.open.map(shown), close: shown(bar.close), ..bar };
        (last, last_shown) = (bar, flipped.close);
        (flipped, range)
    };
    let bars = (0..bars.len()).map(flip).collect();
    let series = Series { symbol: security.series.symbol.clone(), bars, ..Series::default() };
    Security {
        cik: security.cik,
        spells: security.spells.clone(),
        series,
        restatement: Restatement::none(),
        changes: Vec::new(),
        listed_splits: Vec::new(),
    }
}

/// The shares and the cash that one share at the close of `after` has become by `through`.
fn held_through(series: &Series, after: Date, through: Date) -> (f64, f64) {
    let shares_by = |day: Date| ratio_between(&series.splits, after, day);
    let later = &series.dividends[series.dividends.partition_point(|it| it.ex_date <= after)..];
    let paid = later.iter().take_while(|it| it.ex_date <= through && !series.dividend_adjusted);
    (shares_by(through), paid.map(|it| shares_by(it.ex_date) * it.amount).sum())
}
