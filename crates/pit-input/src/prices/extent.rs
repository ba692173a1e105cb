//! Which symbols and days some price files hold, so that the same can be read once they hold more.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

/// Some days, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DateRange {
    pub first: Date,
    pub last: Date,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Extent {
    pub symbols: BTreeMap<String, SymbolExtent>,
    /// The sessions that have a row, and no price of any symbol.
    pub days_without_bars: BTreeSet<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SymbolExtent {
    pub bars: DateRange,
    /// Those days, and any before or after them on which a dividend or a split is listed.
    pub actions: DateRange,
}

/// What some price files hold beyond an [`Extent`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Surplus {
    pub symbols: BTreeSet<String>,
    /// These three count only rows of the extent's own symbols.
    pub earlier_bars: usize,
    pub later_bars: usize,
    pub actions: usize,
    pub unreadable_files: usize,
}

impl DateRange {
    /// From the least of some dates to the greatest.
    pub fn of(dates: impl IntoIterator<Item = Date>) -> Option<Self> {
        dates.into_iter().map(|date| Self { first: date, last: date }).reduce(Self::with)
    }

    pub fn contains(self, date: Date) -> bool {
        self.first <= date && date <= self.last
    }

    /// The least range that holds both.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

impl Extent {
    /// From the first bar of any symbol to the last.
    pub fn days(&self) -> Option<DateRange> {
        self.symbols.values().map(|it| it.bars).reduce(DateRange::with)
    }

    /// Gives each symbol that lacks the start or the end of `days` the whole extent's own. A bar
    /// that is added there is then read, and so counts as a change.
    pub fn cover(&mut self, days: DateRange) {
        let Some(whole) = self.days() else { return };
        for SymbolExtent { bars, actions } in self.symbols.values_mut() {
            if bars.first > days.first {
                bars.first = whole.first;
            }
            if bars.last < days.last {
                bars.last = whole.last;
            }
            *actions = actions.with(*bars);
        }
    }
}
