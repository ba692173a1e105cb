//! A security whose bars lie in several series, or in only a part of one.

use std::ops::Range;

use jiff::civil::Date;
use pit_input::prices::{Dividend, Series, Split};

use crate::Market;
use crate::market::CorporateAction;

impl Market {
    /// One series made of `parts`, each a symbol over some days. Where parts overlap, the first
    /// with a bar counts. `None` if none of them has a bar.
    pub fn splice(&self, name: &str, parts: &[(usize, Range<usize>)]) -> Option<Series> {
        let source = |day: usize| {
            let mut symbols = parts.iter().filter(|it| it.1.contains(&day)).map(|it| it.0);
            symbols.clone().find(|&it| self.bar(it, day).is_some()).or_else(|| symbols.next())
        };
        let is_own = |action: &&CorporateAction| {
            parts.iter().any(|it| it.0 == action.symbol)
                && source(action.day) == Some(action.symbol)
        };
        let date = |day: usize| self.dates().get(day).copied().unwrap_or(Date::MAX);
        let split = |it: &CorporateAction| Split { date: date(it.day), ratio: it.size };
        let dividend = |it: &CorporateAction| Dividend {
            ex_date: date(it.day),
            pay_date: it.pay_day.map(date),
            amount: it.size,
        };
        let series = Series {
            symbol: name.to_owned(),
            bars: (0..self.dates().len()).filter_map(|day| self.bar(source(day)?, day)).collect(),
            splits: self.splits.iter().filter(is_own).map(split).collect(),
            dividends: self.dividends.iter().filter(is_own).map(dividend).collect(),
            dividend_adjusted: parts.iter().any(|it| self.is_dividend_adjusted(it.0)),
        };
        (!series.bars.is_empty()).then_some(series)
    }
}
