//! Many securities on one calendar, laid out for the ledger to walk.

use std::ops::Range;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::prices::{BadRow, Bar, PriceDoubt, Series};
use pit_input::symbol::SymbolIndex;
use pit_input::table::quote;

use crate::DividendTreatment;

/// Equity is computed for up to this many sessions at once, so each symbol's prices are padded by
/// as many zeros.
pub(crate) const BLOCK: usize = 16;
const MAX_SYMBOL_DAYS: usize = 200_000_000;

/// The two moments of a session at which an order can fill: its open and its close.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Auction {
    Open,
    Close,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Status {
    Absent,
    Halted,
    Trading,
}

/// A split with its ratio, or a dividend with its amount, on the first session from its date on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CorporateAction {
    pub(crate) day: usize,
    pub(crate) symbol: usize,
    pub(crate) size: f64,
    /// The session on which a dividend is paid; past the last if it is paid later.
    pub(crate) pay_day: Option<usize>,
}

/// A doubt, with what decides whether a backtest reports it.
#[derive(Debug, Clone)]
pub(crate) struct PlacedDoubt {
    pub(crate) doubt: PriceDoubt,
    /// Doubts of one rank are reported together, the lowest rank first.
    pub(crate) rank: u8,
    pub(crate) symbol: Option<usize>,
    /// It matters to a job that runs to `from` or later, and starts before `until`.
    pub(crate) from: usize,
    pub(crate) until: usize,
}

/// Prices, dividends and splits of some securities. Its sessions are the dates on which any of
/// them has a bar. A `symbol` is an index into [`symbols`](Self::symbols), and a `day` into
/// [`dates`](Self::dates).
#[derive(Debug, Clone, Default)]
pub struct Market {
    dates: Vec<Date>,
    symbols: Vec<String>,
    index: SymbolIndex,
    dividend_adjusted: Vec<bool>,
    last_days: Vec<usize>,
    /// For each symbol and auction, the stretches of days with no price.
    gaps: Vec<[Vec<Range<usize>>; 2]>,
    // These three are indexed by `symbol * stride + day`. A mark is the last close so far, and an
    // open of 0 is a missing one.
    marks: Vec<f64>,
    opens: Vec<f64>,
    status: Vec<Status>,
    stride: usize,
    /// By day, then symbol.
    pub(crate) splits: Vec<CorporateAction>,
    /// By ex-date, then symbol.
    pub(crate) dividends: Vec<CorporateAction>,
    /// The day of each payment with its index in `dividends`, by day and then symbol.
    pub(crate) paid_on_ex_date: Vec<(usize, usize)>,
    pub(crate) paid_on_pay_date: Vec<(usize, usize)>,
    /// The day and symbol of each halt, in order.
    pub(crate) halts: Vec<(usize, usize)>,
    /// With each one's symbol, by date.
    pub(crate) bad_rows: Vec<(usize, BadRow)>,
    /// What looks wrong in the data. It is worked out once, so that no backtest pays for it.
    pub(crate) doubts: Vec<PlacedDoubt>,
}

impl Market {
    /// Tidies and sorts series, and puts them on one calendar: `dates` and those of their bars.
    pub(crate) fn lay_out(series: &mut [Series], mut dates: Vec<Date>) -> Result<Self> {
        series.iter_mut().try_for_each(Series::tidy)?;
        series.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        let index = SymbolIndex::new(series.iter().map(|series| &series.symbol));
        dates.extend(series.iter().flat_map(|series| &series.bars).map(|bar| bar.date));
        dates.sort();
        dates.dedup();
        dates.shrink_to_fit();
        if (dates.len() + BLOCK) * series.len() > MAX_SYMBOL_DAYS {
            return Err(Error::new("symbols times sessions may be at most 200 million")
                .hint("leave out the symbols or the years that are not needed"));
        }
        let mut market = Self { index, ..Self::on_calendar(dates) };
        market.extend(series.iter());
        Ok(market)
    }

    /// A market with no series yet.
    pub fn on_calendar(dates: Vec<Date>) -> Self {
        Self { stride: dates.len() + BLOCK, dates, ..Self::default() }
    }

    /// Adds series that are tidy and lie on this calendar. [`symbol`](Self::symbol) does not find them.
    pub fn extend<'a>(&mut self, series: impl ExactSizeIterator<Item = &'a Series>) {
        let slots = self.stride * (self.symbols.len() + series.len());
        for prices in [&mut self.marks, &mut self.opens] {
            prices.reserve_exact(slots - prices.len());
            prices.resize(slots, 0.0);
        }
        self.status.resize(slots, Status::Absent);
        series.for_each(|series| self.add(series));
        self.halts.sort();
        self.splits.sort_by_key(|split| split.day);
        self.dividends.sort_by_key(|dividend| dividend.day);
        self.paid_on_ex_date = self.payments(|dividend| Some(dividend.day));
        self.paid_on_pay_date = self.payments(|dividend| dividend.pay_day);
    }

    fn add(&mut self, series: &Series) {
        let symbol = self.symbols.len();
        let day_of = |date: Date| self.dates.partition_point(|session| *session < date);
        let first_day = day_of(series.bars[0].date);
        let mut bars = series.bars.iter().peekable();
        let mut splits = series.splits.iter().peekable();
        let (mut mark, mut last_day) = (0.0, first_day);
        for (day, date) in self.dates.iter().enumerate().skip(first_day) {
            let slot = symbol * self.stride + day;
            while let Some(split) = splits.next_if(|split| split.date <= *date) {
                if day > first_day {
                    self.splits.push(CorporateAction {
                        day,
                        symbol,
                        size: split.ratio,
                        pay_day: None,
                    });
                    mark /= split.ratio;
                }
            }
            if let Some(bar) = bars.next_if(|bar| bar.date == *date) {
                self.halts.extend(bar.halted.then_some((day, symbol)));
                (mark, last_day) = (bar.close, day);
                self.opens[slot] = bar.open.unwrap_or(0.0);
                self.status[slot] = if bar.halted { Status::Halted } else { Status::Trading };
            }
            self.marks[slot] = mark;
        }
        let dividends = series.dividends.iter().map(|dividend| CorporateAction {
            day: day_of(dividend.ex_date),
            symbol,
            size: dividend.amount,
            pay_day: dividend.pay_date.map(day_of),
        });
        // Nobody can hold shares at the close before their first session.
        let earnable = first_day + 1..self.dates.len();
        self.dividends.extend(dividends.filter(|d| d.size > 0.0 && earnable.contains(&d.day)));
        self.symbols.push(series.symbol.clone());
        self.dividend_adjusted.push(series.dividend_adjusted);
        self.last_days.push(last_day);
        let row = symbol * self.stride..symbol * self.stride + self.dates.len();
        self.gaps.push([
            stretches(&self.opens[row.clone()], &0.0),
            stretches(&self.status[row], &Status::Absent),
        ]);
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

    /// The index of a symbol, by the rule of [`SymbolIndex::find`].
    pub fn symbol(&self, name: &str) -> Option<usize> {
        self.index.find(name)
    }

    /// A symbol's bar, if it has one on that day.
    pub fn bar(&self, symbol: usize, day: usize) -> Option<Bar> {
        let (date, slot) = (*self.dates.get(day)?, symbol * self.stride + day);
        (self.status[slot] != Status::Absent).then(|| Bar {
            date,
            open: Some(self.opens[slot]).filter(|open| *open > 0.0),
            close: self.marks[slot],
            halted: self.status[slot] == Status::Halted,
        })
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
        self.last_days[symbol]
    }

    /// The last close up to `day`, adjusted for splits since; 0 before the first.
    #[inline]
    pub fn mark(&self, symbol: usize, day: usize) -> f64 {
        self.marks[symbol * self.stride + day]
    }

    /// The marks of up to [`BLOCK`] sessions from `day` on, which are 0 past the last.
    #[inline]
    pub(crate) fn marks<const DAYS: usize>(&self, symbol: usize, day: usize) -> &[f64; DAYS] {
        let start = symbol * self.stride + day;
        self.marks[start..start + DAYS].try_into().expect("the slice has that length")
    }

    /// The price at which an order fills, or `None` in a halt or where there is no such price.
    #[inline]
    pub fn fill_price(&self, symbol: usize, day: usize, auction: Auction) -> Option<f64> {
        let slot = symbol * self.stride + day;
        let price = if auction == Auction::Open { self.opens[slot] } else { self.marks[slot] };
        (self.status[slot] == Status::Trading && price > 0.0).then_some(price)
    }

    /// What a share is worth at an auction, from nothing later than that auction.
    #[inline]
    pub(crate) fn value(&self, symbol: usize, day: usize, auction: Auction) -> f64 {
        match (auction, self.opens[symbol * self.stride + day]) {
            (Auction::Close, _) => self.mark(symbol, day),
            (Auction::Open, 0.0) => self.previous_close(symbol, day),
            (Auction::Open, open) => open,
        }
    }

    /// The mark of the session before, adjusted for any split of this one.
    pub(crate) fn previous_close(&self, symbol: usize, day: usize) -> f64 {
        let before = day.checked_sub(1).map_or(0.0, |day| self.mark(symbol, day));
        let splits = within(&self.splits, day..day + 1).iter().filter(|s| s.symbol == symbol);
        splits.fold(before, |price, split| price / split.size)
    }

    /// The day and ratio of each of a symbol's splits.
    pub fn splits(&self, symbol: usize) -> impl Iterator<Item = (usize, f64)> {
        of_symbol(&self.splits, symbol)
    }

    /// The ex-day and amount of each of a symbol's dividends.
    pub fn dividends(&self, symbol: usize) -> impl Iterator<Item = (usize, f64)> {
        of_symbol(&self.dividends, symbol)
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

fn of_symbol(actions: &[CorporateAction], symbol: usize) -> impl Iterator<Item = (usize, f64)> {
    actions.iter().filter(move |action| action.symbol == symbol).map(|a| (a.day, a.size))
}

/// The runs of `slots` that equal `value`.
fn stretches<T: PartialEq>(slots: &[T], value: &T) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = slots.chunk_by(|a, b| (a == value) == (b == value)).filter_map(|run| {
        end += run.len();
        (run[0] == *value).then(|| end - run.len()..end)
    });
    runs.collect()
}
