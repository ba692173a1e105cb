//! One security's bars, dividends and splits, whatever file they came from.

use jiff::civil::Date;
use pit_base::{Error, Result};

use super::bars::{Bar, BarColumns, PRICES};
use crate::symbol;
use crate::table::quote;

pub(super) const SPLIT_RATIOS: std::ops::RangeInclusive<f64> = 1e-6..=1e6;

/// A cash distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dividend {
    /// The first day on which the shares trade without it.
    pub ex_date: Date,
    /// The day on which it is paid, if the source says.
    pub pay_date: Option<Date>,
    /// The amount for each share, after any split of the same day.
    pub amount: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Split {
    /// The first day on which the new shares trade.
    pub date: Date,
    /// New shares for each old one: 4 for a 4-for-1 split, 0.1 for a 1-for-10 reverse split.
    pub ratio: f64,
}

impl Split {
    /// Sources round a ratio such as 1 for 3 differently.
    pub(super) fn has_ratio_of(&self, other: &Self) -> bool {
        (self.ratio / other.ratio - 1.0).abs() < 1e-4
    }
}

/// The shares that these splits make of one.
pub(crate) fn ratio_of<'a>(splits: impl IntoIterator<Item = &'a Split>) -> f64 {
    splits.into_iter().map(|split| split.ratio).product()
}

/// The shares that one share at the close of `after` has become by `through`.
#[inline]
pub fn ratio_between(splits: &[Split], after: Date, through: Date) -> f64 {
    ratio_of(splits.iter().filter(|split| after < split.date && split.date <= through))
}

/// Everything known of one security, in any order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Series {
    pub symbol: String,
    pub bars: BarColumns,
    pub dividends: Vec<Dividend>,
    /// The splits that the prices are not adjusted for.
    pub splits: Vec<Split>,
    /// The splits that they are adjusted for; `None` if the files do not say.
    pub splits_in_prices: Option<Vec<Split>>,
    /// The splits from before its prices, which bear only on facts.
    pub earlier_splits: Vec<Split>,
    /// Whether the closes already include dividends, which then must not be added.
    pub dividend_adjusted: bool,
}

impl Series {
    /// A copy of all that a ledger reads.
    #[must_use]
    pub fn without_ranges(&self) -> Self {
        Self {
            symbol: self.symbol.clone(),
            bars: self.bars.without_ranges(),
            dividends: self.dividends.clone(),
            splits: self.splits.clone(),
            dividend_adjusted: self.dividend_adjusted,
            splits_in_prices: self.splits_in_prices.clone(),
            earlier_splits: self.earlier_splits.clone(),
        }
    }

    /// Puts everything in order of date, and refuses what cannot be right.
    pub(super) fn tidy(&mut self) -> Result<()> {
        self.symbol = symbol::tidy(&self.symbol);
        if !self.bars.dates.is_sorted() {
            self.bars.select(&self.bars.places_by_date());
        }
        self.dividends.sort_by(|a, b| {
            (a.ex_date, a.pay_date)
                .cmp(&(b.ex_date, b.pay_date))
                .then(a.amount.total_cmp(&b.amount))
        });
        self.splits.sort_by_key(|split| split.date);
        match self.first_fault() {
            Some(fault) => Err(Error::new(format!("{} has {fault}", quote(&self.symbol)))),
            None => Ok(()),
        }
    }

    fn first_fault(&self) -> Option<String> {
        if self.bars.is_empty() {
            return Some("no prices".to_owned());
        }
        if let Some([date, _]) = self.bars.dates.array_windows().find(|[a, b]| a == b) {
            return Some(format!("two bars for {date}"));
        }
        let is_priced = |bar: &Bar| {
            PRICES.contains(&bar.close) && bar.open.is_none_or(|open| PRICES.contains(&open))
        };
        if let Some(bar) = self.bars.iter().find(|bar| !is_priced(bar)) {
            return Some(format!("a price on {} that is not a positive number", bar.date));
        }
        for Dividend { ex_date, pay_date, amount } in &self.dividends {
            if !(0.0..=*PRICES.end()).contains(amount) {
                return Some(format!("a dividend of {amount} on {ex_date}"));
            }
            if pay_date.is_some_and(|paid| paid < *ex_date) {
                return Some(format!("a dividend that is paid before its ex-date, {ex_date}"));
            }
        }
        let split = self.splits.iter().find(|split| !SPLIT_RATIOS.contains(&split.ratio))?;
        Some(format!("a split of {} on {}", split.ratio, split.date))
    }
}

/// Whether a price could have been traded, allowing for the 32-bit floats that Yahoo uses.
pub fn is_whole_cents(price: f64) -> bool {
    let cents = price * 100.0;
    (cents - cents.round()).abs() <= cents * 2e-7
}
