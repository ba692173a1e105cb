//! All that the files say of one symbol, before splits and dividends are judged.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::bad_row::BadRow;
use super::bars::BarColumns;
use super::basis::{DividendBasis, PriceBasis};
use super::extent::{DateRange, SymbolExtent};
use super::series::{Dividend, Split, is_whole_cents};

/// What one source lists for one symbol.
#[derive(Default)]
pub(super) struct ListedActions {
    pub(super) dividends: Vec<Dividend>,
    pub(super) basis: DividendBasis,
    /// The same dividends, where the table also has them adjusted for splits.
    pub(super) adjusted_dividends: Vec<Dividend>,
    /// The last ex-date in a table of dividends, whatever its symbol.
    pub(super) last_ex_date: Option<Date>,
    pub(super) splits: Vec<Split>,
    pub(super) bad_rows: Vec<BadRow>,
}

impl ListedActions {
    /// The day of each dividend and each split.
    pub(super) fn dates(&self) -> impl Iterator<Item = Date> {
        self.dividends.iter().map(|it| it.ex_date).chain(self.splits.iter().map(|it| it.date))
    }
}

/// What the layout of a symbol's files says of its closes.
#[derive(Default)]
pub(super) struct Closes {
    /// The only close is one that calls itself adjusted.
    pub(super) is_adjusted: bool,
    pub(super) is_yahoo: bool,
    /// yfinance adjusts `Close` unless it also writes `Adj Close`.
    pub(super) is_yfinance_default: bool,
    /// Some `Close` has no `Adj Close` beside it, or differs from it.
    pub(super) has_own_close: bool,
    /// The days on which the close is well outside the low and the high.
    pub(super) out_of_range: BTreeSet<Date>,
    /// For each file, whether its vendor is known to adjust for splits.
    pub(super) conventions: BTreeSet<Option<PriceBasis>>,
}

pub(super) struct Record {
    pub(super) symbol: String,
    pub(super) bars: BarColumns,
    /// The adjusted close beside each bar's close, or 0. It is empty if no bar has one.
    pub(super) adjusted: Vec<f64>,
    pub(super) closes: Closes,
    /// In order of precedence. The last is the price table's own columns.
    pub(super) sources: Vec<ListedActions>,
    /// Whether any table or column lists splits, even if it has none for this symbol.
    pub(super) lists_splits: bool,
    /// The days on which the symbol passes to another security.
    pub(super) handovers: Vec<Date>,
    /// Whether a symbol that first appears after the last bar has a split.
    pub(super) may_be_renamed: bool,
    pub(super) bad_rows: Vec<BadRow>,
}

impl Record {
    pub(super) fn extent(&self) -> SymbolExtent {
        let bars = DateRange { first: self.bars.first_date(), last: self.bars.last_date() };
        let listed = DateRange::of(self.sources.iter().flat_map(ListedActions::dates));
        SymbolExtent { bars, actions: listed.map_or(bars, |listed| listed.with(bars)) }
    }

    pub(super) fn convention(&self) -> Option<PriceBasis> {
        let conventions = &self.closes.conventions;
        conventions.first().copied().flatten().filter(|_| conventions.len() == 1)
    }

    /// The first bar from `date` on.
    pub(super) fn day_of(&self, date: Date) -> usize {
        self.bars.place_of(date)
    }

    /// The splits of every source by date, with one that several list given once.
    pub(super) fn listed_splits(&self) -> Vec<Split> {
        let mut splits: Vec<Split> = self.sources.iter().flat_map(|it| it.splits.clone()).collect();
        splits.sort_by_key(|split| split.date);
        splits.dedup_by(|a, b| a.date == b.date && a.has_ratio_of(b));
        splits
    }

    /// How far the close falls against the adjusted close on `day`, as a logarithm, and how much of
    /// that could be rounding. Only a split or a distribution makes it fall.
    pub(super) fn adjustment(&self, day: usize) -> Option<(f64, f64)> {
        let (before, after) = (*self.adjusted.get(day.checked_sub(1)?)?, *self.adjusted.get(day)?);
        if before <= 0.0 || after <= 0.0 {
            return None;
        }
        let step = (self.bars.closes[day - 1] / before) / (self.bars.closes[day] / after);
        let is_rounded = is_whole_cents(before) && is_whole_cents(after);
        let rounding = if is_rounded { 0.005 } else { 0.00005 };
        Some((libm::log(step), rounding / before + rounding / after))
    }

    /// Whether the layout says that the closes include dividends, or suggests it and the closes do
    /// not show otherwise by being whole cents where an adjustment would have scaled them.
    pub(super) fn includes_dividends(&self, dividends: &[Dividend]) -> bool {
        let (bars, closes) = (&self.bars.closes, &self.closes);
        let scaled = dividends.iter().map(|dividend| self.day_of(dividend.ex_date));
        let (is_suspect, sample) = match scaled.filter(|day| (1..bars.len()).contains(day)).max() {
            Some(count) => (!closes.has_own_close, &bars[count.saturating_sub(10)..count]),
            None => (false, &bars[..]),
        };
        closes.is_adjusted
            || (is_suspect || closes.is_yfinance_default)
                && !sample.iter().all(|close| is_whole_cents(*close))
    }
}
