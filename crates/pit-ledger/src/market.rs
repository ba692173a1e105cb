//! Many securities on one calendar, laid out for the ledger to walk.

use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::prices::{Bar, Series, Status, Track};
use pit_input::table::quote;
use rayon::prelude::*;

use crate::{Auction, DividendTreatment, Inspection};

/// Equity is computed for up to this many sessions at once.
pub(crate) const BLOCK: usize = 16;

/// A split with its ratio, or a dividend with its amount, on the first session from its date on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CorporateAction {
    pub(crate) day: usize,
    pub(crate) symbol: usize,
    pub(crate) size: f64,
    /// The session on which a dividend is paid; past the last if it is paid later.
    pub(crate) pay_day: Option<usize>,
}

/// Prices, dividends and splits of some securities. Its sessions are the dates on which any of
/// them has a bar. A `symbol` is an index into [`symbols`](Self::symbols), and a `day` into
/// [`dates`](Self::dates).
#[derive(Debug, Clone, Default)]
pub struct Market {
    dates: Vec<Date>,
    symbols: Vec<String>,
    dividend_adjusted: Vec<bool>,
    /// For each symbol and auction, the stretches of days with no price.
    gaps: Vec<[Vec<Range<usize>>; 2]>,
    tracks: Vec<Arc<Track>>,
    padded_marks: OnceLock<Vec<f64>>,
    /// By day, then symbol.
    pub(crate) splits: Vec<CorporateAction>,
    /// By ex-date, then symbol.
    pub(crate) dividends: Vec<CorporateAction>,
    /// The day of each payment with its index in `dividends`, by day and then symbol.
    pub(crate) paid_on_ex_date: Vec<(usize, usize)>,
    pub(crate) paid_on_pay_date: Vec<(usize, usize)>,
    /// The day and symbol of each halt, in order.
    pub(crate) halts: Vec<(usize, usize)>,
    /// That of the series which it was laid out from. It is empty for prices that were derived.
    pub inspection: Inspection,
}

impl Market {
    /// A market with no series yet.
    pub fn on_calendar(dates: Vec<Date>) -> Self {
        Self { dates, ..Self::default() }
    }

    /// Adds series that are tidy and lie on this calendar, and takes their bars for its tracks.
    /// [`symbol`](Self::symbol) does not find them.
    pub fn extend<'a>(&mut self, series: impl IntoIterator<Item = &'a mut Series>) {
        let mut all = Vec::from_iter(series);
        let tracks = all.par_iter_mut().map(|series| {
            let track = Track::new(take(&mut series.bars), &series.splits, &self.dates);
            let gaps = [stretches(&track.opens, &0.0), stretches(&track.status, &Status::Absent)];
            (track, gaps)
        });
        for ((track, gaps), series) in tracks.collect::<Vec<_>>().into_iter().zip(all) {
            self.gaps.push(gaps);
            self.add(series, track);
        }
        self.padded_marks.take();
        self.halts.sort();
        self.splits.sort_by_key(|split| split.day);
        self.dividends.sort_by_key(|dividend| dividend.day);
        self.paid_on_ex_date = self.payments(|dividend| Some(dividend.day));
        self.paid_on_pay_date = self.payments(|dividend| dividend.pay_day);
    }

    fn add(&mut self, series: &Series, track: Track) {
        let symbol = self.symbols.len();
        let day_of = |date: Date| self.dates.partition_point(|session| *session < date);
        let splits = series.splits.iter().map(|split| CorporateAction {
            day: day_of(split.date),
            symbol,
            size: split.ratio,
            pay_day: None,
        });
        let dividends = series.dividends.iter().map(|dividend| CorporateAction {
            day: day_of(dividend.ex_date),
            symbol,
            size: dividend.amount,
            pay_day: dividend.pay_date.map(day_of),
        });
        // Nobody can hold shares at the close before their first session.
        let earnable = track.first_day + 1..self.dates.len();
        self.splits.extend(splits.filter(|split| earnable.contains(&split.day)));
        self.dividends.extend(dividends.filter(|d| d.size > 0.0 && earnable.contains(&d.day)));
        self.symbols.push(series.symbol.clone());
        self.dividend_adjusted.push(series.dividend_adjusted);
        if track.status.contains(&Status::Halted) {
            let days = (0..self.dates.len()).filter(|day| track.status[*day] == Status::Halted);
            self.halts.extend(days.map(|day| (day, symbol)));
        }
        self.tracks.push(Arc::new(track));
    }

    fn payments(&self, day_of: impl Fn(&CorporateAction) -> Option<usize>) -> Vec<(usize, usize)> {
        let indexed = self.dividends.iter().enumerate();
        let mut payments: Vec<_> = indexed.filter_map(|(i, d)| Some((day_of(d)?, i))).collect();
        payments.sort_by_key(|&(day, index)| (day, self.dividends[index].symbol));
        payments
    }

    pub fn dates(&self) -> &[Date] {
        &self.dates
    }

    /// The symbols, in order. Those of files are in upper case, unless only case tells two apart.
    pub fn symbols(&self) -> &[String] {
        &self.symbols
    }

    /// The index of a symbol, in any spelling.
    pub fn symbol(&self, name: &str) -> Option<usize> {
        self.inspection.symbol(name)
    }

    /// Each symbol's prices.
    pub fn tracks(&self) -> &[Arc<Track>] {
        &self.tracks
    }

    /// A symbol's bar, if it has one on that day.
    #[inline]
    pub fn bar(&self, symbol: usize, day: usize) -> Option<Bar> {
        let (date, track) = (*self.dates.get(day)?, &self.tracks[symbol]);
        let halted = track.status[day] == Status::Halted;
        Some(Bar { date, close: track.close(day)?, open: track.open(day), halted })
    }

    /// The first of `days` on which a symbol has no price at `auction`.
    pub(crate) fn first_gap(
        &self,
        symbol: usize,
        days: Range<usize>,
        auction: Auction,
    ) -> Option<usize> {
        let gaps = &self.gaps[symbol][auction as usize];
        let gap = gaps.get(gaps.partition_point(|gap| gap.end <= days.start))?;
        Some(gap.start.max(days.start)).filter(|day| *day < days.end)
    }

    pub fn last_day(&self, symbol: usize) -> usize {
        self.tracks[symbol].last_day
    }

    /// The last close up to `day`, adjusted for splits since; 0 before the first.
    #[inline]
    pub fn mark(&self, symbol: usize, day: usize) -> f64 {
        self.tracks[symbol].marks[day]
    }

    /// For each symbol, its marks and then [`BLOCK`] zeros. They are copied end to end on first use,
    /// where a sweep reads them twice as fast as from the tracks. No run has a use for the copy.
    #[inline]
    pub(crate) fn padded_marks(&self) -> impl Iterator<Item = &[f64]> {
        let stride = self.dates.len() + BLOCK;
        let all = self.padded_marks.get_or_init(|| {
            Vec::from_iter(self.tracks.iter().flat_map(|it| [&it.marks[..], &[0.0; BLOCK]]))
                .concat()
        });
        (0..self.tracks.len()).map(move |symbol| &all[symbol * stride..][..stride])
    }

    /// The price at which an order fills, or `None` in a halt or where there is no such price.
    #[inline]
    pub fn fill_price(&self, symbol: usize, day: usize, auction: Auction) -> Option<f64> {
        let track = &self.tracks[symbol];
        let price = if auction == Auction::Open { track.opens[day] } else { track.marks[day] };
        (track.status[day] == Status::Trading && price > 0.0).then_some(price)
    }

    /// What a share is worth at an auction, from nothing later than that auction.
    #[inline]
    pub(crate) fn value(&self, symbol: usize, day: usize, auction: Auction) -> f64 {
        match auction {
            Auction::Close => self.mark(symbol, day),
            Auction::Open => {
                self.tracks[symbol].open(day).unwrap_or_else(|| self.previous_close(symbol, day))
            }
        }
    }

    /// The mark of the session before, adjusted for any split of this one.
    pub(crate) fn previous_close(&self, symbol: usize, day: usize) -> f64 {
        let before = day.checked_sub(1).map_or(0.0, |day| self.mark(symbol, day));
        let splits = within(&self.splits, day..day + 1).iter().filter(|s| s.symbol == symbol);
        splits.fold(before, |price, split| price / split.size)
    }

    /// For each symbol, the day and ratio of its splits.
    pub fn splits_by_symbol(&self) -> Vec<Vec<(usize, f64)>> {
        self.by_symbol(&self.splits)
    }

    /// For each symbol, the ex-day and amount of its dividends.
    pub fn dividends_by_symbol(&self) -> Vec<Vec<(usize, f64)>> {
        self.by_symbol(&self.dividends)
    }

    fn by_symbol(&self, actions: &[CorporateAction]) -> Vec<Vec<(usize, f64)>> {
        let mut all = vec![Vec::new(); self.symbols.len()];
        actions.iter().for_each(|action| all[action.symbol].push((action.day, action.size)));
        all
    }

    /// Refuses a treatment that the dividends of these days cannot support.
    pub fn check_dividends(&self, treatment: DividendTreatment, days: Range<usize>) -> Result<()> {
        self.check_dividends_of(treatment, days, |_| true)
    }

    /// Like [`check_dividends`](Self::check_dividends), for some of the symbols.
    pub fn check_dividends_of(
        &self,
        treatment: DividendTreatment,
        days: Range<usize>,
        is_held: impl Fn(usize) -> bool,
    ) -> Result<()> {
        if treatment == DividendTreatment::Ignore {
            return Ok(());
        }
        let no_pay_dates = |which: String| {
            Err(Error::new(format!("`{treatment}` needs pay dates, and {which}"))
                .hint("give dividends as symbol,ex_date,pay_date,amount, or use an ex-date rule"))
        };
        let earnable = within(&self.dividends, days.start + 1..days.end);
        for dividend in earnable.iter().filter(|dividend| is_held(dividend.symbol)) {
            let symbol = || quote(&self.symbols[dividend.symbol]);
            if self.dividend_adjusted[dividend.symbol] {
                return Err(Error::new(format!(
                    "the closes of {} are adjusted for dividends, so `{treatment}` would count \
                     them twice",
                    symbol()
                ))
                .hint("use `ignore`, or closes that are not adjusted (auto_adjust=False)"));
            }
            if treatment.waits_for_pay_date() && dividend.pay_day.is_none() {
                let date = self.dates[dividend.day];
                return no_pay_dates(format!("the dividend of {} on {date} has none", symbol()));
            }
        }
        if treatment.waits_for_pay_date() && self.paid_on_pay_date.is_empty() {
            return no_pay_dates("the data has none".to_owned());
        }
        Ok(())
    }

    pub(crate) fn is_dividend_adjusted(&self, symbol: usize) -> bool {
        self.dividend_adjusted[symbol]
    }
}

/// The part of `actions`, which are in order of day, that falls on `days`.
pub(crate) fn within(actions: &[CorporateAction], days: Range<usize>) -> &[CorporateAction] {
    let from_start = &actions[actions.partition_point(|action| action.day < days.start)..];
    &from_start[..from_start.partition_point(|action| action.day < days.end)]
}

/// The runs of `slots` that equal `value`.
fn stretches<T: PartialEq>(slots: &[T], value: &T) -> Vec<Range<usize>> {
    if !slots.contains(value) {
        return Vec::new();
    }
    let mut end = 0;
    let runs = slots.chunk_by(|a, b| (a == value) == (b == value)).filter_map(|run| {
        end += run.len();
        (run[0] == *value).then(|| end - run.len()..end)
    });
    runs.collect()
}
